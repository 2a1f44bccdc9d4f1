import { html } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { SessionState } from '../../sdk/index.js';
import { headlineOf } from '../components/card-bodies.js';
import { type Strings, wordsFor } from '../locales/english.js';
import { isUnfinished } from './activity.js';

/** The live region. It speaks each answer, question and error once, and never reads out history. */
export class Announcer {
  #state?: SessionState;
  #words = '';
  #count = 0;

  render(state: SessionState | undefined, strings: Strings) {
    const before = this.#state;
    this.#state = state;
    if (!before || before.id !== state?.id) this.#words = '';
    else if (before.runs !== state.runs || before.pending !== state.pending) {
      const words = announcement(before, state, strings);
      if (words) {
        this.#words = words;
        this.#count += 1;
      }
    }
    // A new node is spoken even when its words are those of the last one.
    return html`<div class="unseen" role="status">${keyed(this.#count, html`<span>${this.#words}</span>`)}</div>`;
  }
}

function announcement(before: SessionState, after: SessionState, strings: Strings): string {
  const words: (string | undefined)[] = [];
  after.runs.forEach((run, index) => {
    const earlier = before.runs[index];
    if (run.retry && run.retry.at === undefined && !earlier?.retry) words.push(strings.offline);
    if (run.status === earlier?.status) return;
    const isOvertaken = after.runs.slice(index + 1).some((later) => !isUnfinished(later));
    if (isOvertaken && !isUnfinished(run) && run.status !== 'stopped')
      words.push(strings.aboutEarlier(run.input));
    if (run.status === 'completed') words.push(run.text.replace(/[*`#|]|-{3,}/g, ''));
    if (run.status === 'completed' && run.unsupported?.length)
      words.push(strings.unsupported(run.unsupported));
    if (run.status === 'limited') words.push(strings.limited);
    if (run.status === 'stopped') words.push(wordsFor(strings.stopped, run.reason));
    if (run.status === 'failed') words.push(wordsFor(strings.errors, run.reason));
  });
  for (const item of after.pending) {
    if (before.pending.some(({ id }) => id === item.id)) continue;
    words.push(`${strings.cards[item.kind]}: ${headlineOf(item, strings)}`);
    if ('cautions' in item) words.push(...item.cautions.map((caution) => `${strings.caution} ${caution}`));
    if (item.kind === 'outside-approval') words.push(strings.outsideApproval, strings.keepOpen);
    if (item.kind === 'question' && item.choices.length) words.push(strings.suggestions(item.choices));
  }
  return words.join(' ');
}
