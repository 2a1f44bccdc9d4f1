import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { CallState, StepState } from '../../sdk/index.js';
import { Clock } from '../controllers/clock.js';
import { baseStyles, cautionStyles } from './base.styles.js';
import { renderCautions } from './cautions.js';
import { type IconName, icon } from './icon.js';
import { renderParts, type Scene } from './parts.js';
import { partsStyles } from './parts.styles.js';
import { stepStyles } from './step.styles.js';
import { explain, isOthersDoing, type ShownStatus, statusOf } from './step-status.js';
import { WidgetElement } from './widget-element.js';

const icons: Record<ShownStatus, IconName> = {
  pending: 'ring',
  waiting: 'pause',
  outside: 'clock',
  running: 'spinner',
  succeeded: 'check',
  failed: 'cross',
  denied: 'dash',
  expired: 'dash',
  removed: 'dash',
  withdrawn: 'dash',
  skipped: 'dash',
  unknown: 'question',
  abandoned: 'dash',
  paused: 'pause',
};

/** The states that an icon alone makes plain. The others are spelled out under the title. */
const selfEvident: ShownStatus[] = ['pending', 'running', 'succeeded'];

/** A warning of what a step will do is noise once it is certain not to. */
const neverRuns: ShownStatus[] = ['abandoned', 'skipped', 'removed'];

/** One plan step, direct call or `forEach` item: a row that opens to show its input and result. */
export class StepElement extends WidgetElement {
  static override styles = [baseStyles, cautionStyles, partsStyles, stepStyles];

  @property({ attribute: false }) work!: StepState | CallState;
  /** Shown in place of the title. */
  @property({ attribute: false }) label?: string;
  @property({ attribute: false }) scene!: Scene;
  @state() private expanded = false;

  readonly #clock = new Clock(this);

  protected override render() {
    const { work, scene, strings } = this;
    const step = 'calls' in work ? work : undefined;
    const call = step ? (step.forEach ? undefined : step.calls[0]) : (work as CallState);
    const status = step?.abandoned ? 'abandoned' : statusOf(work, scene);
    const running = status === 'running' && work.startedAt !== undefined;
    const duration = running ? Math.max(0, this.#clock.now() - (work.startedAt ?? 0)) : work.durationMs;
    const done = step?.calls.filter((item) => item.status === 'succeeded').length ?? 0;
    const notes = [
      !selfEvident.includes(status) && strings.status[status],
      step?.forEach && step.calls.length && strings.count(done, step.calls.length),
      call && call.attempts > 1 && strings.attempt(call.attempts),
      step?.optional && status !== 'removed' && strings.optional,
    ].filter(Boolean);
    const troubled = work.status === 'failed' || work.status === 'unknown';
    const fault = work.error ?? call?.error ?? call?.warning;
    // What the visitor did themselves needs no explaining until they open the row.
    const explained = troubled || isOthersDoing(fault);
    const showsFault = fault && (this.expanded || call?.warning || (explained && !step?.abandoned));
    const onCards = scene.pending.flatMap((item) => ('cautions' in item ? item.cautions : []));
    const cautions = work.cautions.filter((words) => !neverRuns.includes(status) && !onCards.includes(words));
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
      ${renderCautions(cautions, strings)}
      ${showsFault ? html`<p class="fault ${work.status}">${explain(fault, strings)}</p>` : nothing}
      ${this.expanded ? html`<div class="details">${this.#renderDetails(step, call)}</div>` : nothing}
      ${this.#renderProgress(step, call)}`;
  }

  /** A workflow's steps show without being asked for. In a `forEach`, those of the items under way do. */
  #renderProgress(step?: StepState, call?: CallState) {
    const isWorkflow = (item?: CallState) => item?.tool && item.parts?.length;
    const inner = isWorkflow(call)
      ? renderParts(call?.parts ?? [], this.scene, this.strings)
      : step?.forEach && !this.expanded
        ? step.calls.flatMap((item, index) =>
            isWorkflow(item) && ['running', 'waiting'].includes(item.status)
              ? this.#renderItem(item, index)
              : [],
          )
        : [];
    return inner.length ? html`<div class="inner">${inner}</div>` : nothing;
  }

  #renderItem(item: CallState, index: number) {
    const label = summaryOf(item) || this.strings.item(index + 1);
    return html`<agent-chat-step .work=${item} .scene=${this.scene} .label=${label}></agent-chat-step>`;
  }

  #renderDetails(step?: StepState, call?: CallState) {
    const { strings, scene } = this;
    if (step?.forEach && step.calls.length) {
      return html`<div class="group">${step.calls.map((item, index) => this.#renderItem(item, index))}</div>`;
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
      call?.tool ? nothing : renderParts(call?.parts ?? [], scene, strings),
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
