import { AgentError, messageOf } from '../errors.js';
import type { Json } from '../json.js';
import type { Settings } from '../settings.js';
import { toJson } from '../tools/to-json.js';
import { gaveUp, within } from '../waiting.js';

export async function readPageContext({ context, limits }: Settings, signal: AbortSignal): Promise<Json> {
  try {
    const value = await within(typeof context === 'function' ? context() : context, {
      timeoutMs: limits.toolTimeoutMs,
      signal,
    });
    if (value === gaveUp) throw new Error('it did not answer in time.');
    return toJson(value).value;
  } catch (error) {
    throw new AgentError('context_failed', `The page's context function failed: ${messageOf(error)}`);
  }
}
