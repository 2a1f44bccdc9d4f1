// The lazy part of the loop. Import it only through `lazy-parts.ts`.

export { answerReadMore } from '../../features/long-context/answer-read-more.js';
export { finishRun } from '../../features/reviews/finish-run.js';
export { checkCallRules } from '../../features/rules/check-call-rules.js';
export { checkBatchRules, checkPlanRules } from '../../features/rules/check-plan-rules.js';
export { runOwnChecks } from '../../features/rules/preflight.js';
export { advanceWorkflow } from '../../features/workflows/advance-workflow.js';
