import { defineElements } from './element/define-elements.js';
import { HistoryElement } from './history/history.js';
import { SourcesElement } from './transcript/sources.js';

export { renderOtherCard } from './cards/other-cards.js';
export { renderQuestion } from './cards/question.js';
export { renderChips } from './composer/attachments/chips.js';
export { renderDropZone, renderFileNotes } from './composer/attachments/file-notes.js';
export { decoder, readFile } from './composer/attachments/read-file.js';
export { allEnglish, allStrings } from './locales/all-english.js';
export { Images } from './markdown/images.js';
export { markFigures, markStyles } from './markdown/mark-figures.js';
export { renderNews } from './panel/outcome-bar.js';
export { renderScript, renderScriptFault } from './plan/script-body.js';
export { renderStepBody } from './plan/step-body.js';
export { wordAnswer } from './transcript/composed-answer.js';
export { renderEarlierWrites } from './transcript/earlier-writes.js';

defineElements({ 'agent-chat-history': HistoryElement, 'agent-chat-sources': SourcesElement });
