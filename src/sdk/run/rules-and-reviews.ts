// The lazy part of the loop. Import it only through `lazy-parts.ts`.

export { checkBatchForSite, checkPlanForSite } from '../features/plans/check-plan-for-site.js';
export { advanceWorkflow } from './advance-workflow.js';
export { finishRun } from './finish-run.js';
export { runOwnChecks } from './preflight.js';
export { answerReadMore } from './read-more.js';
export { vetCallForSite } from './vet-call-for-site.js';
