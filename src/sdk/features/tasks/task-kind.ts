import { isObject } from '../../base/json.js';
import { LazyPart } from '../../base/lazy-part.js';
import type { Task } from '../../format/events.js';
import type { CallKind } from '../../kernel/call-kind.js';
import { record } from '../../kernel/decide/schedule.js';
import { addCalls, newThread } from '../../kernel/fold/apply-thread-event.js';
import type { Call, CallOf } from '../../kernel/fold/call.js';
import { fixedTaskOf, latestReply } from '../../kernel/fold/queries.js';

export interface TaskCall extends CallOf<'task'> {
  /** The fixed prompt of a reviewer or of a workflow's model step. A script's `askModel` has none. */
  task?: Task;
}

declare module '../../kernel/fold/call.js' {
  interface CallsByKind {
    task: TaskCall;
  }
}

/** One job for a model, done in a child thread that has the call's id. */
export const taskKind: CallKind<TaskCall> = {
  apply: {
    'call-added'(run, { parent, added }) {
      if (parent) return;
      run.reviews = [...run.reviews, ...addCalls(run, [added], { thread: run.id, reply: latestReply(run) })];
    },
    'task-started'(run, { call: id, at }) {
      const call = run.calls.get(id);
      if (call?.kind !== 'task' || call.status !== 'pending') return;
      Object.assign(run.calls.edit(call), { status: 'running', attempt: 1, startedAt: at });
      run.threads.set(id, newThread(id, run.threads.get(call.thread)));
    },
  },
  moves(run, { id }, scheduler) {
    const child = run.threads.get(id);
    return child ? scheduler.threadMoves(child) : [record({ type: 'task-started', call: id })];
  },
  brief: new LazyPart('model tasks', () => import('./task-prompts.js')),
  part(run, call, { viewCall }) {
    const critique = critiqueOf(call);
    if (critique) return { kind: 'critique', ...critique };
    return call.task && !call.parent ? undefined : { kind: 'call', call: viewCall(run, call) };
  },
  view: () => ({ tool: undefined }),
};

export function critiqueOf(call: Call | undefined): { passed: boolean; feedback: string } | undefined {
  if (fixedTaskOf(call)?.role !== 'critic' || !isObject(call?.result)) return undefined;
  return { passed: call.result.verdict === 'pass', feedback: String(call.result.feedback).slice(0, 2000) };
}
