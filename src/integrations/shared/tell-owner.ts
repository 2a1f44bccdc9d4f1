import type { AgentError } from '../../sdk/index.js';

/** Tells the owner's `onError`, or else the console. A fault in that function stops nothing. */
export async function tellOwner(
  onError: ((error: AgentError) => void) | undefined,
  error: AgentError,
): Promise<void> {
  try {
    if (onError) await onError(error);
    else console.warn(`agent-chat: ${error.message}`);
  } catch (thrown) {
    console.error('agent-chat: onError threw.', thrown);
  }
}
