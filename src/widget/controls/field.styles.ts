import { css } from 'lit';

/** A `.frame` around a text field that grows: an unseen `.mirror` holds the same text, and gives it its height. */
export const fieldStyles = css`
  .frame {
    padding: 6px; border: 1px solid color-mix(in srgb, var(--_text) 22%, var(--_background));
    border-radius: calc(var(--_radius) * 0.85);
  }
  .frame:has(textarea:focus) { outline: 2px solid var(--_accent-text); outline-offset: -1px; }
  .frame .chips { margin-bottom: 4px; }
  .field { position: relative; flex: 1; align-self: center; min-width: 0; }
  textarea, .mirror { padding: 6px 8px; font: inherit; white-space: pre-wrap; overflow-wrap: anywhere; }
  .mirror { max-height: min(10em, 30vh); overflow: hidden; visibility: hidden; }
  textarea, textarea:focus-visible {
    position: absolute; inset: 0; width: 100%; height: 100%; margin: 0;
    resize: none; border: 0; outline: 0; background: none; color: inherit;
  }
  textarea::placeholder { color: var(--_muted); opacity: 1; white-space: nowrap; overflow: hidden; }
  .primary[aria-disabled='true'] { background: var(--_surface) !important; color: var(--_muted); cursor: default; }
  @media (pointer: coarse) { .field { font-size: max(16px, 1em); } }
`;
