import { html } from 'lit';
import type { Pending } from '../../sdk/index.js';
import { allStrings } from '../locales/all-english.js';
import type { CardElement } from './card.js';
import { note, row } from './card-controls.js';
import { renderRequest, renderValues } from './card-request.js';
import { renderPlanReview } from './plan-review.js';

/** What stands under the headline of any card but an approval. */
export function renderOtherCard(card: CardElement, pending: Exclude<Pending, { kind: 'approval' }>) {
  const strings = allStrings(card.strings);
  if (pending.kind === 'plan-review') return renderPlanReview(card, pending.plan);
  if (pending.kind === 'question') {
    if (!pending.choices.length) return note(strings.typeAnswer);
    return [row(pending.choices.map((text) => card.choice(text, text))), note(strings.orType)];
  }
  const choices = row(
    pending.choices.map((choice) =>
      card.choice(strings.choices[choice], choice, choice === 'resume' ? 'button primary' : 'button'),
    ),
  );
  switch (pending.kind) {
    case 'resume':
      return [note(strings.resumeReasons[pending.reason]), choices];
    case 'unknown-outcome':
      return [note(strings.unknownOutcome), renderValues(pending.args), choices];
    case 'outside-approval':
      return [
        html`<p>${strings.outsideApproval}</p>`,
        renderRequest(card, pending, [note(strings.keepTabOpen), choices]),
      ];
  }
}
