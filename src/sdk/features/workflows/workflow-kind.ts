import { LazyPart } from '../../base/lazy-part.js';
import type { CallKind } from '../../kernel/call-kind.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import { addCalls } from '../../kernel/fold/apply-thread-event.js';
import type { CallOf } from '../../kernel/fold/call.js';
import { stepsOfWorkflow } from '../../kernel/fold/queries.js';
import { runningTime } from '../../kernel/view/view-work.js';

export interface WorkflowCall extends CallOf<'workflow'> {
  /** The calls of its steps so far. */
  steps: readonly string[];
}

declare module '../../kernel/fold/call.js' {
  interface CallsByKind {
    workflow: WorkflowCall;
  }
}

/** A container of ordinary calls, which are added one step at a time. */
export const workflowKind: CallKind<WorkflowCall> = {
  startsAsTool: true,
  apply: {
    'workflow-started'(run, { call: id, args, cautions, at }) {
      const call = run.calls.get(id);
      if (call?.kind !== 'tool' || call.status !== 'pending') return;
      run.calls.setArguments(call, args);
      const started = { status: 'running', attempt: 1, cautions, startedAt: at };
      Object.assign(run.calls.edit(call), { kind: 'workflow', steps: [], ...started });
    },
    'call-added'(run, { parent, added }) {
      const workflow = run.calls.get(parent);
      if (workflow?.kind !== 'workflow') return;
      const ids = addCalls(run, [added], { thread: workflow.thread, reply: workflow.reply, parent });
      run.calls.edit(workflow).steps = [...workflow.steps, ...ids];
    },
  },
  moves(run, call, scheduler) {
    const open = stepsOfWorkflow(run, call).find((step) => !isSettled(step));
    return open ? scheduler.callMoves(open) : [{ type: 'perform', id: call.id }];
  },
  perform: new LazyPart('workflows', () => import('./advance-workflow.js')),
  view(run, call, { partOf }) {
    const steps = stepsOfWorkflow(run, call);
    return { parts: steps.flatMap((step) => partOf(run, step) ?? []), ...runningTime(steps, !!call.endedAt) };
  },
};
