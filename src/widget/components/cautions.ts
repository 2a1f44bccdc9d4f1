import { html, nothing } from 'lit';
import { wordCaution } from '../controllers/sdk-words.js';
import type { Strings } from '../locales/english.js';
import { icon } from './icon.js';

/** What rules and checks had to say. Needs `cautionStyles`. */
export function renderCautions(cautions: readonly string[], strings: Strings) {
  if (!cautions.length) return nothing;
  return html`<div class="cautions">${[...new Set(cautions)].map(
    (words) =>
      html`<p>${icon('caution')}<span class="unseen">${strings.caution}</span><bdi>${wordCaution(words, strings)}</bdi></p>`,
  )}</div>`;
}
