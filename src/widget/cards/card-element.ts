import type { Pending } from '../../sdk/index.js';
import { extras } from '../transcript/lazy-parts.js';
import { renderApproval } from './approval.js';
import { Card, note, type Wait } from './card.js';

/** `<agent-chat-card>`: shows a pending item with the content for its kind. */
export class CardElement extends Card {
  /** An approval needs no further fetch. Any other card that fails to load still says what it is about. */
  protected override render() {
    const { pending, strings } = this;
    if (pending.kind === 'approval') return this.renderFrame(renderApproval(this, pending));
    return this.lazily(
      extras,
      (cards) => this.renderFrame(this.#renderOther(cards, pending)),
      () => this.renderFrame(note(strings.loadFailed)),
    );
  }

  #renderOther(cards: NonNullable<typeof extras.code>, pending: Exclude<Pending, Wait<'approval'>>): object {
    switch (pending.kind) {
      case 'outside-approval':
        return cards.renderOutsideApproval(this, pending);
      case 'plan-review':
        return cards.renderPlanReview(this, pending);
      case 'question':
        return cards.renderQuestion(this, pending);
      case 'resume':
        return cards.renderResume(this, pending);
      case 'unknown-outcome':
        return cards.renderUnknownOutcome(this, pending);
    }
  }
}
