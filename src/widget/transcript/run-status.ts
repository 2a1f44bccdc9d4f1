import { css, html, nothing, type ReactiveControllerHost } from 'lit';
import type { RunState, StreamingReply } from '../../sdk/index.js';
import { renderError, withErrorWords } from '../controls/alert.js';
import { renderAlert } from '../controls/alert-box.js';
import { type IconName, icon } from '../controls/icon.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { wordsFor } from '../locales/english.js';
import type { Clock } from '../plan/clock.js';
import type { Conversation } from '../session/conversation.js';

/** The element of a run, as the functions that render its pieces see it. */
export interface RunHost extends WidgetElement {
  run: RunState;
  streaming?: StreamingReply;
  latest: boolean;
  last: boolean;
  conversation: Conversation;
}

export const runStatusStyles = css`
  .line { display: flex; gap: 8px; line-height: 20px; }
  .line svg { margin-top: 2px; }
  .line button { flex: none; align-self: start; min-height: 24px; margin-block: -2px; font-weight: 550; color: var(--_accent-text); }
  .icon-spinner { color: var(--_accent-text); }
`;

const line = (name: IconName, words?: unknown) => html`<p class="line muted">${icon(name)}${words}</p>`;

/** Whether the model's answer ended at its limit of output tokens. */
export const isCut = ({ status, reason }: RunState) =>
  status === 'limited' && reason === 'limit_output_tokens';

/**
 * What a run waits for, or why it ended without an answer. With `showsWork`, a step or streaming text already shows
 * that the run is busy. Needs `alertStyles`.
 */
export function renderRunStatus(
  host: RunHost,
  clock: Clock,
  { showsWork, isSilent }: Record<'showsWork' | 'isSilent', boolean>,
): unknown {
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
      if (isSilent) {
        const retry = html`<button @click=${() => conversation.resume()}>${strings.retry}</button>`;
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

const longSilenceMs = 5000;

/** Notices that a model has sent nothing for a while, and renders its host again when it does. */
export class Silence {
  isLong = false;

  readonly #host: ReactiveControllerHost;
  #received?: string;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  /** Call it before each render. */
  update({ awaitsModel, retry, status, usage }: RunState, streaming?: StreamingReply) {
    const { text = '', reasoning = '', plan } = streaming ?? {};
    const isAwaited = awaitsModel && status === 'running' && !retry;
    const received = JSON.stringify([usage.modelCalls, text.length, reasoning.length, plan]);
    if (isAwaited && received === this.#received) return;
    this.#received = isAwaited ? received : undefined;
    this.isLong = false;
    clearTimeout(this.#timer);
    if (!isAwaited) return;
    this.#timer = setTimeout(() => {
      this.isLong = true;
      this.#host.requestUpdate();
    }, longSilenceMs);
  }
}
