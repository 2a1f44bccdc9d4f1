import { isObject } from '../../base/json.js';
import { isSettled, runsInBackground } from '../../kernel/decide/schedule.js';
import type { Call, CallsByKind } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';
import { askingThreads, begunCalls, callsOf, runningCalls } from '../../kernel/fold/queries.js';

/** The job that a sub-agent's call hands to it. */
export const taskOf = ({ args }: Call): string => String(isObject(args) && args.task);

/** Where the registry has the tool that a thread knows by this name: `crm/lookup` if it is private to `crm`. */
export function addressIn(thread: Thread | undefined, name: string): string {
  const agent = thread?.agent;
  return agent?.own.includes(name.split('.')[0] ?? '') ? `${agent.address}/${name}` : name;
}

export function backgroundCalls({ threads, calls }: Run, thread: string): CallsByKind['sub-agent'][] {
  return (threads.get(thread)?.background ?? []).map((id) => calls.get(id) as CallsByKind['sub-agent']);
}

export function isInBackground(run: Run, thread: string): boolean {
  return callsOf(run, { calls: run.threads.get(thread)?.lineage ?? [] }).some(runsInBackground);
}

/** A run's end waits for all work under way, except for model calls and reads in the background. */
export function holdsUpEnding(run: Run): boolean {
  return (
    askingThreads(run).some(({ id }) => !isInBackground(run, id)) ||
    runningCalls(run).some(({ effect, thread }) => effect !== 'read' || !isInBackground(run, thread))
  );
}

/** The threads in which, or below which, a model or a tool is at work. */
export function busyThreads(run: Run): Set<Thread> {
  const working = [...askingThreads(run), ...runningCalls(run).map(({ thread }) => run.threads.get(thread))];
  const ids = working.flatMap((thread) => thread?.lineage ?? []);
  return new Set(ids.map((id) => run.threads.get(id) as Thread));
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
 * Threads run side by side, but their writes take turns. Two that are `parallel` need not, unless they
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
