import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { CallState, StepState } from '../../sdk/index.js';
import { Clock } from '../controllers/clock.js';
import { isStep, isUnderWay, ranTogether, type Work } from '../controllers/plan-steps.js';
import { wordReferences } from '../controllers/references.js';
import { baseStyles, cautionStyles } from './base.styles.js';
import { renderCautions } from './cautions.js';
import { type IconName, icon } from './icon.js';
import { renderParts, type Scene } from './parts.js';
import { partsStyles } from './parts.styles.js';
import { stepStyles } from './step.styles.js';
import { renderInput, renderOutput } from './step-details.js';
import { explain, isOthersDoing } from './step-faults.js';
import { notesOf, type ShownStatus, selfEvident, statusOf, waitOf } from './step-status.js';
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
  cancelled: 'dash',
  skipped: 'dash',
  unknown: 'question',
  abandoned: 'dash',
  paused: 'pause',
};

/** A warning of what a step will do is noise once it is certain not to. */
const neverRuns: ShownStatus[] = ['abandoned', 'skipped', 'removed'];

/** One plan step, direct call or `forEach` item: a row that opens to show its input and result. */
export class StepElement extends WidgetElement {
  static override styles = [baseStyles, cautionStyles, partsStyles, stepStyles];

  @property({ attribute: false }) work!: Work;
  /** The numbered steps of the plan that it belongs to. */
  @property({ attribute: false }) steps: readonly StepState[] = [];
  /** Shown in place of the title. */
  @property({ attribute: false }) label?: string;
  @property({ attribute: false }) scene!: Scene;
  /** Set while the model is writing the step, when there is nothing to open. */
  @property({ attribute: false }) draft = false;
  @state() private expanded = false;
  /** Set once the visitor has used a nested row, which then stays when its work ends. */
  @state() private keepsInner = false;

  readonly #clock = new Clock(this);

  protected override render() {
    const { work, steps, scene, expanded, draft, strings } = this;
    const step = isStep(work) ? work : undefined;
    const call = isStep(work) ? (work.forEach ? undefined : work.calls[0]) : work;
    const status = statusOf(work, scene);
    const index = step ? steps.indexOf(step) : -1;
    const title = this.label ?? wordReferences(work.title, steps, strings);
    const notes = notesOf(work, status, steps, strings);
    const onCards = scene.pending.flatMap((item) => ('cautions' in item ? item.cautions : []));
    const cautions = work.cautions.filter((words) => !neverRuns.includes(status) && !onCards.includes(words));
    const joins = [
      ranTogether(step, steps[index - 1]) ? 'joins-above' : '',
      index >= 0 && ranTogether(step, steps[index + 1]) ? 'joins-below' : '',
    ];
    const toggle = () => {
      this.expanded = !expanded && !draft;
      this.keepsInner = false;
    };

    return html`<div class=${joins.join(' ')} part="step">
      <button class="row ${status}" aria-expanded=${draft ? nothing : expanded} aria-disabled=${draft || nothing} @click=${toggle}>
        ${icon(icons[status])}
        ${step ? html`<span class="number" aria-hidden="true" data-number=${index < 0 ? '' : index + 1}></span>` : nothing}
        <span class="words">
          <bdi class="title">${title}</bdi>
          ${selfEvident.includes(status) ? html`<span class="unseen">${strings.status[status]}</span>` : nothing}
          ${notes.length ? html`<span class="notes">${notes.join(' · ')}</span>` : nothing}
          ${status === 'running' && call?.progress ? html`<span class="doing"><bdi>${call.progress}</bdi></span>` : nothing}
        </span>
        ${this.#renderTiming(status)}
        ${icon('chevron')}
      </button>
      ${renderCautions(cautions, strings)}
      ${this.#renderFault(status, call)}
      ${expanded ? renderInput(work, call, steps, strings) : nothing}
      ${this.#renderInner(title, step, call)}
      ${expanded ? renderOutput(work, call, strings) : nothing}
    </div>`;
  }

  /** How long it took or has taken so far; before it starts, what it waits for. */
  #renderTiming(status: ShownStatus) {
    const { work, steps, strings } = this;
    const running = status === 'running' && work.startedAt !== undefined;
    const duration = running ? Math.max(0, this.#clock.now() - (work.startedAt ?? 0)) : work.durationMs;
    const wait = status === 'pending' && isStep(work) ? waitOf(work, steps, strings) : undefined;
    const words = duration === undefined ? wait : strings.duration(duration);
    return words ? html`<span class="duration" aria-hidden=${running}>${words}</span>` : nothing;
  }

  #renderFault(status: ShownStatus, call?: CallState) {
    const { work, steps, strings } = this;
    const fault = work.error ?? call?.error ?? call?.warning;
    // What the visitor did themselves needs no explaining until they open the row.
    const isDue =
      status === 'failed' || status === 'unknown' || (isOthersDoing(fault) && status !== 'abandoned');
    if (!fault || !(this.expanded || call?.warning || isDue)) return nothing;
    const { words, detail } = explain(fault, work.status, steps, strings);
    return html`<p class="fault ${work.status}">${words} ${detail ? html`<bdi>${detail}</bdi>` : nothing}</p>`;
  }

  /** What a child run, a workflow or a sub-agent does shows under it while it works, without being asked for. */
  #renderInner(title: string, step?: StepState, call?: CallState) {
    const { scene, steps, strings } = this;
    const showsAll = this.expanded || this.keepsInner;
    const keep = () => {
      this.keepsInner = true;
    };
    const nest = (content: unknown) =>
      html`<div class="inner" role="group" aria-label=${strings.doneBy(title)} @focusin=${keep} @click=${keep}>${content}</div>`;
    if (call) {
      const isShown = call.parts?.length && (showsAll || isUnderWay(call));
      return isShown ? nest(renderParts(call.parts ?? [], scene, strings)) : nothing;
    }
    const all = step?.calls ?? [];
    const items = all.filter((item) => showsAll || (isUnderWay(item) && item.parts?.length));
    const row = (item: CallState) =>
      html`<agent-chat-step role="listitem" .work=${item} .steps=${steps} .scene=${scene} .label=${summaryOf(item) || strings.item(all.indexOf(item) + 1)}></agent-chat-step>`;
    return items.length
      ? nest(html`<div class="group" role="list">${repeat(items, ({ id }) => id, row)}</div>`)
      : nothing;
  }
}

/** The items of a `forEach` share a title, so they are told apart by their arguments. */
function summaryOf({ tool, args }: CallState): string {
  const item = tool ? args : Object(args).item;
  return (typeof item === 'object' ? Object.values(item ?? {}) : [item])
    .filter((value) => typeof value === 'string' || typeof value === 'number')
    .join(' · ')
    .slice(0, 80);
}
