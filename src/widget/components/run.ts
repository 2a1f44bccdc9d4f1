import { consume } from '@lit/context';
import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Pending, RunPart, RunState, StreamingReply } from '../../sdk/index.js';
import { Clock } from '../controllers/clock.js';
import { type Conversation, conversationContext } from '../controllers/conversation.js';
import { wordsFor } from '../locales/english.js';
import { renderAlert } from './alert.js';
import { alertStyles, baseStyles } from './base.styles.js';
import { type IconName, icon } from './icon.js';
import { renderParts, renderReasoning } from './parts.js';
import { partsStyles } from './parts.styles.js';
import { WidgetElement } from './widget-element.js';

const styles = css`
  :host { position: relative; display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
  .message {
    justify-self: end; max-width: 86%; margin-bottom: 4px; padding: 8px 14px; white-space: pre-wrap;
    background: color-mix(in srgb, var(--_accent) 11%, var(--_background));
    border: 1px solid transparent; border-radius: var(--_radius); border-end-end-radius: calc(var(--_radius) * 0.3);
  }
  .line { display: flex; gap: 8px; line-height: 20px; }
  .line svg { margin-top: 2px; }
  .icon-spinner { color: var(--_accent); }
`;

const isRunning = (part: RunPart) =>
  (part.kind === 'call' && part.call.status === 'running') ||
  (part.kind === 'plan' && part.plan.steps.some((step) => step.status === 'running'));

/** A visitor's message and all that came of it. Its properties keep their identity once it has ended. */
export class RunElement extends WidgetElement {
  static override styles = [baseStyles, alertStyles, partsStyles, styles];

  @property({ attribute: false }) run!: RunState;
  @property({ attribute: false }) streaming?: StreamingReply;
  /** The session's pending items, if any of them is this run's. */
  @property({ attribute: false }) pending?: readonly Pending[];
  /** Only the latest run can be retried. */
  @property({ attribute: false }) latest = false;
  @consume({ context: conversationContext }) private conversation!: Conversation;

  readonly #clock = new Clock(this);

  protected override render() {
    const { run, streaming, strings } = this;
    const pending = this.pending?.filter((item) => item.runId === run.id) ?? [];
    const active = run.status === 'running' || run.status === 'waiting';
    const live = active && !pending.some((item) => item.kind === 'resume');
    const text = streaming?.text || run.text;

    return html`<span class="unseen">${strings.youSaid}</span>
      <p class="message" dir="auto">${run.input}</p>
      ${renderParts(run.parts, live, strings)}
      ${streaming?.reasoning ? renderReasoning(streaming.reasoning, strings) : nothing}
      ${text ? html`<agent-chat-markdown .text=${text} .streaming=${Boolean(streaming?.text)}></agent-chat-markdown>` : nothing}
      ${repeat(
        pending,
        (item) => item.id,
        (item) => html`<agent-chat-card .pending=${item}></agent-chat-card>`,
      )}
      ${this.#renderStatus()}`;
  }

  #renderStatus() {
    const { run, streaming, strings } = this;
    const line = (name: IconName, words?: string) => html`<p class="line muted">${icon(name)}${words}</p>`;
    switch (run.status) {
      case 'queued':
        return line('pause', strings.queued);
      case 'stopped':
        return line('dash', wordsFor(strings.stopped, run.reason));
      case 'limited':
        return renderAlert({ tone: 'warning', words: strings.limited });
      case 'failed': {
        const retry = { label: strings.retry, run: () => this.conversation.resume() };
        return renderAlert({
          tone: 'error',
          words: wordsFor(strings.errors, run.reason) ?? '',
          cause: run.error?.message,
          action: this.latest && run.reason !== 'damaged_record' ? retry : undefined,
        });
      }
      case 'running': {
        const { retry } = run;
        if (retry) {
          if (retry.at === undefined) return line('pause', strings.offline);
          const seconds = Math.ceil((retry.at - this.#clock.now()) / 1000);
          return line(
            'spinner',
            `${wordsFor(strings.errors, retry.error.code)} ${strings.retrying(seconds)}`,
          );
        }
        if (streaming?.text || run.parts.some(isRunning)) return nothing;
        return line('spinner', streaming?.reasoning ? strings.thinking : strings.working);
      }
      default:
        return nothing;
    }
  }
}
