import type { Json } from '../json.js';
import { applyCallEvent, shareLateSuccess } from './apply-call-event.js';
import { applyPlanEvent } from './apply-plan-event.js';
import { applyQuestionEvent, forgetApprovals } from './apply-question-event.js';
import { applySubAgentEvent } from './apply-sub-agent-event.js';
import { addDirectCall, applyThreadEvent, newThread, sendBack } from './apply-thread-event.js';
import { type Conversation, memoryKey, type Run, type Thread } from './conversation.js';
import type { EventOf, RunEvent, SessionEvent } from './events.js';
import { closeOpenWork, interruptWork } from './outcomes.js';
import { activeRun, countShared, hasOpenWork, isBusy, isUnfinished } from './queries.js';
import { busyThreads } from './sub-agents.js';
import { addUsage, noUsage } from './usage.js';

/**
 * Folds events into a conversation, leaving the given one as it was. A run is copied the first time a
 * batch touches it, and the `apply` functions change that copy. An event that is illegal in the state
 * that it meets changes nothing. `observe` sees a run straight after each of its events, and must not change it.
 */
export function reduce(
  before: Conversation,
  events: readonly SessionEvent[],
  observe?: (run: Run, event: RunEvent) => void,
): Conversation {
  if (!events.length) return before;
  const next = { ...before, runs: [...before.runs] };
  let memory: Map<string, Json> | undefined;
  const edit = (index: number): Run | undefined => {
    const run = next.runs[index];
    if (run && run === before.runs[index]) next.runs[index] = copyRun(run);
    return next.runs[index];
  };
  /** Of the runs that the batch names. Others are looked for from the end, where nearly all of them are. */
  const positions = new Map<string | undefined, number>();
  const positionOf = (id: string | undefined): number =>
    positions.get(id) ?? before.runs.findLastIndex((run) => run.id === id);

  const replace = (id: string, run: Run, to: number): void => {
    const position = positionOf(id);
    if (position < 0 || position >= to) return;
    run.replaces = { id, from: next.runs[position]?.replaces?.from ?? position, to };
    for (let index = position; index < to; index++) (edit(index) as Run).isReplaced = true;
  };

  for (const event of events) {
    next.createdAt ||= event.at;
    next.updatedAt = Math.max(next.updatedAt, event.at);
    if (event.type === 'format') continue;
    if (event.type === 'renamed') {
      next.title = event.title;
    } else if (event.type === 'remembered') {
      memory ??= new Map(before.memory);
      next.memory = memory;
      if (event.value === undefined) memory.delete(memoryKey(event.tool, event.key));
      else memory.set(memoryKey(event.tool, event.key), event.value);
    } else if (event.type === 'imported') {
      for (const index of next.runs.keys()) forgetApprovals(edit(index) as Run);
    } else if (event.type === 'damaged') {
      next.damagedRecords++;
      for (const [index, run] of next.runs.entries()) {
        if (hasOpenWork(run)) (edit(index) as Run).damaged = true;
      }
    } else {
      let index = positionOf(event.run);
      if (index < 0) index = next.runs.push(newRun(event)) - 1;
      positions.set(event.run, index);
      const run = edit(index) as Run;
      if (event.type === 'message' && event.replaces) replace(event.replaces, run, index);
      const starts = event.type === 'run-started';
      if ((starts || (event.type === 'run-ended' && run.status !== 'parked')) && next.latest !== run.id) {
        const position = positionOf(next.latest);
        const previous = next.runs[position];
        const isLeftOpen = starts
          ? hasOpenWork(previous) && previous?.status !== 'parked'
          : previous?.status === 'failed';
        if (isLeftOpen) supersede(edit(position) as Run, event.at);
        next.latest = run.id;
      }
      apply(run, event);
      observe?.(run, event);
      if (event.type === 'call-ended' && event.status === 'succeeded' && run.calls.get(event.call)?.late) {
        const waiting = edit(next.runs.indexOf(activeRun({ unfinished: next.runs }) as Run));
        if (waiting) shareLateSuccess(waiting, run.calls.get(event.call), event.at);
      }
    }
  }
  const same = countShared(before.runs, next.runs);
  const changed = new Set(before.runs.slice(same));
  next.unfinished = [
    ...before.unfinished.filter((run) => !changed.has(run)),
    ...next.runs.slice(same).filter(isUnfinished),
  ];
  return next;
}

/** Where the message itself is lost, the rest of its run is still worth showing. */
function newRun(event: RunEvent): Run {
  const message = event.type === 'message' ? event : undefined;
  return {
    id: event.run,
    input: message?.text ?? '',
    attachments: message?.attachments,
    directCall: message?.directCall,
    status: 'queued',
    text: '',
    driver: message?.driver ?? '',
    page: message?.page ?? { path: '', tools: [] },
    damaged: !message,
    createdAt: event.at,
    updatedAt: event.at,
    countedTo: event.at,
    usage: { ...noUsage },
    earlier: { usage: noUsage, calls: 0 },
    trusted: [],
    threads: new Map([[event.run, newThread(event.run)]]),
    calls: new Map(),
    started: [],
    steps: [],
  };
}

function copyRun(run: Run): Run {
  const copyAll = <T>(map: Map<string, T>): Map<string, T> =>
    new Map([...map].map(([id, value]) => [id, { ...value }]));
  return {
    ...run,
    usage: { ...run.usage },
    threads: copyAll(run.threads),
    calls: copyAll(run.calls),
    steps: run.steps.map((step) => ({ ...step })),
  };
}

function apply(run: Run, event: RunEvent): void {
  if (event.type === 'rated') {
    run.rating = event.rating;
    return;
  }
  if (!isUnfinished(run)) {
    if (event.type === 'call-ended') applyCallEvent(run, event);
    if (event.type === 'run-retried' && run.status === 'failed' && !run.damaged) reopen(run);
    if (event.type === 'run-continued' && run.status === 'limited') allowMore(run, event.note);
    return;
  }
  run.updatedAt = event.at;
  countTime(run, event);
  switch (event.type) {
    case 'run-started':
      run.status = 'running';
      addDirectCall(run);
      break;
    case 'run-parked':
      run.status = 'parked';
      break;
    case 'run-claimed':
      interruptWork(run, event.forced);
      run.driver = event.driver;
      run.pause = undefined;
      if (run.navigation?.started) run.navigation = undefined;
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
      run.navigation &&= { ...run.navigation, started: true };
      break;
    case 'navigation-ended':
      run.navigation = undefined;
      break;
    default:
      applyThreadEvent(run, event);
      applyPlanEvent(run, event);
      applyCallEvent(run, event);
      applyQuestionEvent(run, event);
      applySubAgentEvent(run, event);
  }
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
  const { status, reason, error, text = run.text, unsupported, at } = ending;
  Object.assign(run, { status, reason, error, text, unsupported, pause: undefined });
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
    unsupported: undefined,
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
function supersede(previous: Run, at: number): void {
  if (isUnfinished(previous)) end(previous, { status: 'failed', reason: 'damaged_record', at });
  closeOpenWork(previous, at);
}
