import { css, html, nothing } from 'lit';
import type {
  CallState,
  Figure,
  Pending,
  Rating,
  RunPart,
  RunState,
  StepState,
  StreamingReply,
  Usage,
} from '../../sdk/index.js';
import { renderAction } from '../controls/action-button.js';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import type { WidgetElement } from '../controls/widget-element.js';
import type { Setup } from '../element/setup.js';
import type { Strings } from '../locales/english.js';
import { link, safeUrl } from '../markdown/safe-url.js';
import { isUnfinished } from '../session/activity.js';
import { extras, markdown, plansAndCards } from './lazy-parts.js';
import { isCut, type RunHost } from './run-status.js';

export const partsStyles = css`
  .group {
    padding: 4px; font-size: 0.95em;
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.75);
  }
  .message {
    justify-self: end; max-width: 86%; margin-bottom: 4px; padding: 8px 14px; white-space: pre-wrap;
    background: color-mix(in srgb, var(--_accent) 11%, var(--_background));
    border: 1px solid transparent; border-radius: var(--_radius); border-end-end-radius: calc(var(--_radius) * 0.3);
  }
  agent-chat-markdown { display: block; }
  .verbatim { white-space: pre-wrap; }
  .aside { font-size: 0.9em; color: var(--_muted); }
  .aside summary { display: inline-flex; align-items: center; gap: 2px; min-height: 24px; cursor: pointer; border-radius: min(4px, var(--_radius)); }
  .aside summary::-webkit-details-marker { display: none; }
  .aside[open] > summary svg { rotate: 180deg; }
  .aside p { padding-inline-start: 10px; border-inline-start: 2px solid var(--_line); white-space: pre-wrap; }
`;

/** What a part needs to know of its run. */
export interface Scene {
  /** Whether the run is under way. If not, work that was running is shown as paused. */
  live: boolean;
  /** Whether the run has ended. It may still be retried or continued. */
  ended?: boolean;
  answering?: boolean;
  /** The run's pending items. What a card shows is not shown twice. */
  pending: readonly Pending[];
}

/** What a run, a child thread or a workflow did, in order. Needs `partsStyles`. */
export function renderParts(host: WidgetElement, parts: readonly LivePart[], scene: Scene) {
  const { strings } = host;
  const { pending } = scene;
  return parts.map((part, index) => {
    switch (part.kind) {
      case 'text':
        return html`<agent-chat-markdown part="answer" .text=${part.text}>${markdownFallback(host, part.text)}</agent-chat-markdown>
          ${part.cut ? html`<p class="muted">${strings.cutHere}</p>` : nothing}`;
      case 'reasoning':
        return renderAside(strings.reasoning, part.text);
      case 'critique':
        return renderAside(part.passed ? strings.critiquePassed : strings.critiqueFailed, part.feedback);
      case 'question': {
        const isAsked = pending.some((item) => item.kind === 'question' && item.question === part.question);
        if (isAsked && part.answer === undefined) return nothing;
        return host.lazily(extras, ({ renderPastQuestion }) => renderPastQuestion(host, part));
      }
      case 'plan': {
        const inReview = pending.some((item) => item.kind === 'plan-review' && item.plan.id === part.plan.id);
        if (inReview) return nothing;
        return host.lazily(
          plansAndCards,
          () =>
            html`<agent-chat-plan .plan=${part.plan} .drafts=${part.drafts} .scene=${scene}></agent-chat-plan>`,
        );
      }
    }
    // Neighbouring direct calls share one box, which the first of them draws.
    if (parts[index - 1]?.kind === 'call') return nothing;
    const calls: CallState[] = [];
    for (let next = parts[index]; next?.kind === 'call'; next = parts[index + calls.length]) {
      calls.push(next.call);
    }
    return host.lazily(plansAndCards, () => renderCalls(calls, scene));
  });
}

/** The children of an `<agent-chat-markdown>`: its text as written, for as long as the element cannot be loaded. */
function markdownFallback(host: WidgetElement, text: string, unverified: readonly Figure[] = []) {
  if (markdown.use(host) || !markdown.failed) return nothing;
  return html`<p class="verbatim" dir=${directionOf(text)}>${text}</p>
    ${unverified.length ? html`<p class="muted">${wordUnverified(unverified, host.strings)}</p>` : nothing}`;
}

/** A collapsed line that opens to a model's reasoning or feedback. */
function renderAside(label: string, text: string) {
  if (!text.trim()) return html`<p class="muted">${label}</p>`;
  return html`<details class="aside"><summary>${label}${icon('chevron')}</summary><p dir=${directionOf(text)}>${text.trim()}</p></details>`;
}

function renderCalls(calls: readonly CallState[], scene: Scene) {
  return html`<div class="group" role="list">${calls.map((call) => html`<agent-chat-step role="listitem" .work=${call} .scene=${scene}></agent-chat-step>`)}</div>`;
}

type Preview = NonNullable<StreamingReply['plan']>;

/** A plan that is being written, or being added to, has `drafts` after its real steps. */
type LivePart = RunPart & { drafts?: readonly StepState[] };

/**
 * A run's parts, with the reply that is streaming in the places that it will have once it is recorded.
 * The same elements then show both, so nothing jumps and what the visitor opened stays open.
 */
export class LiveParts {
  #held?: { preview: Preview; work: number };

  of(run: RunState, streaming?: StreamingReply): readonly LivePart[] {
    const work = countWork(run);
    // The preview is held while the finished plan is checked, when nothing streams.
    if (streaming?.plan) this.#held = { preview: streaming.plan, work };
    else if (streaming || run.retry || run.status !== 'running' || work !== this.#held?.work)
      this.#held = undefined;

    const parts: LivePart[] = [...run.parts];
    if (streaming?.reasoning) parts.push({ kind: 'reasoning', text: streaming.reasoning });
    if (streaming?.plan && streaming.text.trim()) parts.push({ kind: 'text', text: streaming.text });
    if (!this.#held) return parts;

    const { goal, steps } = this.#held.preview;
    const earlier = parts.findLast((part) => part.kind === 'plan');
    const revision = earlier?.plan.scripts.length ?? 0;
    const drafts = steps.map(({ title }) => ({ ...blankStep, title, revision }));
    return earlier
      ? parts.map((part) => (part === earlier ? { ...part, drafts } : part))
      : [
          ...parts,
          { kind: 'plan', plan: { id: '', goal, scripts: [], steps: [], done: 0, total: 0 }, drafts },
        ];
  }

  /** Whether the last result of `of` had a plan that is being written. */
  get isPlanning(): boolean {
    return Boolean(this.#held);
  }
}

const blankStep = {
  id: '',
  status: 'pending' as const,
  cautions: [],
  calls: [],
  forEach: false,
  removable: false,
  abandoned: false,
};

/** Grows when a plan's script or a call is recorded, which is when a held preview has been replaced. */
function countWork({ parts }: RunState): number {
  const sizeOf = (part: RunPart) =>
    part.kind === 'plan'
      ? part.plan.scripts.length
      : Number(part.kind !== 'text' && part.kind !== 'reasoning');
  return parts.reduce((sum, part) => sum + sizeOf(part), 0);
}

/** Whether the SDK may have written the answer itself, and so in English. */
const isComposed = (run: RunState) =>
  (run.status === 'limited' && !isCut(run)) || run.reason === 'no_valid_plan';

/** An answer that the SDK wrote quotes error messages, so it is never shown as it is. */
function answerOf(run: RunState, strings: Strings): string {
  return isComposed(run) ? (extras.code?.wordAnswer(run, strings) ?? run.modelText ?? '') : run.text;
}

export function renderAnswer(host: WidgetElement, run: RunState, streaming?: StreamingReply) {
  const render = () => {
    const text = streaming?.plan ? '' : streaming?.text || answerOf(run, host.strings);
    if (!text) return nothing;
    const unverified = streaming?.text ? undefined : run.unverifiedFigures;
    return html`<agent-chat-markdown
      class="answer ${run.checking ? 'draft' : ''}" part="answer" .text=${text} .streaming=${Boolean(streaming?.text)}
      .unverifiedFigures=${unverified}
    >${markdownFallback(host, text, unverified)}</agent-chat-markdown>`;
  };
  return isComposed(run) ? host.lazily(extras, render, render) : render();
}

/** What a run's tools cited, once it has an answer. Plain links are shown if the list fails to load. */
export function renderSources(host: WidgetElement, run: RunState) {
  const { sources } = run;
  if (!sources || !run.text || isUnfinished(run)) return nothing;
  const list = () => html`<agent-chat-sources part="sources" .sources=${sources}></agent-chat-sources>`;
  const plain = () =>
    sources.map(
      ({ title, url }) => html`<p class="muted">${link(url ? safeUrl(url) : undefined, title)}</p>`,
    );
  return host.lazily(extras, list, plain);
}

/** The buttons under an ended run. Only the last run offers Regenerate, since that drops the runs after it. */
export function renderAnswerActions(host: RunHost) {
  const { run, last, conversation, strings } = host;
  if (run.externalCall || run.undoes || isUnfinished(run) || !(run.text || (last && run.status !== 'failed')))
    return nothing;
  const cutParts = run.parts.flatMap((part) => (part.kind === 'text' && part.cut ? part.text : []));
  const wholeAnswer = () => [...cutParts, answerOf(run, strings)].join('\n\n');
  const thumb = (rating: Rating, label: string) => {
    const pressed = run.rating === rating;
    const rate = () => host.rate(pressed ? undefined : rating);
    return renderAction({ icon: 'thumb', name: rating, label, pressed, run: rate });
  };
  const regenerate = () => conversation.actions.regenerate(run.id);
  return html`<div class="actions after ${last || run.rating ? 'kept' : ''}">
    ${
      run.text
        ? html`<agent-chat-copy .text=${wholeAnswer} .label=${strings.copyAnswer}></agent-chat-copy>
          ${thumb('up', strings.goodAnswer)}${thumb('down', strings.badAnswer)}`
        : nothing
    }${last ? renderAction({ icon: 'again', label: strings.regenerate, run: regenerate }) : nothing}
  </div>`;
}

/** The line that names an answer's unverified figures, each once. */
export function wordUnverified(figures: readonly Figure[], strings: Strings): string {
  return strings.unverifiedFigures([...new Set(figures.map(({ text }) => text))]);
}

export function wordCost(
  { amount, currency }: NonNullable<Usage['cost']>,
  { strings, locale }: Setup,
): string {
  const digits = amount > 0 && amount < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 };
  // `Intl` throws on anything but a three-letter code, and a site owner may count in credits.
  return strings.cost(
    /^[a-z]{3}$/i.test(currency)
      ? amount.toLocaleString(locale, { style: 'currency', currency, ...digits })
      : `${amount.toLocaleString(locale, digits)} ${currency}`,
  );
}
