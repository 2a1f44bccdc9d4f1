import type { Finding } from '../../features/rules/rule.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { Call } from '../fold/call.js';
import type { RunContext } from '../loop/runtime.js';
import { error } from './findings.js';

/** Whether an error says something about the tool's health. A refusal such as "no such order" does not. */
export function isTransientError(fault: Call['error']): boolean {
  return ['tool_threw', 'tool_timeout', 'tool_busy'].includes(fault?.code ?? '');
}

/** The circuit breaker. Gives an error for a while after too many of a tool's calls in a row had transient errors. */
export function checkCircuit(context: RunContext, tool: RegisteredTool, step?: string): Finding[] {
  if (!isCircuitOpen(context, tool)) return [];
  const message = `${tool.name} has failed ${context.settings().recovery.circuitFailures} times in a row. Try it again later.`;
  return [error('circuit_open', message, step)];
}

function isCircuitOpen({ log, tools, settings }: RunContext, tool: RegisteredTool): boolean {
  const { circuitFailures, circuitRestMs } = settings().recovery;
  const failed = new Set<Call>();
  for (const run of log.state.runs.slice(-20).reverse()) {
    for (let ended = run.ended; ended; ended = ended.before) {
      const call = run.calls.get(ended.call) as Call;
      if (!tools.wasCalled(tool, call)) continue;
      if (!isTransientError(call.error)) return false;
      if (failed.add(call).size < circuitFailures) continue;
      const [latest] = failed;
      // A clock that stepped back must not keep the circuit open for longer.
      return Math.abs(log.now() - Number(latest?.endedAt)) < circuitRestMs;
    }
  }
  return false;
}
