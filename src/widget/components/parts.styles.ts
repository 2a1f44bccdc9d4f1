import { css } from 'lit';

export const partsStyles = css`
  .group {
    padding: 4px; font-size: 0.95em;
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.75);
  }
  .plan { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 9px 12px; padding: 9px 12px 8px; }
  .plan p { line-height: 20px; }
  .goal { font-weight: 600; }
  .progress { font-size: 0.9em; color: var(--_muted); font-variant-numeric: tabular-nums; }
  .note { grid-column: 1 / -1; }
  .track { grid-column: 1 / -1; display: flex; gap: 3px; }
  .track span { flex: 1; height: 4px; border-radius: 2px; background: var(--_line); transition: background 0.3s; }
  .track .succeeded { background: var(--_success); }
  .track .running { background: var(--_accent); }
  .track .failed { background: var(--_danger); }
  .track .waiting, .track .unknown { background: var(--_warning); }
  .message {
    justify-self: end; max-width: 86%; margin-bottom: 4px; padding: 8px 14px; white-space: pre-wrap;
    background: color-mix(in srgb, var(--_accent) 11%, var(--_background));
    border: 1px solid transparent; border-radius: var(--_radius); border-end-end-radius: calc(var(--_radius) * 0.3);
  }
  .exchange { position: relative; display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
  .exchange > :first-child { white-space: pre-line; }
  .aside { font-size: 0.9em; color: var(--_muted); }
  summary { display: inline-flex; align-items: center; gap: 2px; min-height: 24px; cursor: pointer; border-radius: 4px; }
  summary::-webkit-details-marker { display: none; }
  [open] > summary svg { rotate: 180deg; }
  .aside p { padding-inline-start: 10px; border-inline-start: 2px solid var(--_line); white-space: pre-wrap; }
`;
