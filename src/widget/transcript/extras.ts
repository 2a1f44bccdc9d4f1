import '../plan/plans-and-cards.js';
import { defineElements } from '../element/define-elements.js';
import { SourcesElement } from './sources.js';

export { renderOtherCard } from '../cards/other-cards.js';
export { renderQuestion } from '../cards/question.js';
export { Images } from '../markdown/images.js';
export { markFigures, markStyles } from '../markdown/mark-figures.js';
export { renderScript, renderScriptFault } from '../plan/script-body.js';
export { renderStepBody } from '../plan/step-body.js';
export { wordAnswer } from './composed-answer.js';
export { renderEarlierWrites } from './earlier-writes.js';

defineElements({ 'agent-chat-sources': SourcesElement });
