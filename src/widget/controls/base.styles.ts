import { css } from 'lit';

/** For every shadow root. The `--_` tokens are set by the outer element. */
export const baseStyles = css`
  :host { display: block; min-width: 0; }
  * { box-sizing: border-box; scrollbar-width: thin; }
  [hidden] { display: none !important; }
  :focus-visible { outline: 2px solid var(--_accent-text); outline-offset: 2px; }
  p, h2, h3 { margin: 0; }
  button { font: inherit; color: inherit; background: none; border: 0; padding: 0; cursor: pointer; }
  svg {
    flex: none; width: 16px; height: 16px; fill: none; stroke: currentColor;
    stroke-width: 2; stroke-linecap: round; stroke-linejoin: round;
  }
  .button {
    display: inline-flex; align-items: center; justify-content: center; gap: 6px; flex: none;
    min-height: 34px; padding: 0 13px; font-size: 0.93em; font-weight: 550;
    background: var(--_background); color: var(--_text);
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55);
    transition: background 0.12s;
  }
  .button:hover { background: var(--_surface); }
  .button.quiet { padding: 0 8px; border-color: transparent; color: var(--_muted); }
  .button.primary { background: var(--_accent); color: var(--_on-accent); border-color: transparent; }
  .button.primary:hover { background: color-mix(in srgb, var(--_accent) 86%, var(--_text)); }
  /* An empty field with dir="auto" would put a right-to-left hint on the wrong side. */
  textarea:placeholder-shown { direction: inherit; unicode-bidi: isolate; }
  /* English such as "3 of 5" stays in order on a right-to-left page. */
  :where(span:not([dir]), time):dir(rtl) { unicode-bidi: plaintext; text-align: right; }
  .muted { color: var(--_muted); font-size: 0.9em; }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
  .icon-spinner { animation: spin 0.9s linear infinite; }
  /* A spinner for a wait that is mostly too short to need one. */
  .placeholder > svg { animation: spin 0.9s linear infinite, unseen 0.4s step-end; }
  @keyframes unseen { from { opacity: 0; } }
  :is(.icon-again, .icon-list, .icon-chat):dir(rtl) { scale: -1 1; }
  @keyframes spin { to { rotate: 360deg; } }
  @media (pointer: coarse) { .button { min-height: 42px; min-width: 42px; } }
  @media (prefers-reduced-motion: reduce) { *, ::before, ::after { animation: none !important; transition: none !important; } }
`;

/** For `renderAlert`. */
export const alertStyles = css`
  .alert {
    --_tone: var(--_warning);
    display: flex; gap: 10px; padding: 12px; font-size: 0.95em;
    background: color-mix(in srgb, var(--_tone) 7%, var(--_background));
    border: 1px solid color-mix(in srgb, var(--_tone) 28%, var(--_background));
    border-radius: calc(var(--_radius) * 0.75);
  }
  .alert.error { --_tone: var(--_danger); }
  .alert > svg { color: var(--_tone); margin-top: 2px; }
  .alert > div { display: grid; gap: 3px; justify-items: start; min-width: 0; }
  .alert .muted { max-height: 9em; overflow: auto; }
  .alert .button { margin-top: 6px; }
`;
