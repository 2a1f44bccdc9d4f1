import { html, nothing } from 'lit';
import type { News } from '../controllers/late-news.js';
import type { Strings } from '../locales/english.js';
import { icon } from './icon.js';

/** The bar over the composer that points to an earlier request. Needs `panelStyles`. */
export function renderNews({ run, kind }: News, show: () => void, dismiss: () => void, strings: Strings) {
  const outcome = kind === 'asks' ? kind : run.status === 'completed' ? 'completed' : 'unfinished';
  return html`<div class="news" role="group" aria-labelledby="news">
    ${icon('up')}
    <div><p id="news">${strings.news[outcome]}</p><p class="muted" dir="auto">${run.directCall?.title ?? run.input.slice(0, 200)}</p></div>
    <button class="button primary" part="button primary-button" @click=${show}>${strings.show}</button>
    ${kind === 'asks' ? nothing : html`<button class="button quiet" part="button" aria-label=${strings.dismiss} @click=${dismiss}>${icon('close')}</button>`}
  </div>`;
}
