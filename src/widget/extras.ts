// The entry of what an ordinary conversation never needs. Re-exporting chat.ts keeps the code that they share in one file.
import { defineElements } from './element/define-elements.js';
import { HistoryElement } from './history/history.js';

export * from './chat.js';
export { renderChips, renderDropZone, renderFileNotes } from './composer/attachments/file-views.js';
export { decoder, readFile } from './composer/attachments/read-file.js';
export { allEnglish, allStrings } from './locales/all-english.js';
export { renderOutcomeBar } from './panel/outcome-bar.js';

defineElements({ 'agent-chat-history': HistoryElement });
