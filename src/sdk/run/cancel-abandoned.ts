import type { Call, ToolCall } from '../state/call.js';
import type { Run } from '../state/conversation.js';
import { notes } from '../state/notes.js';
import { findRun, hasOpenWork } from '../state/queries.js';
import { isSettled } from '../state/schedule.js';
import { begunCalls } from '../state/sub-agents.js';
import { isOfOrigin, type RegisteredTool, type ToolRegistry } from '../tools/registry.js';
import type { SessionRuntime } from './runtime.js';
import { toolContext } from './tool-context.js';

/**
 * Calls a tool's `cancel` when a call of it that had begun is given up on, in the tab that drives its run.
 * The attempt's signal is not enough: none is live while a call waits for the visitor or to be resumed.
 * Returns a function that stops.
 */
export function cancelAbandoned(runtime: SessionRuntime): () => void {
  const { log, tab, tools, settings } = runtime;
  let open: { run: Run; call: ToolCall }[] = [];
  let known = log.state;

  async function cancel(run: Run, call: ToolCall): Promise<void> {
    const tool = toolOf(tools, call);
    if (!tool?.definition.cancel) return;
    const signal = AbortSignal.timeout(Math.min(settings().limits.toolTimeoutMs, 30_000));
    const context = toolContext(runtime, run.id, call, signal, known);
    await tool.definition.cancel((await tool.input.check(structuredClone(call.args))).value, context);
  }

  const review = (): void => {
    for (const before of open) {
      const run = findRun(log.state, before.run.id);
      const call = run?.calls.get(before.call.id) as ToolCall | undefined;
      const isGivenUp = !call || (isSettled(call) && (call.isPaused || givenUp.includes(call.error?.code)));
      // Nothing rests on it: the call's outcome already says that it may have happened.
      if (isGivenUp && (run ?? before.run).driver === tab.id) cancel(before.run, before.call).catch(() => {});
    }
    known = log.state;
    // Of the runs that have ended, only the latest may have kept its open work.
    open = [...new Set([...known.unfinished, findRun(known, known.latest ?? '')])]
      .filter(hasOpenWork)
      .flatMap((run) => begunCalls(run).map((call) => ({ run, call })));
  };
  review();
  return log.changes.subscribe(review);
}

/** Whether this page has work of the run to cancel, and the tools of all that has begun. */
export function canCancel(tools: ToolRegistry, run: Run): boolean {
  const begun = begunCalls(run).map((call) => toolOf(tools, call));
  return begun.every(Boolean) && begun.some((tool) => tool?.definition.cancel);
}

function toolOf(tools: ToolRegistry, call: Call): RegisteredTool | undefined {
  const tool = tools.runnable(call.address);
  return isOfOrigin(tool, call) ? tool : undefined;
}

const givenUp: unknown[] = [notes.cutShort.code, notes.childEnded.code, 'tool_timeout'];
