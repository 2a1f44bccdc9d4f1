import { details } from './english/details.js';
import { faults } from './english/faults.js';
import { records } from './english/records.js';
import { english, type Strings } from './english.js';

/** Everything that a visitor reads or hears. */
export const allEnglish = { ...english, ...details, ...faults, ...records };

export type AllStrings = typeof allEnglish;

/** The words for a lazy part. Only the English of the first load lacks some. */
export function allStrings(strings: Strings | AllStrings): AllStrings {
  return 'callNotes' in strings ? strings : allEnglish;
}
