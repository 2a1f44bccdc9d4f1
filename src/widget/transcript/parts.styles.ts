import { css } from 'lit';

export const partsStyles = css`
  .group {
    padding: 4px; font-size: 0.95em;
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.75);
  }
  .message {
    justify-self: end; max-width: 86%; margin-bottom: 4px; padding: 8px 14px; white-space: pre-wrap;
    background: color-mix(in srgb, var(--_accent) 11%, var(--_background));
    border: 1px solid transparent; border-radius: var(--_radius); border-end-end-radius: calc(var(--_radius) * 0.3);
  }
  agent-chat-markdown { display: block; }
  .verbatim { white-space: pre-wrap; }
  .aside { font-size: 0.9em; color: var(--_muted); }
  .aside summary { display: inline-flex; align-items: center; gap: 2px; min-height: 24px; cursor: pointer; border-radius: min(4px, var(--_radius)); }
  .aside summary::-webkit-details-marker { display: none; }
  .aside[open] > summary svg { rotate: 180deg; }
  .aside p { padding-inline-start: 10px; border-inline-start: 2px solid var(--_line); white-space: pre-wrap; }
`;
