import type { Json } from '../json.js';
import { shareLateSuccess } from './apply-call-event.js';
import { forgetApprovals } from './apply-question-event.js';
import { applyRunEvent, supersede } from './apply-run-event.js';
import { newThread } from './apply-thread-event.js';
import { Calls } from './calls.js';
import { type Conversation, memoryKey, type Run } from './conversation.js';
import type { RunEvent, SessionEvent } from './events.js';
import { activeRun, countShared, hasOpenWork, isUnfinished } from './queries.js';
import { noUsage } from './usage.js';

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
    if (event.type === 'format') {
      next.format = event.version;
    } else if (event.type === 'renamed') {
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
      applyRunEvent(run, event);
      observe?.(run, event);
      const ended = event.type === 'call-ended' && event.status === 'succeeded' && run.calls.get(event.call);
      if (ended && ended.kind === 'tool' && ended.late) {
        const waiting = edit(next.runs.indexOf(activeRun({ unfinished: next.runs }) as Run));
        if (waiting) shareLateSuccess(waiting, ended, event.at);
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
    externalCall: message?.externalCall,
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
    calls: new Calls(),
    plans: [],
    sideTasks: [],
    cited: [],
    begun: [],
    asked: [],
    tally: new Map(),
  };
}

function copyRun(run: Run): Run {
  return {
    ...run,
    usage: { ...run.usage },
    threads: new Map([...run.threads].map(([id, thread]) => [id, { ...thread }])),
    calls: run.calls.fork(),
    tally: new Map(run.tally),
  };
}
