import { html, nothing } from 'lit';
import type { Lazy } from '../lazy.js';
import type { ShellStrings } from '../locales/shell-english.js';
import { icon } from './shell-icon.js';

export interface Alert {
  tone: 'error' | 'warning';
  /** What happened, for the visitor. */
  words: string;
  /** A quieter line under the words. */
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

/** Says that a lazy part could not be fetched. Needs `alertStyles`. */
export function renderLoadFailure(part: Lazy<unknown>, strings: ShellStrings) {
  const action = { label: strings.retry, run: () => part.load() };
  return renderAlert({ tone: 'error', words: strings.loadFailed, action });
}
