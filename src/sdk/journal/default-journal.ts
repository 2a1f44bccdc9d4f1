import { AgentError, type Fault, messageOf } from '../base/errors.js';
import { indexedDbJournal } from './indexed-db-journal.js';
import type { Journal } from './journal.js';
import { memoryJournal } from './memory-journal.js';

export interface OpenJournal {
  journal: Journal;
  /** Why nothing is being saved. */
  notice?: Fault;
  /** True for the IndexedDB journal that an agent has when its owner gives none. */
  isDefault?: boolean;
}

/** IndexedDB where it opens, else memory. A run in memory is lost whole on a reload, so it repeats nothing. */
export async function openDefaultJournal(): Promise<OpenJournal> {
  if (!('indexedDB' in globalThis) && !('document' in globalThis)) return { journal: memoryJournal() };
  try {
    const journal = indexedDbJournal();
    await journal.list('');
    return { journal, isDefault: true };
  } catch (error) {
    const code = error instanceof AgentError ? error.code : 'storage_unavailable';
    return {
      journal: memoryJournal(),
      notice: { code, message: `Nothing is being saved: ${messageOf(error)}` },
    };
  }
}
