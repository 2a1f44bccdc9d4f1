import type { Call } from '../fold/call.js';
import type { Conversation } from '../fold/conversation.js';

/** Faults that say something about the tool's health. A refusal such as "no such order" does not. */
export function isTransientError(error: Call['error']): boolean {
  return ['tool_threw', 'tool_timeout', 'tool_busy'].includes(error?.code ?? '');
}

/** The circuit breaker: whether the tool's last calls all failed, and its rest is not yet over. */
export function isCircuitOpen(
  { runs }: Conversation,
  isOfTool: (call: Call) => boolean,
  { circuitFailures, circuitRestMs }: { circuitFailures: number; circuitRestMs: number },
  now: number,
): boolean {
  const faults = new Set<Call>();
  for (const run of runs.slice(-20).reverse()) {
    for (let ended = run.ended; ended; ended = ended.before) {
      const call = run.calls.get(ended.call) as Call;
      if (!isOfTool(call)) continue;
      if (!isTransientError(call.error)) return false;
      if (faults.add(call).size < circuitFailures) continue;
      const [latest] = faults;
      // A clock that stepped back must not prolong the rest.
      return Math.abs(now - Number(latest?.endedAt)) < circuitRestMs;
    }
  }
  return false;
}
