import { LazyPart } from '../../base/lazy-part.js';
import { declaresChecks } from '../../features/rules/validate-declarations.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { AgentRuntime } from './runtime.js';

export const rulesAndReviews = new LazyPart(
  'workflows, rules and reviews',
  () => import('./rules-and-reviews.js'),
);
export const planRunner = new LazyPart('plans', () => import('../../features/plans/run-plans.js'));
export const factChecker = new LazyPart(
  'the fact check',
  () => import('../../features/reviews/fact-check/untraced-figures.js'),
);

/**
 * The code for a site's rules, checks and declarations, or nothing where it has none. Where it has some and the
 * code cannot be loaded, this rejects: a check is never left out. `tool` counts even if it is no longer registered.
 */
export function siteChecks(runtime: AgentRuntime, tool?: RegisteredTool) {
  return hasSiteChecks(runtime) || (tool && declaresChecks(tool.definition))
    ? rulesAndReviews.load()
    : undefined;
}

function hasSiteChecks({ settings, tools }: AgentRuntime): boolean {
  const { rules, checks } = settings();
  return !!(rules?.length || checks?.length) || tools.definitions().some(declaresChecks);
}

/** Fetches what the site's settings and tools may call for, while the model writes its first reply. */
export function prefetchDeclared(runtime: AgentRuntime): void {
  const { critic, factCheck, roles, planning } = runtime.settings();
  if (planning !== 'never' && runtime.tools.list().length) planRunner.prefetch();
  const hasWorkflow = runtime.tools.definitions().some(({ workflow }) => workflow);
  if (critic || factCheck || roles?.summariser || hasWorkflow || hasSiteChecks(runtime))
    rulesAndReviews.prefetch();
  if (factCheck) factChecker.prefetch();
}
