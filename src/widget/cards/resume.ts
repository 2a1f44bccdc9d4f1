import { allStrings } from '../locales/all-english.js';
import { buttonRow, type Card, note, type Wait } from './card.js';

/** Asks whether an interrupted run should carry on. */
export function renderResume(card: Card, { reason, choices }: Wait<'resume'>) {
  const strings = allStrings(card.strings);
  const buttons = choices.map((choice) =>
    card.choice(strings.choices[choice], choice, choice === 'resume' ? 'button primary' : 'button'),
  );
  return [note(strings.resumeReasons[reason]), buttonRow(buttons)];
}
