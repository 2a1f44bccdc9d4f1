import { isSettled } from '../../kernel/decide/schedule.js';
import type { Call, SubAgentCall, ToolCall } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';

// Questions about where a call stands among sub-agents.

/** Where the registry has the tool that a thread knows by this name: `crm/lookup` if it is private to `crm`. */
export function addressIn(thread: Thread | undefined, name: string): string {
  const agent = thread?.agent;
  return agent?.own.includes(name.split('.')[0] ?? '') ? `${agent.address}/${name}` : name;
}

/** The calls made by a child run and by its own children, at any depth. */
export function callsInside(run: Run, id: string): Call[] {
  if (!run.threads.has(id)) return [];
  return run.calls.all().filter(({ thread }) => run.threads.get(thread)?.lineage.includes(id));
}

export function backgroundCalls({ threads, calls }: Run, thread: string): SubAgentCall[] {
  return (threads.get(thread)?.background ?? []).map((id) => calls.get(id) as SubAgentCall);
}

export function isInBackground({ threads, calls }: Run, thread: string): boolean {
  const isAside = (call?: Call): unknown => call?.kind === 'sub-agent' && call.background;
  return !!threads.get(thread)?.lineage.some((id) => isAside(calls.get(id)));
}

/** The tool calls that have been started and are not settled: running, paused, or waiting for another attempt. */
export function begunCalls({ begun, calls }: Run): ToolCall[] {
  return begun
    .map((id) => calls.get(id) as ToolCall)
    .filter((call) => call.kind === 'tool' && !isSettled(call));
}

function runningCalls(run: Run): ToolCall[] {
  return begunCalls(run).filter(({ status }) => status === 'running');
}

/** What an ending waits for: all work under way, but of that in the background only the writes. */
export function holdsUpEnding(run: Run): boolean {
  return (
    [...run.threads.values()].some(({ id, asking }) => asking !== undefined && !isInBackground(run, id)) ||
    runningCalls(run).some(({ effect, thread }) => effect !== 'read' || !isInBackground(run, thread))
  );
}

/** The thread of each model call and each tool call that is under way. */
export function workingThreads(run: Run): string[] {
  const ids = runningCalls(run).map(({ thread }) => thread);
  for (const { id, asking } of run.threads.values()) if (asking !== undefined) ids.push(id);
  return ids;
}

/** The threads in which, or below which, a model or a tool is at work. */
export function busyThreads(run: Run): Set<Thread> {
  const busy = new Set<Thread>();
  for (const working of workingThreads(run)) {
    for (const id of run.threads.get(working)?.lineage ?? []) busy.add(run.threads.get(id) as Thread);
  }
  return busy;
}

/** The working time left to each open sub-agent that has a timeout. */
export function deadlines(run: Run, now: number): { thread: Thread; leftMs: number; isBusy: boolean }[] {
  const timed = [...run.threads.values()].filter(
    ({ id, agent }) => agent?.call === id && agent.timeoutMs && !isSettled(run.calls.get(id) as Call),
  );
  const busy = timed.length ? busyThreads(run) : undefined;
  return timed.map((thread) => {
    const isBusy = !!busy?.has(thread);
    const leftMs = Number(thread.agent?.timeoutMs) - thread.workedMs - (isBusy ? now - run.countedTo : 0);
    return { thread, leftMs, isBusy };
  });
}

/**
 * Threads think side by side, but their writes take turns. Two that are `parallel` need not, unless they
 * are of one tool: the second must see the first's outcome, in case it is the same write.
 */
export function waitsForOtherWrite(run: Run, call: Call): boolean {
  if (!call.writes || call.attempt) return false;
  return begunCalls(run).some(
    (other) =>
      other.writes &&
      other.thread !== call.thread &&
      (other.exclusive || call.exclusive || other.tool === call.tool),
  );
}
