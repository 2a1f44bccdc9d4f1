import type { Fault } from '../../base/errors.js';
import { applyPlanEvent } from '../../features/plans/apply-plan-event.js';
import { applySubAgentEvent } from '../../features/sub-agents/apply-sub-agent-event.js';
import { busyThreads } from '../../features/sub-agents/queries.js';
import type { EventOf, RunEvent } from '../../format/events.js';
import { applyCallEvent } from './apply-call-event.js';
import { applyQuestionEvent } from './apply-question-event.js';
import { addExternalCall, applyThreadEvent, sendBack } from './apply-thread-event.js';
import type { Run, Thread } from './conversation.js';
import { closeOpenWork, interruptWork } from './outcomes.js';
import { isBusy, isUnfinished } from './queries.js';
import { applyCancelSent, renewRemoteWork } from './remote-work.js';
import { addUsage, noUsage } from './usage.js';

/** Applies one event to a run: those of its own life here, and the rest by their subject. */
export function applyRunEvent(run: Run, event: RunEvent): void {
  if (event.type === 'rated') run.rating = event.rating;
  if (event.type === 'context-read') run.context = event.context;
  if (event.type === 'cancel-sent') applyCancelSent(run, event);
  if (event.type === 'approval-sent') renewRemoteWork(run, event.id);
  // These say nothing of the run's own work or time.
  if (['rated', 'context-read', 'cancel-sent'].includes(event.type)) return;
  if (!isUnfinished(run)) {
    if (event.type === 'call-ended') applyCallEvent(run, event);
    if (event.type === 'run-ended' && event.status === 'stopped') closeOpenWork(run, event.at);
    if (event.type === 'run-retried' && run.status === 'failed' && !run.damaged) reopen(run);
    if (event.type === 'run-continued' && run.status === 'limited') allowMore(run, event.note);
    return;
  }
  run.updatedAt = event.at;
  countTime(run, event);
  switch (event.type) {
    case 'run-started':
      run.status = 'running';
      addExternalCall(run);
      break;
    case 'run-parked':
      run.status = 'parked';
      break;
    case 'run-yielded':
      run.status = 'queued';
      break;
    case 'run-claimed':
      interruptWork(run, event.forced);
      run.driver = event.driver;
      run.pause = undefined;
      break;
    case 'run-paused':
      interruptWork(run, event.forced);
      run.pause = { id: event.id, reason: event.reason };
      if (run.status === 'parked') run.status = 'queued';
      break;
    case 'run-ended':
      if (run.damaged || (event.driver ?? run.driver) === run.driver) end(run, event);
      break;
    case 'navigation-started':
      setNavigation(run, { by: run.driver, at: event.at });
      break;
    case 'navigation-ended':
      run.navigation = undefined;
      break;
    case 'navigation-failed':
      setNavigation(run, undefined, event.error);
      break;
    default:
      applyThreadEvent(run, event);
      applyPlanEvent(run, event);
      applyCallEvent(run, event);
      applyQuestionEvent(run, event);
      applySubAgentEvent(run, event);
  }
}

/** A call that only opens a page has not succeeded while that page fails to open. A write's own work stands. */
function setNavigation(run: Run, started: NonNullable<Run['navigation']>['started'], error?: Fault): void {
  const call = run.calls.get(run.navigation?.call);
  run.navigation &&= { ...run.navigation, started };
  if (call?.kind === 'tool' && call.effect === 'read')
    Object.assign(run.calls.edit(call), { status: error ? 'failed' : 'succeeded', error });
}

/** Only the driver's own events prove that the page was open since the one before. */
function countTime(run: Run, event: RunEvent): void {
  const busy = isBusy(run);
  const byPerson = event.type === 'answered' || (event.type === 'run-ended' && !event.driver);
  if (busy && byPerson) return;
  if (busy && event.type !== 'run-claimed' && event.type !== 'run-paused') {
    const elapsed = Math.max(0, event.at - run.countedTo);
    run.usage.durationMs += elapsed;
    for (const thread of busyThreads(run)) thread.workedMs += elapsed;
  }
  run.countedTo = event.at;
}

function end(run: Run, ending: Omit<EventOf<'run-ended'>, 'type' | 'run'>): void {
  const { status, reason, error, text = run.text, modelText, unverifiedFigures, at } = ending;
  Object.assign(run, { status, reason, error, text, modelText, unverifiedFigures, pause: undefined });
  // A failed run keeps its open work, for Retry.
  if (status !== 'failed' || run.damaged) closeOpenWork(run, at);
}

function reopen(run: Run): void {
  const own = run.threads.get(run.id) as Thread;
  const last = own.turns.at(-1);
  if (run.reason === 'no_valid_plan' || run.status === 'limited')
    Object.assign(own, { rounds: 0, repairs: 0 });
  // An answer that came just before the failure still stands.
  const text = last && !last.calls.length && !last.problem ? last.text : '';
  Object.assign(run, {
    status: 'running',
    reason: undefined,
    error: undefined,
    unverifiedFigures: undefined,
    modelText: undefined,
    text,
  });
  for (const thread of run.threads.values())
    Object.assign(thread, { failure: undefined, failures: 0, mended: [] });
}

function allowMore(run: Run, note: string): void {
  run.earlier = { usage: addUsage(run.earlier.usage, run.usage), calls: run.calls.size };
  run.usage = { ...noUsage };
  sendBack(run.threads.get(run.id) as Thread, note);
  reopen(run);
}

/** Once another run starts or ends there is no Retry. The one before is unfinished only if its end was lost. */
export function supersede(previous: Run, at: number): void {
  if (isUnfinished(previous)) {
    previous.updatedAt = at;
    end(previous, { status: 'failed', reason: 'damaged_record', at });
  }
  closeOpenWork(previous, at);
}
