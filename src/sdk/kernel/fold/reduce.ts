import type { Json } from '../../base/json.js';
import type { RunEvent, SessionEvent } from '../../format/events.js';
import { forgetApprovals } from './apply-question-event.js';
import { applyRunEvent, supersede } from './apply-run-event.js';
import { newThread } from './apply-thread-event.js';
import type { Call } from './call.js';
import { Calls } from './calls.js';
import { type Conversation, memoryKey, type Run } from './conversation.js';
import { settleContainers, shareSuccess } from './outcomes.js';
import {
  callsAskedAbout,
  countShared,
  hasOpenWork,
  isUnfinished,
  runIdOf,
  unknownOutcomeOf,
} from './queries.js';
import { removeRemoteWork, renewRemoteWork, upgradeRemoteWork } from './remote-work.js';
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
    if (!run) return undefined;
    const own = run === before.runs[index] ? copyRun(run) : run;
    own.updatedIn = next.length;
    next.runs[index] = own;
    return own;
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

  /** One write may have calls in several runs, all under the key of its first. What one learns holds for the rest. */
  const shareOutcome = (call: Call, { type, at }: RunEvent): void => {
    const position = positionOf(runIdOf(call.key));
    const first = next.runs[position]?.calls.get(call.key);
    // The new attempt takes over whatever the first began.
    if (first && type === 'call-started' && first !== call) removeRemoteWork(edit(position) as Run, first.id);
    if (call.status !== 'succeeded' || call.kind !== 'tool' || !(call.late || unknownOutcomeOf(first)))
      return;
    for (let index = position; index < next.runs.length; index++) {
      const sharesKey = (other: Call): boolean => other.key === call.key && other.status !== 'succeeded';
      if (next.runs[index]?.calls.all().some(sharesKey)) shareSuccess(edit(index) as Run, call, at);
    }
  };

  for (const event of events) {
    next.length++;
    next.createdAt ||= event.at;
    next.updatedAt = Math.max(next.updatedAt, event.at);
    if (event.type === 'format') {
      for (const [index, run] of next.format === 1 && event.version > 1 ? next.runs.entries() : []) {
        if (run.remoteWork.length || hasOpenWork(run)) upgradeRemoteWork(edit(index) as Run);
      }
      next.format = event.version;
    } else if (event.type === 'renamed') {
      next.title = event.title;
    } else if (event.type === 'remembered') {
      memory ??= new Map(before.memory);
      next.memory = memory;
      if (event.value === undefined) memory.delete(memoryKey(event.tool, event.key));
      else memory.set(memoryKey(event.tool, event.key), event.value);
      const position = event.call ? positionOf(runIdOf(event.call)) : -1;
      if (event.call && position >= 0) renewRemoteWork(edit(position) as Run, event.call);
    } else if (event.type === 'imported') {
      for (const index of next.runs.keys()) forgetApprovals(edit(index) as Run);
    } else if (event.type === 'damaged') {
      next.damagedRecords++;
      for (const [index, run] of next.runs.entries()) {
        if (hasOpenWork(run)) (edit(index) as Run).damaged = true;
      }
    } else {
      let index = positionOf(event.run);
      if (index < 0) index = next.runs.push(newRun(event, next)) - 1;
      positions.set(event.run, index);
      const run = edit(index) as Run;
      if (event.type === 'message' && event.replaces) replace(event.replaces, run, index);
      const starts = event.type === 'run-started';
      if ((starts || (event.type === 'run-ended' && run.status !== 'parked')) && next.latest !== run.id) {
        const position = positionOf(next.latest);
        const previous = next.runs[position];
        // Format 1 also ended a run that was back in the queue, and its visitor has been told so.
        const isCutOff = previous?.status === 'running' || (previous?.status === 'queued' && next.format < 2);
        const isLeftOpen = previous?.status === 'failed' || (starts && isCutOff);
        if (isLeftOpen) supersede(edit(position) as Run, event.at);
        next.latest = run.id;
      }
      const touched = callsTouched(run, event);
      applyRunEvent(run, event);
      for (const { id, status } of touched) {
        const call = run.calls.get(id) as Call;
        if (status === 'unknown') settleContainers(run, call);
        if (call.status !== status) shareOutcome(call, event);
      }
      observe?.(run, event);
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

/** The calls that an event may start or settle by name, as they are before it. */
function callsTouched(run: Run, event: RunEvent): Pick<Call, 'id' | 'status'>[] {
  const question =
    event.type === 'answered' && event.choice === 'happened' && run.asked.find(({ id }) => id === event.id);
  const named =
    /^call-(started|ended|closed)$/.test(event.type) && 'call' in event && run.calls.get(event.call);
  return (question ? callsAskedAbout(run, question) : named ? [named] : []).map(({ id, status }) => ({
    id,
    status,
  }));
}

/** Where the message itself is lost, the rest of its run is still worth showing. */
function newRun(event: RunEvent, { runs, length }: Conversation): Run {
  const message = event.type === 'message' ? event : undefined;
  return {
    id: event.run,
    number: runs.length + 1,
    createdIn: length,
    updatedIn: length,
    input: message?.text ?? '',
    context: message?.context,
    repeatsWrites: message?.repeatsWrites,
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
    remoteWork: [],
    threads: new Map([[event.run, newThread(event.run)]]),
    calls: new Calls(),
    plans: [],
    reviews: [],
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
