import { html, nothing } from 'lit';
import type { CallState, Pending, PlanState, RunPart, StepState } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';
import { icon } from './icon.js';

/** What a part needs to know of its run. */
export interface Scene {
  /** Whether the run is under way. In a paused run, work that was running is not. */
  live: boolean;
  /** The run's pending items. What a card shows is not shown twice. */
  pending: readonly Pending[];
}

/** What a run, a child run or a workflow did, in order. Needs `partsStyles`. */
export function renderParts(parts: readonly RunPart[], scene: Scene, strings: Strings) {
  const { pending } = scene;
  return parts.map((part, index) => {
    switch (part.kind) {
      case 'text':
        return html`<agent-chat-markdown .text=${part.text}></agent-chat-markdown>`;
      case 'reasoning':
        return renderAside(strings.reasoning, part.text);
      case 'critique':
        return renderAside(part.passed ? strings.critiquePassed : strings.critiqueFailed, part.feedback);
      case 'question': {
        const isAsked = pending.some((item) => item.kind === 'question' && item.question === part.question);
        return isAsked && part.answer === undefined ? nothing : renderQuestion(part, strings);
      }
      case 'plan': {
        const inReview = pending.some((item) => item.kind === 'plan-review' && item.plan.id === part.plan.id);
        return inReview ? nothing : renderPlan(part.plan, scene, strings);
      }
    }
    // Neighbouring direct calls share one box, which the first of them draws.
    if (parts[index - 1]?.kind === 'call') return nothing;
    const calls: CallState[] = [];
    for (let next = parts[index]; next?.kind === 'call'; next = parts[index + calls.length]) {
      calls.push(next.call);
    }
    return html`<div class="group">${renderSteps(calls, scene)}</div>`;
  });
}

/** A quiet line that opens to a model's own words. */
export function renderAside(label: string, text: string) {
  if (!text.trim()) return html`<p class="muted">${label}</p>`;
  return html`<details class="aside"><summary>${label}${icon('chevron')}</summary><p dir="auto">${text.trim()}</p></details>`;
}

function renderQuestion({ question, answer }: RunPart & { kind: 'question' }, strings: Strings) {
  return html`<div class="exchange">
    <p dir="auto">${question}</p>
    ${
      answer === undefined
        ? html`<p class="muted">${strings.notAnswered}</p>`
        : html`<span class="unseen">${strings.youAnswered}</span><p class="message" dir="auto">${answer}</p>`
    }
  </div>`;
}

function renderPlan({ goal, steps, done, total }: PlanState, scene: Scene, strings: Strings) {
  // A review that stops a plan gives each of its steps the same note, which is shown once.
  const stoppedBy = (code: string) =>
    steps.some((step) => step.status === 'skipped' && step.error?.code === code);
  const isCancelled = stoppedBy('denied') && steps.at(-1)?.status === 'skipped';
  const note = isCancelled
    ? strings.planCancelled
    : stoppedBy('changes_requested') && strings.callNotes.changes_requested;
  return html`<div class="group" role="group" aria-label=${strings.plan}>
    <div class="plan">
      <p class="goal">${goal || strings.plan}</p>
      <p class="progress">${strings.progress(done, total)}</p>
      <div class="track">${steps.map((step) => (step.abandoned ? nothing : html`<span class=${step.status}></span>`))}</div>
      ${note ? html`<p class="note muted">${note}</p>` : nothing}
    </div>
    ${renderSteps(steps, scene)}
  </div>`;
}

function renderSteps(steps: readonly (StepState | CallState)[], scene: Scene) {
  return html`<div role="list">${steps.map((work) => html`<agent-chat-step role="listitem" .work=${work} .scene=${scene}></agent-chat-step>`)}</div>`;
}
