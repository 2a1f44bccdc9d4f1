import { describeCallSites } from './checking/call-sites.js';
import { findProblems } from './checking/find-problems.js';
import { normaliseScript } from './checking/normalise.js';
import { parse } from './checking/parse.js';
import { analyseScopes } from './checking/scopes.js';
import { markCallSites } from './checking/tool-names.js';
import type { Problem, Script } from './contract.js';

/**
 * Parses and checks a script without running it. `names` are the tools that it may call. Reading it again with
 * only the names that it calls gives the same call sites, which is how a stored plan is resumed.
 */
export function readScript(
  text: string,
  names: readonly string[],
): { script: Script } | { problems: Problem[] } {
  const parsed = parse(text);
  if (!('program' in parsed)) return { problems: [parsed] };
  const { source, program } = parsed;
  normaliseScript(program);
  const scopes = analyseScopes(program);
  const tools = markCallSites(scopes, names);
  const problems = findProblems(program, scopes, tools, names);
  if (problems.length) return { problems };
  return { script: { source, program, sites: describeCallSites(parsed, scopes, tools) } };
}
