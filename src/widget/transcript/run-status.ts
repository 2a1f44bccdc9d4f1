import { html, nothing } from 'lit';
import type { Rating, RunState, StreamingReply } from '../../sdk/index.js';
import { renderError, withErrorWords } from '../controls/alert.js';
import { renderAlert } from '../controls/alert-box.js';
import { type IconName, icon } from '../controls/icon.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { wordsFor } from '../locales/english.js';
import type { Clock } from '../plan/clock.js';
import { needsNewChat } from '../session/activity.js';
import type { Conversation } from '../session/conversation.js';

export interface RunHost extends WidgetElement {
  run: RunState;
  streaming?: StreamingReply;
  latest: boolean;
  last: boolean;
  waitsForSite: boolean;
  isElsewhere: boolean;
  conversation: Conversation;
  rate(rating?: Rating): void;
}

const line = (name: IconName, words?: unknown) => html`<p class="line muted">${icon(name)}${words}</p>`;

export const isCut = ({ status, reason }: RunState) =>
  status === 'limited' && reason === 'limit_output_tokens';

/**
 * What a run waits for, or why it ended without an answer. With `showsWork`, a step or streaming text already shows
 * that the run is busy. Needs the run's styles.
 */
export function renderRunStatus(
  host: RunHost,
  clock: Clock,
  { showsWork, isSilent }: Record<'showsWork' | 'isSilent', boolean>,
): unknown {
  const { run, streaming, strings, conversation, waitsForSite } = host;
  const latest = host.latest && !waitsForSite;
  switch (run.status) {
    case 'queued':
      return line('pause', waitsForSite ? strings.activity.offline : strings.queued);
    case 'stopped':
      return line('dash', wordsFor(strings.stopReasons, run.reason));
    case 'limited': {
      const carryOn = { label: strings.continue, run: () => conversation.actions.continue() };
      const action = latest && !run.externalCall && !run.undoes ? carryOn : undefined;
      return renderAlert({
        tone: 'warning',
        words: isCut(run) ? strings.answerCut : strings.limited,
        action,
      });
    }
    case 'failed': {
      const retry = { label: strings.retry, run: () => conversation.actions.resume() };
      const startNew = { label: strings.newChat, run: () => conversation.startNew() };
      const remedy = needsNewChat(run.reason) ? startNew : retry;
      const action = latest && run.reason !== 'damaged_record' ? remedy : undefined;
      return renderError(host, run.error, action, run.reason);
    }
    case 'running':
      if (waitsForSite) return streaming?.text ? nothing : line('pause', strings.activity.offline);
      if (host.isElsewhere) return line('spinner', strings.workingElsewhere);
      if (run.retry) return renderRetry(host, run.retry, clock);
      if (isSilent) {
        const retry = html`<button @click=${() => conversation.actions.resume()}>${strings.retry}</button>`;
        return line('spinner', html`<span>${strings.modelSilent}</span>${retry}`);
      }
      if (run.checking) return line('spinner', strings.checking);
      return showsWork ? nothing : line('spinner', streaming?.reasoning ? strings.thinking : strings.working);
    default:
      return nothing;
  }
}

function renderRetry(host: RunHost, { at, error }: NonNullable<RunState['retry']>, clock: Clock) {
  const { strings } = host;
  if (at === undefined) return line('pause', strings.offline);
  const seconds = Math.ceil((at - clock.now()) / 1000);
  return withErrorWords(host, error.code, (words) =>
    line('spinner', `${words} ${strings.retrying(seconds)}`),
  );
}
