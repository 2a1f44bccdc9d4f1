import type { CallResult } from '../state/events.js';
import { notes } from '../state/notes.js';
import { gaveUp, within } from '../waiting.js';
import type { CheckedCall } from './check-call.js';
import { readResult } from './read-result.js';
import type { RunContext } from './runtime.js';
import { toolContext } from './tool-context.js';

/** Asks the tool whether a doubted write happened. Anything but a clear answer in time is "unknown". */
export async function reconcile(
  context: RunContext,
  { call, tool, input }: CheckedCall,
  key: string,
): Promise<CallResult | 'not-done' | 'in-progress' | 'unknown'> {
  const { definition } = tool;
  const asking = new AbortController();
  const timeoutMs = definition.timeoutMs ?? context.settings().limits.toolTimeoutMs;
  try {
    const answer = definition.reconcile?.(
      input,
      toolContext(context, context.run().id, { ...call, key }, asking.signal),
    );
    const found = await within(answer, { timeoutMs, signal: context.signal });
    if (found === gaveUp || !found) return 'unknown';
    if (found.status === 'not-done' || found.status === 'in-progress') return found.status;
    if (found.status !== 'done') return 'unknown';
    return found.result === undefined
      ? { status: 'succeeded', warning: notes.alreadyDone }
      : await readResult(tool, found.result);
  } catch {
    return 'unknown';
  } finally {
    asking.abort();
  }
}
