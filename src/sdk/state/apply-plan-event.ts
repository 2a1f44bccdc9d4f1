import { isSettled } from '../plan/schedule.js';
import { addCalls, newThread } from './apply-thread-event.js';
import type { Call, Run, Thread } from './conversation.js';
import type { EventOf, RunEvent } from './events.js';
import { settleStep } from './outcomes.js';
import { callsOf, costsRound, liveSteps, revisedBy } from './queries.js';

/** Applies the events of containers: plans and their steps, child runs, and what is added to a workflow. */
export function applyPlanEvent(run: Run, event: RunEvent): void {
  if (event.type === 'call-added') {
    const parent = run.calls.get(event.parent ?? '');
    const side = { thread: run.id, reply: `${run.id}:${run.threads.get(run.id)?.turns.length}` };
    addCalls(run, [{ ...event.added, parent: event.parent }], parent ?? side);
  }
  const call = 'call' in event && run.calls.get(event.call);
  const thread = call && run.threads.get(call.thread);
  if (!call || !thread) return;
  if (event.type === 'plan-checked') call.check = event;

  if (call.status === 'pending' && (event.type === 'plan-accepted' || event.type === 'task-started')) {
    Object.assign(call, { status: 'running', attempt: 1, startedAt: event.at });
    if (event.type === 'plan-accepted') acceptPlan(run, call, thread, event);
    else run.threads.set(call.id, newThread(call.id, thread));
  }

  const step = 'step' in event && run.steps.find((step) => step.call === call.id && step.id === event.step);
  if (!step || isSettled(step)) return;
  const isPending = step.status === 'pending';
  if (isPending && (event.type === 'step-prepared' || event.type === 'step-started')) {
    if (!step.isPrepared) Object.assign(step, { isPrepared: true, calls: addCalls(run, event.calls, call) });
    if (event.type === 'step-started') Object.assign(step, { status: 'running', startedAt: event.at });
  }
  if (event.type === 'step-screened') step.isScreened = true;
  // A step that never started can be blocked or fail, but cannot have succeeded.
  if (event.type === 'step-ended' && !(isPending && event.status === 'succeeded')) {
    step.isRefusedAhead = isPending && step.writes && callsOf(run, step).some(isSettled);
    settleStep(run, step, event, event.at);
  }
}

function acceptPlan(run: Run, call: Call, thread: Thread, { goal, steps }: EventOf<'plan-accepted'>): void {
  if (costsRound(run, call, thread)) thread.rounds++;
  for (const step of liveSteps(run, thread.plan?.id)) step.abandoned = step.status !== 'succeeded';
  const plan = revisedBy(call, thread)?.id ?? call.id;
  thread.plan = { id: plan, goal };
  thread.repairs = 0;

  for (const step of steps)
    run.steps.push({ ...step, plan, goal, call: call.id, status: 'pending', calls: [] });
}
