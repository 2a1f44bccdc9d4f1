import { html, nothing } from 'lit';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import type { Shell } from '../element/shell.js';
import { progressLine } from '../plan/progress-line.js';
import { isBusy, isForVisitor } from '../session/activity.js';

/** The button that stands for a closed panel, and says what its run is doing. */
export function renderLauncher(
  { conversation: { state }, strings, heading, news }: Shell,
  toggle: () => void,
) {
  const waiting = state?.pending.some(isForVisitor);
  // An outside approver may take days, during which the launcher should stay small.
  const progress = isBusy(state) ? progressLine(state, strings) : undefined;
  const line = waiting ? strings.needsAnswer : news ? strings.newAnswer : progress;
  return html`<button class="launcher" part="launcher" aria-haspopup="dialog" @click=${toggle}>
    ${!waiting && isBusy(state) ? icon('spinner') : html`<slot name="launcher-icon">${icon('chat')}</slot>`}
    <span class="unseen">${strings.openPanel(heading)}</span>
    ${line ? html`<span class="line" dir=${directionOf(line)}>${showHidden(line)}</span>` : nothing}
    ${waiting || news ? html`<span class="badge"></span>` : nothing}
  </button>`;
}
