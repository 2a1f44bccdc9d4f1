// The lazy part of rules and checks. Import it only through `lazy-parts.ts`.

export { checkCallRules } from '../../features/rules/check-call-rules.js';
export { checkBatchRules, checkPlanRules } from '../../features/rules/check-plan-rules.js';
export { runOwnChecks } from '../../features/rules/preflight.js';
