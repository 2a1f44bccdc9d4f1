import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { PlanState, StepState } from '../../sdk/index.js';
import { isSettled, needsNotice, numberedSteps } from '../controllers/plan-steps.js';
import { extras } from '../lazy-parts.js';
import { baseStyles } from './base.styles.js';
import { type IconName, icon } from './icon.js';
import type { Scene } from './parts.js';
import { partsStyles } from './parts.styles.js';
import { planStyles } from './plan.styles.js';
import { WidgetElement } from './widget-element.js';

/** A plan from its first streamed word to its end, when it folds to one line and whatever went wrong. */
export class PlanElement extends WidgetElement {
  static override styles = [baseStyles, partsStyles, planStyles];

  @property({ attribute: false }) plan!: PlanState;
  /** The steps that the model is still writing. */
  @property({ attribute: false }) drafts?: readonly StepState[];
  @property({ attribute: false }) scene!: Scene;
  /** Set once the visitor has opened, closed or used the plan. From then on it does not fold by itself. */
  @state() private chosen?: boolean;

  #isOpen = false;

  /** Opens the plan for good, and resolves when it is drawn. */
  async unfold() {
    this.chosen = true;
    await this.updateComplete;
  }

  override focus(options?: FocusOptions) {
    this.renderRoot.querySelector('button')?.focus(options);
  }

  protected override willUpdate() {
    const { plan, drafts, scene } = this;
    // After a step that did not succeed, the model's words may lead to a revision rather than an answer.
    const isOver = scene.ended || (scene.answering && plan.done === plan.total);
    const isFinished = !drafts && isOver && numberedSteps(plan).every(isSettled);
    if (isFinished && this.#isOpen && this.shadowRoot?.activeElement) this.chosen ??= true;
    this.#isOpen = this.chosen ?? !isFinished;
  }

  protected override render() {
    const { plan, drafts = [], strings } = this;
    const isOpen = this.#isOpen;
    const [tone, mark] = this.#look();
    const steps = [...plan.steps, ...drafts];
    const revisions = [...new Set(steps.map(({ revision }) => revision))];
    const toggle = () => {
      this.chosen = !isOpen;
    };
    const keepOpen = () => isOpen && this.unfold();
    const segment = (step: StepState) =>
      step.abandoned ? nothing : html`<span class=${step.status}></span>`;

    return html`<div class="group" part="plan" role="group" aria-label=${strings.plan}>
      <button class="head ${tone}" aria-expanded=${isOpen} @click=${toggle}>
        ${icon(mark)}
        ${plan.goal ? html`<span class="unseen">${strings.planPrefix}</span>` : nothing}
        <span class="goal"><bdi>${plan.goal || strings.plan}</bdi></span>
        <span class="meter"><span class="track">${steps.map(segment)}</span><span class="count">${this.#count()}</span></span>
        ${icon('chevron')}
      </button>
      ${this.#renderNote()}
      <div @click=${keepOpen}>${revisions.map((revision) => this.#renderRevision(steps, revision))}</div>
    </div>`;
  }

  #renderRevision(all: readonly StepState[], revision: number) {
    const { plan, drafts, scene, strings } = this;
    const steps = all.filter((step) => step.revision === revision);
    const isShown = (step: StepState) => this.#isOpen || needsNotice(step);
    if (!steps.some(isShown)) return nothing;
    const numbered = [...numberedSteps(plan), ...(drafts ?? [])];
    const row = (step: StepState) =>
      isShown(step)
        ? html`<agent-chat-step role="listitem" .work=${step} .steps=${numbered} .scene=${scene} .draft=${Boolean(drafts?.includes(step))}></agent-chat-step>`
        : nothing;
    return html`${revision && this.#isOpen ? html`<p class="revision">${icon('again')}${strings.planChanged(revision)}</p>` : nothing}
      <div role="list">${steps.map(row)}</div>`;
  }

  #count() {
    const { plan, drafts, strings } = this;
    if (drafts) return plan.total ? strings.activity.revising : strings.activity.planning;
    // A plan that another replaced has no steps left to count.
    return plan.total ? strings.stepsDone(plan.done, plan.total) : strings.status.abandoned;
  }

  #look(): [tone: string, mark: IconName] {
    const { plan, drafts } = this;
    const steps = numberedSteps(plan);
    if (drafts) return ['busy', 'spinner'];
    if (!steps.every(isSettled)) return ['busy', 'list'];
    if (steps.some(({ status }) => status === 'failed')) return ['bad', 'alert'];
    if (plan.steps.some(needsNotice)) return ['doubtful', 'alert'];
    return plan.total && plan.done === plan.total ? ['good', 'check'] : ['', 'dash'];
  }

  /** A review that stops a plan gives each of its steps the same note, which is shown once. */
  #renderNote() {
    const { plan, strings } = this;
    const note = (words: string) => html`<p class="note muted">${words}</p>`;
    const stoppedBy = (code: string) =>
      plan.steps.some((step) => step.status === 'skipped' && step.error?.code === code);
    if (stoppedBy('denied') && plan.steps.at(-1)?.status === 'skipped') return note(strings.planCancelled);
    const isTold = this.#isOpen || !plan.total;
    if (!isTold || !stoppedBy('changes_requested')) return nothing;
    return this.lazily(extras, ({ allStrings }) => note(allStrings(strings).callNotes.changes_requested));
  }
}
