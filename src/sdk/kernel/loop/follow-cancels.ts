import { backoff, type Subscribe, sleep, until } from '../../base/waiting.js';
import { onTheirWay, requestOf } from '../../features/approvers/outside-approvals.js';
import { begunCalls } from '../../features/sub-agents/queries.js';
import type { SessionLog } from '../../journal/session-log.js';
import { isOfOrigin, type RegisteredTool, type ToolRegistry } from '../../tools/registry.js';
import type { ToolCall } from '../fold/call.js';
import type { Run } from '../fold/conversation.js';
import { type OwedCancel, owedCancels } from '../fold/remote-work.js';
import { expectOk } from '../gate/finish-result.js';
import { inputOf } from '../gate/reconcile.js';
import { toolContext } from '../gate/tool-context.js';
import { askOwner } from '../gate/validate-call.js';
import { isRefusal, onOnline } from './retry.js';
import type { AgentRuntime } from './runtime.js';

/** What is needed to see to work that a run has given up. No run is being driven. */
export type FollowUp = AgentRuntime & { log: SessionLog; signal: AbortSignal };

/** After this many cancels, a `send` that still hangs is taken for lost. */
const mostOvertakings = 6;
const followed = new WeakSet<SessionLog>();

/** Delivers each cancel that the session owes or comes to owe, until `signal` aborts. A log needs only one follower. */
export function followCancels(context: FollowUp): void {
  const { log, signal } = context;
  if (followed.has(log) || signal.aborted) return;
  followed.add(log);
  const underWay = new Set<string>();
  const review = (): void => {
    for (const owed of owedCancels(log.state)) {
      const name = `${owed.id} ${owed.version}`;
      if (underWay.has(name)) continue;
      underWay.add(name);
      keepCancelling(context, owed).then(() => underWay.delete(name));
    }
  };
  const unsubscribe = log.changes.subscribe(review);
  signal.addEventListener('abort', () => followed.delete(log) && unsubscribe());
  review();
}

async function keepCancelling(context: FollowUp, owed: OwedCancel): Promise<void> {
  const { log, tab, tools, settings, signal } = context;
  const { id, version, run } = owed;
  const isOwed = (): boolean =>
    owedCancels(log.state).some((other) => other.id === id && other.version === version);
  const onChance: Subscribe = (listener) => {
    const cleanups = [onOnline(listener), tools.changes.subscribe(listener)];
    return () => cleanups.map((cleanup) => cleanup());
  };
  // The run's own tab goes first, so that as a rule it is sent once.
  if (run.driver !== tab.id && !tab.departureOf(run.driver))
    await sleep(settings().recovery.takeoverMs, signal);
  for (let attempt = 0; !signal.aborted && isOwed(); attempt++) {
    if (!(await context.confirmUser(signal)) || !isOwed()) return;
    try {
      const mayOvertake = onTheirWay.has(id) && attempt < mostOvertakings;
      const isNotDone = Object(await cancel(context, owed)).status === 'not-done' || undefined;
      if (mayOvertake) throw new Error('It does not count until the request has arrived.');
      await log.commitFact(() => [{ type: 'cancel-sent', run: run.id, id, version, isNotDone }]);
    } catch {
      let looks = 0;
      await until(() => looks++ > 0, onChance, {
        timeoutMs: backoff(settings().recovery.backoffMs, attempt),
        signal,
      });
      await log.refresh().catch(() => {});
    }
  }
}

/** Rejects unless the cancel was acknowledged. Work that is not found needs none, and a refusal is an answer too. */
async function cancel(context: FollowUp, { id, run, question }: OwedCancel): Promise<unknown> {
  const { log, tools, settings } = context;
  const send = async (): Promise<unknown> => {
    const { approver, limits } = settings();
    if (question && approver) return approver.cancel?.(requestOf(log.id, run, question));
    const call = run.calls.get(id) as ToolCall;
    const tool = question ? undefined : toolOf(tools, call);
    if (!tool) throw new Error('This page cannot cancel it.');
    const signal = AbortSignal.timeout(Math.min(limits.toolTimeoutMs, 30_000));
    return tool.definition.cancel?.(await inputOf(tool, call), toolContext(context, run.id, call, signal));
  };
  const returned = await askOwner(context, send).catch((error) =>
    isRefusal(error) ? undefined : Promise.reject(error),
  );
  expectOk(returned, [404, 409, 410]);
  return returned;
}

/** Whether this page has work of the run to cancel, and the tools of all that has begun. */
export function canCancel(tools: ToolRegistry, run: Run): boolean {
  const begun = begunCalls(run).map((call) => toolOf(tools, call));
  return begun.every(Boolean) && begun.some((tool) => tool?.definition.cancel);
}

export function toolOf(tools: ToolRegistry, call: ToolCall): RegisteredTool | undefined {
  const tool = tools.runnable(call.address);
  return isOfOrigin(tool, call) ? tool : undefined;
}
