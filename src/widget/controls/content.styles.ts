import { css } from 'lit';

/** For `renderCautions`. */
export const cautionStyles = css`
  .cautions { display: grid; gap: 4px; font-size: 0.93em; color: var(--_warning); }
  .cautions p { position: relative; display: flex; gap: 6px; }
  .cautions svg { width: 14px; height: 1.55em; }
`;

/** For Markdown tables and tool results. */
export const tableStyles = css`
  .table { overflow-x: auto; border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55); }
  table { width: 100%; font: inherit; color: inherit; border-spacing: 0; font-variant-numeric: tabular-nums; }
  th, td { padding: 6px 10px; text-align: start; vertical-align: top; overflow-wrap: normal; }
  th { font-weight: 550; color: var(--_muted); background: var(--_surface); }
  td { border-top: 1px solid var(--_line); }
  .right { text-align: end; }
  .center { text-align: center; }
`;
