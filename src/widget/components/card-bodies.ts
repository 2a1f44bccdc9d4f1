import { html, nothing } from 'lit';
import type { Json, Pending, PlanState, StepState } from '../../sdk/index.js';
import { numberedSteps } from '../controllers/plan-steps.js';
import { wordArguments, wordReferences } from '../controllers/references.js';
import type { Strings } from '../locales/english.js';
import { renderCautions } from './cautions.js';
import { icon } from './icon.js';

/** What sort of card it is. A tool's question names the tool, since the words are not the assistant's. */
export function kindOf(pending: Pending, strings: Strings): string {
  return pending.kind === 'question' && pending.from
    ? strings.questionFrom(pending.from)
    : strings.cards[pending.kind];
}

/** What a pending item is about, in one line. */
export function headlineOf(pending: Pending, strings: Strings): string {
  if (pending.kind === 'resume') return strings.resumeQuestion;
  if (pending.kind === 'question') return pending.question;
  return pending.kind === 'plan-review' ? pending.plan.goal || strings.plan : pending.summary;
}

/** A card's heading. Without a `describe`, a summary only repeats the values below it, under their raw names. */
export function titleOf(pending: Pending, strings: Strings): string {
  return 'summary' in pending && isStock(pending.title, pending)
    ? pending.title
    : headlineOf(pending, strings);
}

function isStock(title: string, { summary, args }: { summary: string; args: Json }): boolean {
  return summary.startsWith(`${title} (${Object.keys(Object(args))[0]}: `);
}

/** Whether all of a long batch is listed, and how the visitor changes that. */
interface BatchView {
  isWhole: boolean;
  toggle(): void;
}

/** What stands between a card's headline and its buttons. Needs `cardStyles`. */
export function renderBody(
  pending: Exclude<Pending, { kind: 'plan-review' }>,
  batch: BatchView,
  strings: Strings,
) {
  const note = (words: string) => html`<p class="muted">${words}</p>`;
  if (pending.kind === 'resume') return note(strings.resumeReasons[pending.reason]);
  if (pending.kind === 'question') return nothing;
  if (pending.kind === 'unknown-outcome') return [note(strings.unknownOutcome), renderValues(pending.args)];

  const { kind, items, cautions, args } = pending;
  return [
    kind === 'outside-approval' ? html`<p>${strings.outsideApproval}</p>` : nothing,
    renderCautions(cautions, strings),
    items.length > 1
      ? [renderBatch(pending, batch, strings), note(strings.batch(items.length))]
      : renderValues(args),
    kind === 'outside-approval' ? note(strings.keepOpen) : nothing,
  ];
}

/** A batch longer than this shows its first items only, until all are asked for. No item is ever cut. */
const longestBatch = 6;

function renderBatch(
  { title, items }: Extract<Pending, { items: unknown }>,
  { isWhole, toggle }: BatchView,
  strings: Strings,
) {
  const isLong = items.length > longestBatch;
  const shown = isLong && !isWhole ? items.slice(0, longestBatch - 2) : items;
  const row = (item: (typeof items)[number]) =>
    html`<li>${isStock(title, item) ? nothing : html`<p><bdi>${item.summary}</bdi></p>`}${renderValues(item.args, true)}</li>`;
  const label = isWhole ? strings.fewerItems : strings.moreItems(items.length - shown.length);
  return html`<div class="sheet">
    <ol class="batch" aria-label=${strings.batch(items.length)}>${shown.map(row)}</ol>
    ${isLong ? html`<button class="more" aria-expanded=${isWhole} @click=${toggle}>${label}${icon('chevron')}</button>` : nothing}
  </div>`;
}

/** A summary may leave something out, so every argument is shown beside it, in full. */
function renderValues(args: Json, compact = false) {
  if (!Object.keys(Object(args)).length) return nothing;
  return html`<agent-chat-value class=${compact ? nothing : 'sheet'} whole ?compact=${compact} .value=${args}></agent-chat-value>`;
}

/** In the review of a revised plan, the steps that have run can no longer be left out. */
export const isRemovable = ({ abandoned, status }: StepState) => !abandoned && status === 'pending';

/** A plan's steps, each with a tick box. Needs `cardStyles`. */
export function renderReview(
  plan: PlanState,
  removed: readonly string[],
  toggle: (id: string) => void,
  strings: Strings,
) {
  const steps = numberedSteps(plan);
  const row = (step: StepState, index: number) => {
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
    <ol class="sheet review">${steps.map(row)}</ol>
    ${removed.length ? html`<p class="muted">${strings.removalHint}</p>` : nothing}`;
}
