import { html, nothing } from 'lit';
import { icon } from './icon.js';

export interface Alert {
  tone: 'error' | 'warning';
  /** What happened, for the visitor. */
  words: string;
  /** The underlying message, which the visitor can pass on to the site's owner. */
  cause?: string;
  action?: { label: string; run(): unknown };
}

/** Needs `alertStyles`. */
export function renderAlert({ tone, words, cause, action }: Alert) {
  return html`<div class="alert ${tone}">
    ${icon('alert')}
    <div>
      <p>${words}</p>
      ${cause ? html`<p class="muted">${cause}</p>` : nothing}
      ${action ? html`<button class="button" part="button" @click=${() => action.run()}>${action.label}</button>` : nothing}
    </div>
  </div>`;
}
