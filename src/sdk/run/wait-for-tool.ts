import type { Fault } from '../errors.js';
import type { ToolCall, WorkflowCall } from '../state/call.js';
import { isOfOrigin } from '../tools/registry.js';
import { until } from '../waiting.js';
import { type CheckedCall, checkCall } from './check-call.js';
import type { RunContext } from './runtime.js';

/** Waits a bounded time for the page to register the call's tool, and then checks the call against it. */
export async function checkWhenRegistered<Kind extends ToolCall | WorkflowCall>(
  context: RunContext,
  call: Kind,
): Promise<CheckedCall<Kind> | Fault> {
  const { tools, signal } = context;
  const timeoutMs = context.settings().recovery.toolWaitMs;
  const isThere = (): boolean =>
    tools.isReady(call.address) && isOfOrigin(tools.runnable(call.address), call);
  await until(isThere, tools.changes.subscribe, { timeoutMs, signal });
  const tool = tools.runnable(call.address);
  if (tool) return checkCall(context, call, tool);
  const page = tools.get(call.address)?.definition.page;
  return {
    code: 'tool_unavailable',
    message: `${call.tool} is not available on this page${page ? `; it is on ${page}` : ''}.`,
  };
}
