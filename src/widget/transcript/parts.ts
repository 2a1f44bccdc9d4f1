import { css, html, nothing } from 'lit';
import type { CallState, Figure, Pending } from '../../sdk/index.js';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { wordUnverified } from './figures.js';
import { extras, markdown, plansAndCards } from './lazy-parts.js';
import type { LivePart } from './live-parts.js';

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
  /** Whether the answer has begun. */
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
          ${part.isCut ? html`<p class="muted">${strings.cutHere}</p>` : nothing}`;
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
export function markdownFallback(host: WidgetElement, text: string, unverified: readonly Figure[] = []) {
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
