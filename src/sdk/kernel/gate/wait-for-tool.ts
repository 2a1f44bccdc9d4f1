import { until } from '../../base/waiting.js';
import { isOfOrigin, type ToolRegistry } from '../../tools/registry.js';
import type { Call } from '../fold/call.js';
import type { RunContext } from '../loop/runtime.js';
import { invalid, type Validation, validateCall } from './validate-call.js';

/** How long another tab has to answer a request for a tool. */
const handOverMs = 1000;

export function hasToolFor(tools: ToolRegistry, call: Pick<Call, 'address' | 'origin'>): boolean {
  return tools.isReady(call.address) && isOfOrigin(tools.runnable(call.address), call);
}

/**
 * Waits a bounded time for the page to register the call's tool, and then validates the call against it.
 * If it does not come, another tab that has it may take the run.
 */
export async function validateWhenRegistered<Kind extends Call>(
  context: RunContext,
  call: Kind,
): Promise<Validation<Kind>> {
  const { tools, signal, tab, log } = context;
  const { address, origin } = call;
  const { toolWaitMs, takeoverMs } = context.settings().recovery;
  const comesWithin = (timeoutMs: number): Promise<boolean> =>
    until(() => hasToolFor(tools, call), tools.changes.subscribe, { timeoutMs, signal });
  if (!(await comesWithin(toolWaitMs)) && !signal.aborted && !call.isAhead) {
    tab.post({ type: 'tool-wanted', session: log.id, driver: tab.id, address, origin });
    await comesWithin(Math.min(takeoverMs, handOverMs));
  }
  const tool = tools.runnable(call.address);
  if (tool) return validateCall(context, call, tool);
  const page = tools.get(call.address)?.definition.page;
  return invalid(
    'tool_unavailable',
    `${call.tool} is not available on this page${page ? `; it is on ${page}` : ''}.`,
  );
}
