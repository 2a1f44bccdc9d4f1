import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { PlanState, StepState } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { isolate } from '../controls/direction.js';
import { type IconName, icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { WidgetElement } from '../controls/widget-element.js';
import { extras } from '../transcript/lazy-parts.js';
import { partsStyles, type Scene } from '../transcript/parts.js';
import { planStyles } from './plan.styles.js';
import {
  hasFailure,
  isCounted,
  isDoneEarlier,
  isSettled,
  needsNotice,
  numberedSteps,
  ownFault,
} from './plan-steps.js';

/** A plan and its steps, shown while it streams and runs. Once finished it collapses to one line, plus any steps that went wrong. */
export class PlanElement extends WidgetElement {
  static override styles = [baseStyles, partsStyles, planStyles];

  @property({ attribute: false }) plan!: PlanState;
  /** The steps that the model is still writing. */
  @property({ attribute: false }) drafts?: readonly StepState[];
  @property({ attribute: false }) scene!: Scene;
  /** Set once the visitor has opened, closed or used the plan. From then on it does not collapse by itself. */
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
    const last = plan.scripts.at(-1);
    // After a script that did not succeed, the model's words may lead to a revision rather than an answer.
    const isOver = scene.ended || (scene.answering && last?.status === 'succeeded');
    const isFinished = !drafts && isOver && last && isSettled(last);
    if (isFinished && this.#isOpen && this.shadowRoot?.activeElement) this.chosen ??= true;
    this.#isOpen = this.chosen ?? !isFinished;
  }

  protected override render() {
    const { plan, drafts, strings } = this;
    const isOpen = this.#isOpen;
    const [tone, mark] = this.#look();
    const steps = [...plan.steps, ...(drafts ?? [])];
    const revisions = [...plan.scripts.keys(), ...(drafts ? [plan.scripts.length] : [])];
    const toggle = () => {
      this.chosen = !isOpen;
    };
    const keepOpen = () => isOpen && this.unfold();
    const marks = steps.filter(isCounted).map((step) => (isDoneEarlier(step) ? 'doneEarlier' : step.status));
    if (!drafts && ownFault(plan, plan.scripts.length - 1)) marks.push('failed');

    return html`<div class="group" part="plan" role="group" aria-label=${strings.plan}>
      <button class="head ${tone}" aria-expanded=${isOpen} @click=${toggle}>
        ${icon(mark)}
        ${plan.goal ? html`<span class="unseen">${strings.planPrefix}</span>` : nothing}
        <span class="goal">${isolate(showHidden(plan.goal) || strings.plan)}</span>
        <span class="meter"><span class="track">${marks.map((status) => html`<span class=${status}></span>`)}</span><span class="count">${this.#count()}</span></span>
        ${icon('chevron')}
      </button>
      ${this.#renderNote()}
      <div @click=${keepOpen}>${revisions.map((revision) => this.#renderRevision(steps, revision))}</div>
    </div>`;
  }

  #renderRevision(all: readonly StepState[], revision: number) {
    const { plan, drafts, scene, strings } = this;
    const isOpen = this.#isOpen;
    const script = plan.scripts[revision];
    const steps = all.filter((step) => step.revision === revision);
    const isShown = (step: StepState) => isOpen || needsNotice(step);
    const numbered = all.filter(isCounted);
    const row = (step: StepState) =>
      isShown(step)
        ? html`<agent-chat-step role="listitem" .work=${step} .steps=${numbered} .scene=${scene} .draft=${Boolean(drafts?.includes(step))}></agent-chat-step>`
        : nothing;
    const fault = (isOpen || script === plan.scripts.at(-1)) && ownFault(plan, revision);
    const wentOn = script?.status === 'succeeded' && steps.filter(isShown).some(hasFailure);
    // While a script is being written, its "Code" line is hidden but takes up room, so that nothing moves later.
    const hasCode = isOpen && (!script || script.source !== undefined);
    return html`${revision && isOpen ? html`<p class="revision">${icon('again')}${strings.planChanged(revision)}</p>` : nothing}
      ${steps.some(isShown) ? html`<div role="list">${steps.map(row)}</div>` : nothing}
      ${wentOn ? html`<p class="note muted">${strings.planWentOn}</p>` : nothing}
      ${fault ? this.lazily(extras, ({ renderScriptFault }) => renderScriptFault(this, fault)) : nothing}
      ${hasCode ? html`<agent-chat-script .script=${script} ?inert=${!script}></agent-chat-script>` : nothing}`;
  }

  #count() {
    const { plan, drafts, strings } = this;
    const { scripts, total } = plan;
    const last = scripts.at(-1);
    if (drafts || !last) return last ? strings.activity.revising : strings.activity.planning;
    // Steps that all succeeded do not make up for a fault in the script itself.
    if (ownFault(plan, scripts.length - 1)) return strings.status.failed;
    const succeeded = numberedSteps(plan).filter(({ status }) => status === 'succeeded');
    const earlier = succeeded.filter(isDoneEarlier).length;
    if (total)
      return earlier === total
        ? strings.status.doneEarlier
        : strings.stepsDone(succeeded.length - earlier, total);
    return strings.status[last.error?.code === 'changes_requested' ? 'abandoned' : last.status];
  }

  #look(): [tone: string, mark: IconName] {
    const { plan, drafts } = this;
    const last = plan.scripts.at(-1);
    if (drafts || !last) return ['busy', 'spinner'];
    if (!isSettled(last)) return ['busy', 'list'];
    const isBroken = ownFault(plan, plan.scripts.length - 1) || numberedSteps(plan).some(hasFailure);
    if (last.status === 'failed' && isBroken) return ['bad', 'alert'];
    if (plan.steps.some(needsNotice)) return ['doubtful', 'alert'];
    return last.status === 'succeeded' ? ['good', 'check'] : ['', 'dash'];
  }

  /** Says that the visitor cancelled the plan at its review, or what they asked to change. */
  #renderNote() {
    const { plan, strings } = this;
    const { scripts, total } = plan;
    const { status, error } = scripts.at(-1) ?? {};
    if (status === 'denied' && error?.code === 'denied')
      return html`<p class="note muted">${strings.planCancelled}</p>`;
    const request = scripts.findLast(({ error }) => error?.code === 'changes_requested')?.error;
    if (!request || (total && !this.#isOpen)) return nothing;
    return this.lazily(extras, ({ renderScriptFault }) => renderScriptFault(this, request));
  }
}
