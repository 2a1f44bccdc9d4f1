import { AgentError, messageOf } from '../errors.js';
import type { Json } from '../json.js';
import type { Settings } from '../settings.js';
import { toJson } from '../tools/to-json.js';
import { askOwner } from './check-call.js';

export async function readPageContext(settings: Settings, signal: AbortSignal): Promise<Json> {
  const { context } = settings;
  try {
    const value = await askOwner({ settings: () => settings, signal }, () =>
      typeof context === 'function' ? context() : context,
    );
    return toJson(value).value;
  } catch (error) {
    throw new AgentError('context_failed', `The page's context function failed: ${messageOf(error)}`);
  }
}
