import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Answer, PlanState, StepState } from '../../sdk/index.js';
import type { CardElement } from '../components/card.js';
import { row } from '../components/card-controls.js';
import { renderCautions } from '../components/cautions.js';
import { icon } from '../components/icon.js';
import { numberedSteps } from '../controllers/plan-steps.js';
import { wordReferences } from '../controllers/references.js';
import { addStyles } from '../lazy.js';
import { type AllStrings, allStrings } from '../locales/all-english.js';
import { wordArguments } from './word-arguments.js';

const styles = css`
  .number { flex: none; margin-inline-end: -4px; font-size: 0.88em; color: var(--_muted); font-variant-numeric: tabular-nums; }
  .number::before { content: attr(data-number); }
  .review label { display: flex; gap: 10px; padding: 9px 12px; padding-inline-end: 40px; line-height: 20px; cursor: pointer; }
  input { flex: none; width: 16px; height: 16px; margin: 2px 0 0; accent-color: var(--_accent); }
  input:not(:checked) ~ .title { color: var(--_muted); text-decoration: line-through; }
  .review label:has(:disabled) { color: var(--_muted); cursor: default; }
  .review small { margin-inline-start: 8px; font-size: 0.88em; color: var(--_muted); }
  summary {
    position: absolute; top: 1px; inset-inline-end: 1px; display: grid; place-items: center; width: 36px; height: 36px;
    color: var(--_muted); cursor: pointer; border-radius: min(6px, var(--_radius)); outline-offset: -2px;
  }
  summary::-webkit-details-marker { display: none; }
  [open] > summary svg { rotate: 180deg; }
  .review .cautions, .review agent-chat-value { padding: 0 12px 9px; padding-inline-start: 38px; font-size: 0.94em; }
`;

/** In the review of a revised plan, the steps that have run can no longer be left out. */
const isRemovable = ({ abandoned, status }: StepState) => !abandoned && status === 'pending';

/** A plan that waits to be started, changed or cancelled. */
export function renderPlanReview(card: CardElement, plan: PlanState) {
  addStyles(card, styles);
  const { removed } = card;
  const strings = allStrings(card.strings);
  const removable = plan.steps.filter(isRemovable);
  const toggle = (id: string) => {
    card.removed = removed.includes(id) ? removed.filter((other) => other !== id) : [...removed, id];
  };
  const change = (text: string): Answer | undefined => {
    // Only `approve` takes `remove`, so the model is told in words what was unticked.
    const unticked = removable.filter(({ id }) => removed.includes(id)).map(({ title }) => title);
    const leaveOut = unticked.length ? `\n${strings.leaveOut(unticked)}` : '';
    return text ? { choice: 'change', reason: text + leaveOut } : undefined;
  };
  const isEmpty = removed.length > 0 && removed.length === removable.length;
  return [
    guard([plan, removed, strings], () => renderSteps(plan, removed, toggle, strings)),
    card.writing
      ? card.renderField(strings.changeForm, change)
      : row([
          card.choice(strings.startPlan, { choice: 'approve', remove: removed }, 'button primary', isEmpty),
          card.fieldOpener(strings.choices.change, 'button'),
          card.choice(strings.cancel, 'deny'),
        ]),
  ];
}

/** A plan's steps, each with a tick box. */
function renderSteps(
  plan: PlanState,
  removed: readonly string[],
  toggle: (id: string) => void,
  strings: AllStrings,
) {
  const steps = numberedSteps(plan);
  const item = (step: StepState, index: number) => {
    const { id, tool, instruction, args } = step;
    const title = wordReferences(step.title, steps, strings);
    const details = tool ? { [strings.tool]: tool, [strings.plannedInput]: args ?? {} } : instruction;
    const removable = isRemovable(step);
    const note = removable ? step.optional && strings.optional : strings.status[step.status];
    return html`<li>
      <label>
        <input type="checkbox" .checked=${!removed.includes(id)} ?disabled=${!removable} @change=${() => toggle(id)} />
        <span class="number" aria-hidden="true" data-number=${index + 1}></span>
        <span class="title"><bdi>${title}</bdi>${note ? html`<small>${note}</small>` : nothing}</span>
      </label>
      ${renderCautions(step.cautions, strings)}
      <details>
        <summary aria-label=${strings.detailsOf(title)}>${icon('chevron')}</summary>
        <agent-chat-value whole .value=${wordArguments(details, steps, strings)}></agent-chat-value>
      </details>
    </li>`;
  };
  return html`<p class="muted">${strings.reviewHint}</p>
    <ol class="sheet review">${steps.map(item)}</ol>
    ${removed.length ? html`<p class="muted">${strings.removalHint}</p>` : nothing}`;
}
