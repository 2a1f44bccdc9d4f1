import { html, nothing } from 'lit';
import type { Lazy } from '../lazy.js';
import { extras } from '../lazy-parts.js';
import { type Strings, wordsFor } from '../locales/english.js';
import { icon } from './icon.js';
import type { WidgetElement } from './widget-element.js';

interface Alert {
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

/** Says that a lazy part could not be fetched. Needs `alertStyles`. */
export function renderLoadFailure(part: Lazy<unknown>, strings: Strings) {
  const action = { label: strings.retry, run: () => part.load() };
  return renderAlert({ tone: 'error', words: strings.loadFailed, action });
}

/** Renders with the visitor's words for an error's code, most of which have to be fetched. */
export function withErrorWords(
  host: WidgetElement,
  code: string | undefined,
  render: (words: string) => unknown,
) {
  const renderFrom = ({ errors }: Strings) => render(wordsFor(errors, code) ?? '');
  const { strings } = host;
  if (Object.hasOwn(strings.errors, code ?? 'other')) return renderFrom(strings);
  return host.lazily(
    extras,
    ({ allStrings }) => renderFrom(allStrings(strings)),
    () => renderFrom(strings),
  );
}
