import { css, html, nothing } from 'lit';
import { type IconName, icon } from './icon.js';

/** For `renderAction`. */
export const actionStyles = css`
  .action {
    display: inline-flex; align-items: center; justify-content: center; gap: 5px; flex: none;
    min-width: 28px; height: 28px; padding: 0 6px; color: var(--_muted);
    border-radius: calc(var(--_radius) * 0.45); outline-offset: -1px; transition: background 0.12s;
  }
  .action svg { stroke-width: 1.75; }
  .action:hover { background: color-mix(in srgb, var(--_text) 8%, transparent); color: var(--_text); }
  .action[aria-pressed='true'] { color: var(--_accent-text); }
  .action[aria-pressed='true'] svg { fill: color-mix(in srgb, currentColor 35%, transparent); }
  @media (pointer: coarse) { .action { min-width: 38px; height: 38px; } }
  @media (forced-colors: active) { .action[aria-pressed='true'] svg { fill: currentColor; } }
`;

interface Action {
  icon: IconName;
  label: string;
  /** A class, by which styles and focus find the button. */
  name?: string;
  pressed?: boolean;
  run(): unknown;
}

/** A small button that shows only an icon. */
export function renderAction({ icon: picture, label, name = '', pressed, run }: Action) {
  return html`<button
    class="action ${name}" aria-label=${label} title=${label} aria-pressed=${pressed ?? nothing} @click=${() => run()}
  >${icon(picture)}</button>`;
}
