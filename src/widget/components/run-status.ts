import { css, html, nothing } from 'lit';
import type { RunState } from '../../sdk/index.js';
import type { Clock } from '../controllers/clock.js';
import { wordsFor } from '../locales/english.js';
import { renderAlert, withErrorWords } from './alert.js';
import { type IconName, icon } from './icon.js';
import type { RunElement } from './run.js';

export const runStatusStyles = css`
  .line { display: flex; gap: 8px; line-height: 20px; }
  .line svg { margin-top: 2px; }
  .icon-spinner { color: var(--_accent); }
`;

const line = (name: IconName, words?: string) => html`<p class="line muted">${icon(name)}${words}</p>`;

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
      return renderAlert({ tone: 'warning', words: strings.limited, action });
    }
    case 'failed': {
      const retry = { label: strings.retry, run: () => conversation.resume() };
      // The findings of a plan's check are written for the model.
      const cause = run.reason === 'no_valid_plan' ? undefined : run.error?.message;
      const action = latest && run.reason !== 'damaged_record' ? retry : undefined;
      return withErrorWords(host, run.reason, (words) =>
        renderAlert({ tone: 'error', words, cause, action }),
      );
    }
    case 'running':
      if (run.retry) return renderRetry(host, run.retry, clock);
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
