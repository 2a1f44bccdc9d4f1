import { css, html, nothing } from 'lit';
import type { CallState, Json } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';
import { icon } from './icon.js';

/** For `renderEarlierWrites`, with `alertStyles`. */
export const earlierWritesStyles = css`
  .earlier { line-height: 1.4; }
  .earlier ul { display: grid; gap: 4px; margin: 3px 0; padding-inline-start: 18px; }
  .earlier b { font-weight: 600; }
`;

const maxListed = 5;

/** What the runs that an edit or a new answer replaced had already changed. */
export function renderEarlierWrites(calls: readonly CallState[] | undefined, strings: Strings) {
  if (!calls?.length) return nothing;
  const item = ({ title, args, status }: CallState) => html`<li>
    <b>${status === 'unknown' ? strings.mayHaveHappened(title) : title}</b>
    <bdi class="muted">${valuesOf(args).join(' · ').slice(0, 120)}</bdi>
  </li>`;
  return html`<div class="alert warning earlier">
    ${icon('history')}
    <div>
      <p>${strings.earlierWrites}</p>
      <ul>${calls.slice(0, maxListed).map(item)}</ul>
      ${calls.length > maxListed ? html`<p>${strings.andMore(calls.length - maxListed)}</p>` : nothing}
      <p class="muted">${strings.earlierWritesDetail}</p>
    </div>
  </div>`;
}

/** The texts and numbers among a call's arguments, which tell it from others of its tool. */
function valuesOf(value: Json): (string | number)[] {
  if (typeof value === 'string' || typeof value === 'number') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(valuesOf) : [];
}
