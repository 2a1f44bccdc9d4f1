import { html, nothing } from 'lit';
import { directionOf } from '../controls/direction.js';

export const note = (words: string) => html`<p class="muted">${words}</p>`;

export const row = (buttons: unknown[]) => html`<div class="choices">${buttons}</div>`;

export function button(label: string, look: string, action: () => void, disabled = false) {
  const onClick = () => !disabled && action();
  const part = look.includes('primary')
    ? 'button primary-button'
    : look.includes('button')
      ? 'button'
      : nothing;
  return html`<button class=${look} part=${part} dir=${directionOf(label)} aria-disabled=${disabled || nothing} @click=${onClick}>${label}</button>`;
}
