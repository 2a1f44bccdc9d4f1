import { html, nothing } from 'lit';
import type { CallState, PlanState, RunPart, StepState } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';
import { icon } from './icon.js';

/** What a run or a child run did, in order. Needs `partsStyles`. */
export function renderParts(parts: readonly RunPart[], live: boolean, strings: Strings) {
  return parts.map((part, index) => {
    if (part.kind === 'text') return html`<agent-chat-markdown .text=${part.text}></agent-chat-markdown>`;
    if (part.kind === 'reasoning') return renderReasoning(part.text, strings);
    if (part.kind === 'plan') return renderPlan(part.plan, live, strings);
    if (part.kind !== 'call') return nothing;
    // Neighbouring direct calls share one box, which the first of them draws.
    if (parts[index - 1]?.kind === 'call') return nothing;
    const calls: CallState[] = [];
    for (let next = parts[index]; next?.kind === 'call'; next = parts[index + calls.length]) {
      calls.push(next.call);
    }
    return html`<div class="group">${renderSteps(calls, live)}</div>`;
  });
}

export function renderReasoning(text: string, strings: Strings) {
  return html`<details class="reasoning"><summary>${strings.reasoning}${icon('chevron')}</summary><p>${text.trim()}</p></details>`;
}

function renderPlan({ goal, steps, done, total }: PlanState, live: boolean, strings: Strings) {
  return html`<div class="group" role="group" aria-label=${strings.plan}>
    <div class="plan">
      <p class="goal">${goal || strings.plan}</p>
      <p class="progress">${strings.progress(done, total)}</p>
      <div class="track">${steps.map((step) => (step.abandoned ? nothing : html`<span class=${step.status}></span>`))}</div>
    </div>
    ${renderSteps(steps, live)}
  </div>`;
}

function renderSteps(steps: readonly (StepState | CallState)[], live: boolean) {
  return html`<div role="list">${steps.map((work) => html`<agent-chat-step role="listitem" .work=${work} .live=${live}></agent-chat-step>`)}</div>`;
}
