import { answers } from './english/answers.js';
import { conversation } from './english/conversation.js';
import { progress } from './english/progress.js';
import { shell } from './english/shell.js';

/** The words that load with the transcript. The rest, in `allEnglish`, come with the extras. */
export const english = { ...shell, ...conversation, ...progress, ...answers };

export type Strings = typeof english;

/** The table's words for a code. Codes come from servers too, so any string may be asked for. */
export function wordsFor(table: Record<string, string>, code = ''): string | undefined {
  return Object.hasOwn(table, code) ? table[code] : table.other;
}
