import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { StepState } from '../../sdk/index.js';
import { renderCautions } from '../cards/cautions.js';
import { baseStyles } from '../controls/base.styles.js';
import { cautionStyles } from '../controls/content.styles.js';
import { directionOf, isolate } from '../controls/direction.js';
import { type IconName, icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { WidgetElement } from '../controls/widget-element.js';
import { extras } from '../transcript/lazy-parts.js';
import type { Scene } from '../transcript/parts.js';
import { Clock } from './clock.js';
import { callOf, callsOf, isBusyInside, isStep, ranTogether, type Work } from './plan-steps.js';
import { stepStyles } from './step.styles.js';
import { faultOf, notesOf, type ShownStatus, selfEvident, statusOf } from './step-status.js';

const icons: Record<ShownStatus, IconName> = {
  pending: 'ring',
  waiting: 'pause',
  outside: 'clock',
  running: 'spinner',
  succeeded: 'check',
  doneEarlier: 'history',
  failed: 'cross',
  denied: 'dash',
  expired: 'dash',
  removed: 'dash',
  withdrawn: 'dash',
  cancelled: 'dash',
  skipped: 'dash',
  notNeeded: 'dash',
  unknown: 'question',
  abandoned: 'dash',
  paused: 'pause',
  unfinished: 'pause',
};

/** Cautions are hidden on a step that will never run. */
const neverRuns: ShownStatus[] = ['abandoned', 'skipped', 'notNeeded', 'removed'];

/** One plan step, direct call or call of a loop: a row that opens to show its input and result. */
export class StepElement extends WidgetElement {
  static override styles = [baseStyles, cautionStyles, stepStyles];

  @property({ attribute: false }) work!: Work;
  /** The numbered steps of the plan that it belongs to. */
  @property({ attribute: false }) steps: readonly StepState[] = [];
  /** Shown in place of the title. */
  @property({ attribute: false }) label?: string;
  @property({ attribute: false }) scene!: Scene;
  /** Set while the model is writing the step, when there is nothing to open. */
  @property({ attribute: false }) draft = false;
  @state() expanded = false;
  /** Set once the visitor has used a nested row, which then stays when its work ends. */
  @state() keepsInner = false;
  /** How many times the visitor has asked for more of a loop's calls. */
  @state() pages = 0;

  readonly #clock = new Clock(this);

  protected override render() {
    const { work, steps, scene, expanded, draft, strings } = this;
    const step = isStep(work) ? work : undefined;
    const call = callOf(work);
    const status = statusOf(work, scene);
    const index = step ? steps.indexOf(step) : -1;
    const title = showHidden(this.label ?? work.title);
    const notes = notesOf(work, status, steps, strings);
    const onCards = scene.pending.flatMap((item) => ('cautions' in item ? item.cautions : []));
    const cautions = work.cautions.filter((words) => !neverRuns.includes(status) && !onCards.includes(words));
    const joins = [
      ranTogether(step, steps[index - 1]) ? 'joins-above' : '',
      index >= 0 && ranTogether(step, steps[index + 1]) ? 'joins-below' : '',
    ];
    const fault = faultOf(work, status, expanded);
    const hasBody = fault || expanded || this.keepsInner || callsOf(work).some(isBusyInside);
    const toggle = () => {
      this.expanded = !expanded && !draft;
      this.keepsInner = false;
      this.pages = 0;
    };

    return html`<div class=${joins.join(' ')} part="step">
      <button class="row ${status}" aria-expanded=${draft ? nothing : expanded} aria-disabled=${draft || nothing} @click=${toggle}>
        ${icon(icons[status])}
        ${step ? html`<span class="number" aria-hidden="true" data-number=${index < 0 ? '' : index + 1}></span>` : nothing}
        <span class="words">
          <bdi class="title" dir=${directionOf(title)}>${title}</bdi>
          ${selfEvident.includes(status) ? html`<span class="unseen">${strings.status[status]}</span>` : nothing}
          ${notes.length ? html`<span class="notes">${showHidden(notes.join(' · '))}</span>` : nothing}
          ${status === 'running' && call?.progress ? html`<span class="doing">${isolate(showHidden(call.progress))}</span>` : nothing}
        </span>
        ${this.#renderTiming(status)}
        ${icon('chevron')}
      </button>
      ${renderCautions(cautions, strings)}
      ${hasBody ? this.lazily(extras, ({ renderStepBody }) => renderStepBody(this, title, fault)) : nothing}
    </div>`;
  }

  /** How long it took or has taken so far. */
  #renderTiming(status: ShownStatus) {
    const { work, strings } = this;
    const running = status === 'running' && work.startedAt !== undefined;
    const duration = running ? Math.max(0, this.#clock.now() - (work.startedAt ?? 0)) : work.durationMs;
    if (duration === undefined) return nothing;
    return html`<span class="duration" aria-hidden=${running}>${strings.duration(duration)}</span>`;
  }
}
