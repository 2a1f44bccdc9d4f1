import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { CallState, StepState } from '../../sdk/index.js';
import { Clock } from '../controllers/clock.js';
import { type Strings, wordsFor } from '../locales/english.js';
import { baseStyles } from './base.styles.js';
import { type IconName, icon } from './icon.js';
import { renderParts } from './parts.js';
import { partsStyles } from './parts.styles.js';
import { stepStyles } from './step.styles.js';
import { WidgetElement } from './widget-element.js';

type ShownStatus = keyof Strings['status'];

const icons: Record<ShownStatus, IconName> = {
  pending: 'ring',
  waiting: 'pause',
  running: 'spinner',
  succeeded: 'check',
  failed: 'cross',
  denied: 'dash',
  skipped: 'dash',
  unknown: 'question',
  abandoned: 'dash',
  paused: 'pause',
};

/** The states that an icon alone makes plain. The others are spelled out under the title. */
const selfEvident: ShownStatus[] = ['pending', 'running', 'succeeded'];

/** One plan step, direct call or `forEach` item: a row that opens to show its input and result. */
export class StepElement extends WidgetElement {
  static override styles = [baseStyles, partsStyles, stepStyles];

  @property({ attribute: false }) work!: StepState | CallState;
  /** Shown in place of the title. */
  @property({ attribute: false }) label?: string;
  /** Whether the run is under way. In a paused run, work that was running is not. */
  @property({ attribute: false }) live = false;
  @state() private expanded = false;

  readonly #clock = new Clock(this);

  protected override render() {
    const { work, strings } = this;
    const step = 'calls' in work ? work : undefined;
    const call = step ? (step.forEach ? undefined : step.calls[0]) : (work as CallState);
    const paused = work.status === 'running' && !this.live;
    const status = step?.abandoned ? 'abandoned' : paused ? 'paused' : work.status;
    const running = status === 'running' && work.startedAt !== undefined;
    const duration = running ? Math.max(0, this.#clock.now() - (work.startedAt ?? 0)) : work.durationMs;
    const done = step?.calls.filter((item) => item.status === 'succeeded').length ?? 0;
    const notes = [
      !selfEvident.includes(status) && strings.status[status],
      step?.forEach && step.calls.length && strings.count(done, step.calls.length),
      call && call.attempts > 1 && strings.attempt(call.attempts),
      step?.optional && strings.optional,
    ].filter(Boolean);
    const troubled = work.status === 'failed' || work.status === 'unknown';
    const fault = work.error ?? call?.error ?? call?.warning;
    const showsFault = fault && (this.expanded || call?.warning || (troubled && !step?.abandoned));
    const toggle = () => {
      this.expanded = !this.expanded;
    };

    return html`<button class="row ${status}" aria-expanded=${this.expanded} @click=${toggle}>
        ${icon(icons[status])}
        <span class="words">
          <span class="title">${this.label ?? work.title}</span>
          ${selfEvident.includes(status) ? html`<span class="unseen">${strings.status[status]}</span>` : nothing}
          ${notes.length ? html`<span class="notes">${notes.join(' · ')}</span>` : nothing}
        </span>
        ${duration === undefined ? nothing : html`<span class="duration" aria-hidden=${running}>${strings.duration(duration)}</span>`}
        ${icon('chevron')}
      </button>
      ${showsFault ? html`<p class="fault ${work.status}">${wordsFor(strings.callNotes, fault.code) ?? fault.message}</p>` : nothing}
      ${this.expanded ? html`<div class="details">${this.#renderDetails(step, call)}</div>` : nothing}`;
  }

  #renderDetails(step?: StepState, call?: CallState) {
    const { strings, live } = this;
    if (step?.forEach && step.calls.length) {
      return html`<div class="group">${step.calls.map(
        (item, index) =>
          html`<agent-chat-step .work=${item} .live=${live} .label=${summaryOf(item) || strings.item(index + 1)}></agent-chat-step>`,
      )}</div>`;
    }
    const field = (label: string, value: unknown) =>
      value === undefined
        ? nothing
        : html`<section><p class="label">${label}</p><agent-chat-value .value=${value}></agent-chat-value></section>`;
    const instruction = call && !call.tool ? Object(call.args).instruction : step?.instruction;
    return [
      instruction
        ? field(strings.instruction, instruction)
        : field(call ? strings.input : strings.plannedInput, call?.args ?? step?.args ?? {}),
      renderParts(call?.parts ?? [], live, strings),
      field(strings.result, call ? call.result : step?.result),
    ];
  }
}

/** The items of a `forEach` share a title, so they are told apart by their arguments. */
function summaryOf(call: CallState): string {
  if (!call.tool) return '';
  return Object.values(Object(call.args))
    .filter((value) => typeof value === 'string' || typeof value === 'number')
    .join(' · ')
    .slice(0, 80);
}
