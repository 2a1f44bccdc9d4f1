// An opened step and a plan's review show steps, scripts and values.
import '../plan/plans-and-cards.js';
import { defineElements } from '../element/define-elements.js';
import { SourcesElement } from './sources.js';

export { renderOutsideApproval } from '../cards/outside-approval.js';
export { renderPlanReview } from '../cards/plan-review.js';
export { renderPastQuestion, renderQuestion } from '../cards/question.js';
export { renderResume } from '../cards/resume.js';
export { renderUnknownOutcome } from '../cards/unknown-outcome.js';
export { Images } from '../markdown/images.js';
export { markFigures, markStyles } from '../markdown/mark-figures.js';
export { renderScript, renderScriptFault, renderStepBody } from '../plan/step-body.js';
export { wordAnswer } from './composed-answer.js';
export { renderEarlierWrites } from './earlier-writes.js';

defineElements({ 'agent-chat-sources': SourcesElement });
