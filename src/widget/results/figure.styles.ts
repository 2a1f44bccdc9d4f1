import { css } from 'lit';

/** The frame of a chart or a table. */
export const figureStyles = css`
  figure {
    display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; margin: 0; padding: 12px 14px 14px;
    font-size: 0.93em; border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.75);
  }
  figcaption { font-size: 1.05em; font-weight: 600; }
`;
