import { css, html, nothing } from 'lit';
import type { CallState } from '../../sdk/index.js';
import { isolate } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { addStyles } from '../lazy.js';
import { allStrings } from '../locales/all-english.js';
import { isUnfinished } from '../session/activity.js';
import type { RunHost } from './run-status.js';

const styles = css`
  .earlier { line-height: 1.4; }
  .earlier ul { display: grid; gap: 4px; margin: 3px 0; padding-inline-start: 18px; }
  .earlier li { font-weight: 550; }
`;

const maxListed = 5;

/** The writes of the runs that this one replaced, through an edit or Regenerate. Needs `alertStyles`. */
export function renderEarlierWrites(host: RunHost, calls: readonly CallState[]) {
  addStyles(host, styles);
  const strings = allStrings(host.strings);
  const { run, last, conversation } = host;
  const item = ({ title, summary = title, status }: CallState) =>
    html`<li>${isolate(showHidden(status === 'unknown' ? strings.uncertainWrite(summary) : summary))}</li>`;
  const repeat = () => conversation.actions.regenerate(run.id, { repeatWrites: true });
  // Regenerating any other run would drop those after it.
  const mayRepeat = last && !isUnfinished(run);
  return html`<div class="alert warning earlier">
    ${icon('history')}
    <div>
      <p>${strings.earlierWrites}</p>
      <ul>${calls.slice(0, maxListed).map(item)}</ul>
      ${calls.length > maxListed ? html`<p>${strings.andMore(calls.length - maxListed)}</p>` : nothing}
      <p class="muted">${strings.earlierWritesDetail}</p>
      ${mayRepeat ? html`<button class="button" part="button" @click=${repeat}>${strings.choices['run-again']}</button>` : nothing}
    </div>
  </div>`;
}
