import { isSettled } from '../plan/schedule.js';
import { addCalls, newThread } from './apply-thread-event.js';
import type { Call, Run, Thread } from './conversation.js';
import type { EventOf, RunEvent } from './events.js';
import { costsRound, liveSteps, revisedBy } from './queries.js';

/** Applies the events of containers: plans, their steps, and child runs. */
export function applyPlanEvent(run: Run, event: RunEvent): void {
  const call = 'call' in event && run.calls.get(event.call);
  const thread = call && run.threads.get(call.thread);
  if (!call || !thread) return;

  if (call.status === 'pending' && (event.type === 'plan-accepted' || event.type === 'task-started')) {
    Object.assign(call, { status: 'running', attempt: 1, startedAt: event.at });
    if (event.type === 'plan-accepted') acceptPlan(run, call, thread, event);
    else run.threads.set(call.id, newThread(call.id, thread.depth + 1));
  }

  const step = 'step' in event && run.steps.find((step) => step.call === call.id && step.id === event.step);
  if (!step || isSettled(step)) return;
  if (event.type === 'step-started' && step.status === 'pending') {
    Object.assign(step, { status: 'running', startedAt: event.at, calls: addCalls(run, event.calls, call) });
  }
  // A step that never started can be blocked or fail, but cannot have succeeded.
  if (event.type === 'step-ended' && (step.status === 'running' || event.status !== 'succeeded')) {
    Object.assign(step, { status: event.status, error: event.error, endedAt: event.at });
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
