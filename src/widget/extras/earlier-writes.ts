import { css, html, nothing } from 'lit';
import type { CallState } from '../../sdk/index.js';
import { icon } from '../components/icon.js';
import type { WidgetElement } from '../components/widget-element.js';
import { addStyles } from '../lazy.js';
import { allStrings } from '../locales/all-english.js';
import { listValues } from './list-values.js';

const styles = css`
  .earlier { line-height: 1.4; }
  .earlier ul { display: grid; gap: 4px; margin: 3px 0; padding-inline-start: 18px; }
  .earlier b { font-weight: 600; }
`;

const maxListed = 5;

/** What the runs that an edit or a new answer replaced had already changed. Needs `alertStyles`. */
export function renderEarlierWrites(host: WidgetElement, calls: readonly CallState[]) {
  addStyles(host, styles);
  const strings = allStrings(host.strings);
  const item = ({ title, args, status }: CallState) => html`<li>
    <b>${status === 'unknown' ? strings.uncertainWrite(title) : title}</b>
    <bdi class="muted">${listValues(args, 120)}</bdi>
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
