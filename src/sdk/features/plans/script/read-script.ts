import { describeSites } from './checking/call-sites.js';
import { findRefusals } from './checking/find-problems.js';
import { rewriteHabits } from './checking/normalise.js';
import { parse } from './checking/parse.js';
import { analyseScopes } from './checking/scopes.js';
import { markSites } from './checking/tool-names.js';
import type { Problem, Script } from './contract.js';

/**
 * Parses and checks a script without running it. `names` are the tools that it may call. Reading it again with
 * only the names that its sites use gives the same sites, which is how a stored plan is resumed.
 */
export function readScript(
  text: string,
  names: readonly string[],
): { script: Script } | { problems: Problem[] } {
  const parsed = parse(text);
  if (!('program' in parsed)) return { problems: [parsed] };
  const { source, program } = parsed;
  rewriteHabits(program);
  const scopes = analyseScopes(program);
  const tools = markSites(scopes, names);
  const problems = findRefusals(program, scopes, tools, names);
  if (problems.length) return { problems };
  return { script: { source, program, sites: describeSites(parsed, scopes, tools) } };
}
