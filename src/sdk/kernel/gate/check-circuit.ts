import type { Finding } from '../../features/rules/rule.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { RunContext } from '../loop/runtime.js';
import { isCircuitOpen } from './circuit.js';
import { error } from './findings.js';

/** An error if the tool is resting after too many failures in a row. */
export function checkCircuit(
  { log, tools, settings }: RunContext,
  tool: RegisteredTool,
  step?: string,
): Finding[] {
  const { recovery } = settings();
  if (!isCircuitOpen(log.state, (call) => tools.wasCalled(tool, call), recovery, log.now())) return [];
  const message = `${tool.name} has failed ${recovery.circuitFailures} times in a row. Try it again later.`;
  return [error('circuit_open', message, step)];
}
