import { css, html, nothing } from 'lit';
import type { RunState } from '../../sdk/index.js';
import { renderError, withErrorWords } from '../controls/alert.js';
import { renderAlert } from '../controls/alert-box.js';
import { type IconName, icon } from '../controls/icon.js';
import { wordsFor } from '../locales/english.js';
import type { Clock } from '../plan/clock.js';
import type { RunElement } from './run.js';

export const runStatusStyles = css`
  .line { display: flex; gap: 8px; line-height: 20px; }
  .line svg { margin-top: 2px; }
  .line button { flex: none; align-self: start; min-height: 24px; margin-block: -2px; font-weight: 550; color: var(--_accent-text); }
  .icon-spinner { color: var(--_accent-text); }
`;

const line = (name: IconName, words?: unknown) => html`<p class="line muted">${icon(name)}${words}</p>`;

/** Whether the model's answer ended at its limit of output. */
export const isCut = ({ status, reason }: RunState) =>
  status === 'limited' && reason === 'limit_output_tokens';

/** What a run waits for, or why it ended without an answer. `showsWork` says that something else moves. Needs `alertStyles`. */
export function renderRunStatus(host: RunElement, clock: Clock, showsWork: boolean): unknown {
  const { run, latest, streaming, strings, conversation } = host;
  switch (run.status) {
    case 'queued':
      return line('pause', strings.queued);
    case 'stopped':
      return line('dash', wordsFor(strings.stopReasons, run.reason));
    case 'limited': {
      const carryOn = { label: strings.continue, run: () => conversation.continue() };
      const action = latest && !run.externalCall ? carryOn : undefined;
      return renderAlert({
        tone: 'warning',
        words: isCut(run) ? strings.answerCut : strings.limited,
        action,
      });
    }
    case 'failed': {
      const retry = { label: strings.retry, run: () => conversation.resume() };
      const action = latest && run.reason !== 'damaged_record' ? retry : undefined;
      return renderError(host, run.error, action, run.reason);
    }
    case 'running':
      if (run.retry) return renderRetry(host, run.retry, clock);
      if (host.silence.isLong) {
        const retry = html`<button @click=${() => conversation.resume()}>${strings.retry}</button>`;
        return line('spinner', html`<span>${strings.modelSilent}</span>${retry}`);
      }
      if (run.checking) return line('spinner', strings.checking);
      return showsWork ? nothing : line('spinner', streaming?.reasoning ? strings.thinking : strings.working);
    default:
      return nothing;
  }
}

function renderRetry(host: RunElement, { at, error }: NonNullable<RunState['retry']>, clock: Clock) {
  const { strings } = host;
  if (at === undefined) return line('pause', strings.offline);
  const seconds = Math.ceil((at - clock.now()) / 1000);
  return withErrorWords(host, error.code, (words) =>
    line('spinner', `${words} ${strings.retrying(seconds)}`),
  );
}
