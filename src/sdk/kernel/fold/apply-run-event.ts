import type { Fault } from '../../base/errors.js';
import { alterationEvents } from '../../features/corrections/apply-alterations.js';
import { callKinds } from '../../features/index.js';
import { busyThreads } from '../../features/sub-agents/queries.js';
import type { EventOf, RunEvent } from '../../format/events.js';
import type { EventHandlers } from '../call-kind.js';
import { callEvents } from './apply-call-event.js';
import { addOwnCalls, sendBack, threadEvents } from './apply-thread-event.js';
import type { Run, Thread } from './conversation.js';
import { addUsage, noUsage } from './conversation.js';
import { closeOpenWork, interruptWork } from './outcomes.js';
import { isBusy, isUnfinished } from './queries.js';
import { applyCancelSent, renewRemoteWork } from './remote-work.js';

/** The events of a run's own life. */
const runEvents: EventHandlers = {
  'run-started'(run) {
    run.status = 'running';
    addOwnCalls(run);
  },
  'run-parked'(run) {
    run.status = 'parked';
  },
  'run-yielded'(run) {
    run.status = 'queued';
  },
  'run-claimed'(run, { driver, forced }) {
    interruptWork(run, forced);
    run.driver = driver;
    run.pause = undefined;
  },
  'run-paused'(run, { id, reason, forced }) {
    interruptWork(run, forced);
    run.pause = { id, reason };
    if (run.status === 'parked') run.status = 'queued';
  },
  'run-ended'(run, event) {
    if (run.damaged || (event.driver ?? run.driver) === run.driver) end(run, event);
  },
  'navigation-started': (run, { at }) => setNavigation(run, { by: run.driver, at }),
  'navigation-failed': (run, { error }) => setNavigation(run, undefined, error),
  'navigation-ended'(run) {
    run.navigation = undefined;
  },
};

/** By type of event, its handlers in order: the features' first, and then the kernel's. */
const handlers: Record<string, ((run: Run, event: never) => void)[]> = {};
const ofFeatures = Object.values(callKinds).map(({ apply = {} }) => apply);
for (const group of [...ofFeatures, alterationEvents, runEvents, threadEvents, callEvents]) {
  for (const [type, handler] of Object.entries(group)) handlers[type] = [...(handlers[type] ?? []), handler];
}

/** Applies one event to the fold's own copy of a run. */
export function applyRunEvent(run: Run, event: RunEvent): void {
  const { type } = event;
  if (type === 'approval-sent') renewRemoteWork(run, event.id);
  // The first three may come at any time, and say nothing of the run's own work or working time.
  if (type === 'rated') Object.assign(run, { rating: event.rating, ratingComment: event.comment });
  else if (type === 'context-read') run.context = event.context;
  else if (type === 'cancel-sent') applyCancelSent(run, event);
  else if (isUnfinished(run)) {
    run.updatedAt = event.at;
    countTime(run, event);
    for (const handler of handlers[type] ?? []) handler(run, event as never);
  }
  // An ended run still takes a late outcome, Stop, Retry and Continue.
  else if (type === 'call-ended') callEvents[type]?.(run, event);
  else if (type === 'run-ended' && event.status === 'stopped') closeOpenWork(run, event.at);
  else if (type === 'run-retried' && run.status === 'failed' && !run.damaged) reopen(run);
  else if (type === 'run-continued' && run.status === 'limited') renewLimits(run, event.note);
}

/** A call that only opens a page has not succeeded while that page fails to open. A write's own work stands. */
function setNavigation(run: Run, started: NonNullable<Run['navigation']>['started'], error?: Fault): void {
  const call = run.calls.get(run.navigation?.call);
  run.navigation &&= { ...run.navigation, started };
  if (call?.kind === 'tool' && call.effect === 'read')
    Object.assign(run.calls.edit(call), { status: error ? 'failed' : 'succeeded', error });
}

/** Adds the time since the last event to the run's working time. Only the driver's events prove that the page was open. */
function countTime(run: Run, event: RunEvent): void {
  const { type, at } = event;
  if (isBusy(run)) {
    const isByPerson = type === 'answered' || (type === 'run-ended' && !event.driver);
    if (isByPerson) return;
    const elapsed = /^run-(claimed|paused|reconnected)$/.test(type) ? 0 : Math.max(0, at - run.countedTo);
    run.usage.durationMs += elapsed;
    if (run.threads.size > 1) for (const thread of busyThreads(run)) thread.workedMs += elapsed;
  }
  run.countedTo = at;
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
  run.text = last && !last.calls.length && !last.problem ? last.text : '';
  run.status = 'running';
  run.reason = run.error = run.unverifiedFigures = run.modelText = undefined;
  for (const thread of run.threads.values())
    Object.assign(thread, { failure: undefined, failures: 0, repairCodes: [] });
}

function renewLimits(run: Run, note: string): void {
  run.earlier = { usage: addUsage(run.earlier.usage, run.usage), calls: run.calls.size };
  run.usage = { ...noUsage };
  sendBack(run.threads.get(run.id) as Thread, note);
  reopen(run);
}

/** Closes the previous run's open work when another run starts or ends, since it can no longer be retried. */
export function supersede(previous: Run, at: number): void {
  // It is unfinished only if the record of its end was lost.
  if (isUnfinished(previous)) {
    previous.updatedAt = at;
    end(previous, { status: 'failed', reason: 'damaged_record', at });
  }
  closeOpenWork(previous, at);
}
