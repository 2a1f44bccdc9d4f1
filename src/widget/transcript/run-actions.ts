import { css, html, nothing } from 'lit';
import type { Rating, RunState } from '../../sdk/index.js';
import { renderAction } from '../controls/action-button.js';
import type { Strings } from '../locales/english.js';
import type { Conversation } from '../session/conversation.js';

/** The rows keep their height while empty, so that nothing moves when their buttons arrive. */
export const runActionStyles = css`
  .said { display: grid; grid-template-columns: minmax(0, 1fr); margin-bottom: -10px; }
  .said .chips { justify-content: end; margin-bottom: 6px; }
  .said .message { margin-bottom: 1px; }
  .actions { display: flex; align-items: center; min-height: 28px; transition: opacity 0.12s; }
  .said .actions { justify-content: end; }
  .after { margin-block: -8px -12px; margin-inline-start: -6px; }
  .down svg { rotate: 180deg; }
  @media (pointer: coarse) { .actions { min-height: 38px; } }
  @media (hover: hover) and (pointer: fine) {
    .said:not(:hover, :focus-within) .actions,
    :host(:not(:hover, :focus-within)) .after:not(.kept) { opacity: 0; }
  }
`;

/** The buttons under the visitor's message. */
export function renderMessageActions({ input }: RunState, edit: () => void, strings: Strings) {
  return html`${input ? html`<agent-chat-copy .text=${input} .label=${strings.copyMessage}></agent-chat-copy>` : nothing}
    ${renderAction({ icon: 'pencil', name: 'edit', label: strings.editMessage, run: edit })}`;
}

/** The buttons under an ended run. Only the last is regenerated, since those after it would be dropped. */
export function renderAnswerActions(
  run: RunState,
  answer: () => string,
  isLast: boolean,
  conversation: Conversation,
  strings: Strings,
) {
  const thumb = (rating: Rating, label: string) => {
    const pressed = run.rating === rating;
    const rate = () => conversation.rate(run.id, pressed ? undefined : rating);
    return renderAction({ icon: 'thumb', name: rating, label, pressed, run: rate });
  };
  const regenerate = () => conversation.regenerate(run.id);
  return html`${
    run.text
      ? html`<agent-chat-copy .text=${answer} .label=${strings.copyAnswer}></agent-chat-copy>
        ${thumb('up', strings.goodAnswer)}${thumb('down', strings.badAnswer)}`
      : nothing
  }${isLast ? renderAction({ icon: 'again', label: strings.regenerate, run: regenerate }) : nothing}`;
}
