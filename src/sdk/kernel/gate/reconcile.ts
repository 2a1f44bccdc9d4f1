import type { CallResult } from '../../format/events.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { ToolCall } from '../fold/call.js';
import { notes } from '../fold/notes.js';
import { askPatiently } from '../loop/retry.js';
import type { RunContext } from '../loop/runtime.js';
import { finishResult } from './finish-result.js';
import { toolContext } from './tool-context.js';

export type Reconciled = CallResult | 'not-done' | 'in-progress' | 'unknown';

/** A stored call's arguments, parsed afresh. If the schema has since changed and refuses them, they are given as stored. */
export async function inputOf({ input }: RegisteredTool, { args }: ToolCall): Promise<unknown> {
  const { value, issues } = await input.check(structuredClone(args));
  return issues.length ? structuredClone(args) : value;
}

/** Asks the tool whether the write under a call's key happened. Anything but a clear answer is "unknown". */
export async function reconcile(
  context: Pick<RunContext, 'log' | 'settings' | 'signal' | 'confirmUser'>,
  run: string,
  call: ToolCall,
  tool: RegisteredTool,
): Promise<Reconciled> {
  const { definition } = tool;
  if (!definition.reconcile) return 'unknown';
  const asking = new AbortController();
  const settings = context.settings();
  const limits = { ...settings.limits, toolTimeoutMs: definition.timeoutMs ?? settings.limits.toolTimeoutMs };
  try {
    const found = await askPatiently({ ...context, settings: () => ({ ...settings, limits }) }, async () =>
      definition.reconcile?.(await inputOf(tool, call), toolContext(context, run, call, asking.signal)),
    );
    if (found?.status === 'not-done' || found?.status === 'in-progress') return found.status;
    if (found?.status !== 'done') return 'unknown';
    return found.result === undefined
      ? { status: 'succeeded', warning: call.attempt ? notes.reconciled : notes.alreadyDone }
      : await finishResult(tool, found.result);
  } catch {
    return 'unknown';
  } finally {
    asking.abort();
  }
}
