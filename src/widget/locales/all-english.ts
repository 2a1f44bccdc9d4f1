import { details } from './english/details.js';
import { faults } from './english/faults.js';
import { records } from './english/records.js';
import type { ShellStrings } from './english/shell.js';
import { english } from './english.js';

/** Everything that a visitor reads or hears. */
export const allEnglish = { ...english, ...details, ...faults, ...records };

export type AllStrings = typeof allEnglish;

/** The words for the extras. Only English loads in stages, so an incomplete table is English. */
export function allStrings(strings: ShellStrings | AllStrings): AllStrings {
  return 'callNotes' in strings ? strings : allEnglish;
}
