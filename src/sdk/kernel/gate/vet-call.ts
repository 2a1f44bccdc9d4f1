import { messageOf } from '../../base/errors.js';
import type { RuleResult } from '../../features/rules/apply-rules.js';
import { siteChecks } from '../loop/lazy-parts.js';
import type { RunContext } from '../loop/runtime.js';
import { error } from './findings.js';
import type { ValidCall } from './validate-call.js';

/**
 * Applies every rule and check to one call whose arguments are valid. `ahead` is for a call whose turn
 * has not come, or has been: only what holds whatever its turn counts. Rejects only if the checks cannot be loaded.
 */
export async function vetCall(
  context: RunContext,
  checked: ValidCall,
  when: 'ahead' | 'now',
): Promise<RuleResult> {
  const site = await siteChecks(context, checked.tool);
  try {
    return site ? await site.checkCallRules(context, checked, when) : { findings: [], asks: [] };
  } catch (cause) {
    return {
      findings: [error('check_failed', `The call could not be checked: ${messageOf(cause)}`)],
      asks: [],
    };
  }
}
