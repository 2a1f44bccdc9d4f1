import { messageOf } from '../../base/errors.js';
import type { Vetting } from '../../features/rules/apply-rules.js';
import { siteChecks } from '../loop/lazy-parts.js';
import type { RunContext } from '../loop/runtime.js';
import { error } from './findings.js';
import type { CheckedCall } from './validate-call.js';

/**
 * Applies every rule and check to one call whose arguments are valid. `ahead` is for a call whose turn
 * has not come, or has been: only what holds whatever its turn counts. Rejects only if the checks cannot be loaded.
 */
export async function vetCall(
  context: RunContext,
  checked: CheckedCall,
  when: 'ahead' | 'now',
): Promise<Vetting> {
  const site = await siteChecks(context, checked.tool);
  try {
    return site ? await site.vetCallForSite(context, checked, when) : { findings: [], asks: [] };
  } catch (cause) {
    return {
      findings: [error('check_failed', `The call could not be checked: ${messageOf(cause)}`)],
      asks: [],
    };
  }
}
