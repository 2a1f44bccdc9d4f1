import { LazyPart } from '../../base/lazy-part.js';
import { callKinds } from '../../features/index.js';
import { declaresChecks } from '../../features/rules/validate-declarations.js';
import { hasManyTools } from '../../features/tool-search/search-kind.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { AgentRuntime } from './runtime.js';

const ruleChecks = new LazyPart('rules', () => import('../../features/rules/check-rules.js'));
export const reviews = new LazyPart('reviews', () => import('../../features/reviews/finish-run.js'));

/**
 * The code for a site's rules, checks and declarations, or nothing where it has none. Where it has some and the
 * code cannot be loaded, this rejects: a check is never left out. `tool` counts even if it is no longer registered.
 */
export function siteChecks(runtime: AgentRuntime, tool?: RegisteredTool) {
  return hasSiteChecks(runtime) || (tool && declaresChecks(tool.definition)) ? ruleChecks.load() : undefined;
}

function hasSiteChecks({ settings, tools }: AgentRuntime): boolean {
  const { rules, checks } = settings();
  return !!(rules?.length || checks?.length) || tools.definitions().some(declaresChecks);
}

/** Fetches what the site's settings and tools may call for, while the model writes its first reply. */
export function prefetchDeclared(runtime: AgentRuntime): void {
  const { critic, factCheck, roles, planning } = runtime.settings();
  const tools = runtime.tools.definitions();
  const hasWorkflow = tools.some(({ workflow }) => workflow);
  const hasReviews = critic || factCheck || roles?.summariser;
  if (planning !== 'never' && runtime.tools.list().length) callKinds.plan.perform?.prefetch();
  if (hasManyTools(runtime.tools.list())) callKinds.search.perform?.prefetch();
  if (tools.some(({ subAgent }) => subAgent)) callKinds['sub-agent'].brief?.prefetch();
  if (hasWorkflow) callKinds.workflow.perform?.prefetch();
  if (hasWorkflow || hasReviews) callKinds.task.brief?.prefetch();
  if (hasReviews) reviews.prefetch();
  if (hasSiteChecks(runtime)) ruleChecks.prefetch();
}
