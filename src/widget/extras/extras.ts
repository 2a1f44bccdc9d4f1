import { defineElements } from '../define-elements.js';
import { HistoryElement } from '../history/history.js';
import { SourcesElement } from './sources.js';

export { renderChips } from '../attachments/chips.js';
export { renderDropZone, renderFileNotes } from '../attachments/file-notes.js';
export { decoder, readFile } from '../attachments/read-file.js';
export { allEnglish, allStrings } from '../locales/all-english.js';
export { Images } from '../markdown/images.js';
export { markFigures, markStyles } from '../markdown/mark-figures.js';
export { wordAnswer } from './composed-answer.js';
export { renderEarlierWrites } from './earlier-writes.js';
export { renderNews } from './news.js';
export { renderOtherCard } from './other-cards.js';
export { renderQuestion } from './question.js';
export { renderScript, renderScriptFault } from './script-body.js';
export { renderStepBody } from './step-body.js';

defineElements({ 'agent-chat-history': HistoryElement, 'agent-chat-sources': SourcesElement });
