import { allStrings } from '../locales/all-english.js';
import { buttonRow, type Card, note, renderValues, type Wait } from './card.js';
import { shownArguments } from './card-titles.js';

/** Asks what to do about a write that may or may not have happened. */
export function renderUnknownOutcome(card: Card, pending: Wait<'unknown-outcome'>) {
  const strings = allStrings(card.strings);
  const buttons = pending.choices.map((choice) => card.choice(strings.choices[choice], choice));
  return [note(strings.unknownOutcome), renderValues(shownArguments(pending)), buttonRow(buttons)];
}
