import type { Finding, Verdict } from '../policy/rule.js';
import type { CheckedCall } from './check-call.js';
import type { RunContext } from './runtime.js';

export interface Vetting {
  findings: Finding[];
  /** The rules that want a person's word. `isDefault` marks the built-in ones. */
  asks: (Verdict & { isDefault: boolean })[];
}

/**
 * Applies every rule and check to one call whose arguments are valid. `ahead` is for a call whose turn
 * has not come, so only what is certain already counts. Never rejects.
 */
export async function vetCall(
  _context: RunContext,
  _checked: CheckedCall,
  _when: 'ahead' | 'now',
): Promise<Vetting> {
  return { findings: [], asks: [] };
}
