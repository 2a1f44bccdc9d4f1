// The lazy part of rules and checks. Import it only through `lazy-parts.ts`.

export {
  checkBatchRules,
  checkCallRules,
  checkPlanRules,
  runOwnChecks,
} from '../../features/rules/check-rules.js';
