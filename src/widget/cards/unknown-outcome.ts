import { allStrings } from '../locales/all-english.js';
import { buttonRow, type Card, note, renderValues, type Wait } from './card.js';

/** Asks what to do about a write that may or may not have happened. */
export function renderUnknownOutcome(card: Card, { args, choices }: Wait<'unknown-outcome'>) {
  const strings = allStrings(card.strings);
  const buttons = choices.map((choice) => card.choice(strings.choices[choice], choice));
  return [note(strings.unknownOutcome), renderValues(args), buttonRow(buttons)];
}
