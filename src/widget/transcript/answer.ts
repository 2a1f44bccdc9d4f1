import { html, nothing } from 'lit';
import type { Rating, RunState, StreamingReply } from '../../sdk/index.js';
import { renderAction } from '../controls/action-button.js';
import type { WidgetElement } from '../controls/widget-element.js';
import type { Strings } from '../locales/english.js';
import { link, safeUrl } from '../markdown/safe-url.js';
import { isUnfinished } from '../session/activity.js';
import { extras } from './lazy-parts.js';
import { markdownFallback } from './parts.js';
import { isCut, type RunHost } from './run-status.js';

/** Whether the SDK may have written the answer itself, and so in English. */
const isComposed = (run: RunState) =>
  (run.status === 'limited' && !isCut(run)) || run.reason === 'no_valid_plan';

/** An answer that the SDK wrote quotes error messages, so it is never shown as it is. */
function answerOf(run: RunState, strings: Strings): string {
  return isComposed(run) ? (extras.code?.wordAnswer(run, strings) ?? run.modelText ?? '') : run.text;
}

/** A run's answer, or as much of it as has streamed. */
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
export function renderAnswerActions({ run, last, conversation, strings }: RunHost) {
  if (run.externalCall || isUnfinished(run) || !(run.text || (last && run.status !== 'failed')))
    return nothing;
  const cutParts = run.parts.flatMap((part) => (part.kind === 'text' && part.isCut ? part.text : []));
  const wholeAnswer = () => [...cutParts, answerOf(run, strings)].join('\n\n');
  const thumb = (rating: Rating, label: string) => {
    const pressed = run.rating === rating;
    const rate = () => conversation.rate(run.id, pressed ? undefined : rating);
    return renderAction({ icon: 'thumb', name: rating, label, pressed, run: rate });
  };
  const regenerate = () => conversation.regenerate(run.id);
  return html`<div class="actions after ${last || run.rating ? 'kept' : ''}">
    ${
      run.text
        ? html`<agent-chat-copy .text=${wholeAnswer} .label=${strings.copyAnswer}></agent-chat-copy>
          ${thumb('up', strings.goodAnswer)}${thumb('down', strings.badAnswer)}`
        : nothing
    }${last ? renderAction({ icon: 'again', label: strings.regenerate, run: regenerate }) : nothing}
  </div>`;
}
