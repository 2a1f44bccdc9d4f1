import type { Rating, SessionReport } from '../../api/session-state.js';
import type { Json } from '../../base/json.js';
import { isTurningPoint, undoCalls, undoneWrites } from '../../features/undo/undo-calls.js';
import type { RunEvent, SessionEvent } from '../../format/events.js';
import { forgetApprovals } from './apply-call-event.js';
import { applyRunEvent, supersede } from './apply-run-event.js';
import { newThread } from './apply-thread-event.js';
import type { Call } from './call.js';
import { Calls } from './call.js';
import { type Conversation, memoryKey, none, noUsage, type Run, type Thread } from './conversation.js';
import { settleContainers, shareSuccess } from './outcomes.js';
import { callsAskedAbout, callsOf, hasOpenWork, isUnfinished, runIdOf, unknownOutcomeOf } from './queries.js';
import { removeRemoteWork, renewRemoteWork, upgradeRemoteWork } from './remote-work.js';

/**
 * Folds events into a conversation, leaving the given one as it was. An event that is illegal in the state
 * that it meets changes nothing. `observe` sees a run straight after each of its events, and must not change it.
 */
export function reduce(
  before: Conversation,
  events: readonly SessionEvent[],
  observe?: (run: Run, event: RunEvent) => void,
): Conversation {
  if (!events.length) return before;
  const fold = new Fold(before);
  const { next } = fold;
  for (const event of events) {
    const { at } = event;
    next.length++;
    next.createdAt ||= at;
    if (at > next.updatedAt) next.updatedAt = at;
    if ('run' in event) {
      const run = fold.applyToRun(event);
      observe?.(run, event);
    } else fold.applyToSession(event);
  }
  next.unfinished = next.runs.filter(isUnfinished);
  return next;
}

/** The next version of a conversation, while it is being made. It also does whatever spans several runs. */
class Fold {
  readonly next: Conversation;
  #memory?: Map<string, Json>;
  #reports?: SessionReport[];
  /** Of the runs that these events have named. */
  readonly #positions = new Map<string | undefined, number>();

  constructor(private readonly before: Conversation) {
    this.next = { ...before, runs: [...before.runs] };
  }

  applyToSession(event: Exclude<SessionEvent, RunEvent>): void {
    const { next } = this;
    if (event.type === 'format') {
      if (next.format === 1 && event.version > 1)
        this.#editAll((run) => run.remoteWork.length > 0 || hasOpenWork(run)).forEach(upgradeRemoteWork);
      next.format = event.version;
    } else if (event.type === 'renamed') {
      next.title = event.title;
    } else if (event.type === 'reported') {
      const { comment, at } = event;
      const runId = next.runs.at(-1)?.id;
      this.#reports ??= [...next.reports];
      next.reports = this.#reports;
      this.#reports.push({ createdAt: at, ...(runId && { runId }), ...(comment && { comment }) });
    } else if (event.type === 'remembered') {
      this.#memory ??= new Map(next.memory);
      next.memory = this.#memory;
      if (event.value === undefined) this.#memory.delete(memoryKey(event.tool, event.key));
      else this.#memory.set(memoryKey(event.tool, event.key), event.value);
      const position = event.call ? this.#positionOf(runIdOf(event.call)) : -1;
      if (event.call && position >= 0) renewRemoteWork(this.#edit(position), event.call);
    } else if (event.type === 'imported') {
      this.#editAll(() => true).forEach(forgetApprovals);
    } else {
      next.damagedRecords++;
      for (const run of this.#editAll(hasOpenWork)) run.damaged = true;
    }
  }

  applyToRun(event: RunEvent): Run {
    const { type } = event;
    let position = this.#positionOf(event.run);
    if (position < 0) {
      position = this.next.runs.push(newRun(event, this.next)) - 1;
      this.#positions.set(event.run, position);
    }
    const run = this.#edit(position);
    if (type === 'message' && event.replaces) this.#replace(event.replaces, run, position);
    if (type === 'message' && event.undo) {
      const target = this.next.runs[this.#positionOf(event.undo.run)];
      run.undo = { run: event.undo.run, calls: target ? undoCalls(run.id, target, event.undo) : [] };
    }
    if (type === 'run-started' || (type === 'run-ended' && run.status !== 'parked'))
      this.#makeLatest(run, event);
    if (type === 'rated') this.#countRating(run.rating, event.rating);
    const named = callsNamedBy(run, event)?.map(({ id, status }) => ({ id, status }));
    applyRunEvent(run, event);
    named?.forEach(({ id, status: statusBefore }) => {
      const call = run.calls.get(id) as Call;
      if (statusBefore === 'unknown') settleContainers(run, call);
      if (call.status !== statusBefore) this.#shareOutcome(call, event);
    });
    if (run.undo && isTurningPoint(run, event)) this.#markUndone(run.undo.run);
    return run;
  }

  #countRating(before?: Rating, after?: Rating): void {
    const ratings = { ...this.next.ratings };
    if (before) ratings[before]--;
    if (after) ratings[after]++;
    this.next.ratings = ratings;
  }

  /** Marks each call that stands for an undone write of this run, here or in another run under the same key. */
  #markUndone(id: string): void {
    const { runs } = this.next;
    const target = runs[this.#positionOf(id)];
    const states = target && undoneWrites(runs, target);
    const isOutdated = ({ key, undone }: Call): boolean => !!states?.has(key) && states.get(key) !== undone;
    for (const { calls } of this.#editAll((run) => run.calls.all().some(isOutdated)))
      for (const call of calls.all().filter(isOutdated)) calls.edit(call).undone = states?.get(call.key);
  }

  /** Nearly every event is for the last run. */
  #positionOf(id: string | undefined): number {
    const { runs } = this.next;
    if (runs[runs.length - 1]?.id === id) return runs.length - 1;
    return this.#positions.get(id) ?? this.before.runs.findLastIndex((run) => run.id === id);
  }

  /** This version's own copy of a run, which is made the first time that an event touches it. */
  #edit(position: number): Run {
    const { runs, length } = this.next;
    let run = runs[position] as Run;
    if (run === this.before.runs[position]) runs[position] = run = copyRun(run);
    run.updatedIn = length;
    return run;
  }

  #editAll(test: (run: Run) => boolean): Run[] {
    return this.next.runs.flatMap((run, position) => (test(run) ? this.#edit(position) : []));
  }

  /** `run`, at position `to`, takes the place of the run `id` and of all between them. */
  #replace(id: string, run: Run, to: number): void {
    const first = this.#positionOf(id);
    if (first < 0 || first >= to) return;
    run.replaces = { id, from: this.next.runs[first]?.replaces?.from ?? first, to };
    for (let position = first; position < to; position++) this.#edit(position).isReplaced = true;
  }

  /** Only the run that last started or ended can be retried, so the one before it gives up its open work. */
  #makeLatest(run: Run, { type, at }: RunEvent): void {
    const { next } = this;
    if (next.latest === run.id) return;
    const position = this.#positionOf(next.latest);
    const status = next.runs[position]?.status;
    // Format 1 also ended a run that was back in the queue, and its visitor has been told so.
    const isCutOff = status === 'running' || (status === 'queued' && next.format < 2);
    if (status === 'failed' || (type === 'run-started' && isCutOff)) supersede(this.#edit(position), at);
    next.latest = run.id;
  }

  /** One write may have calls in several runs, all under the key of its first. What one learns holds for the rest. */
  #shareOutcome(call: Call, { type, at }: RunEvent): void {
    const { runs } = this.next;
    const from = this.#positionOf(runIdOf(call.key));
    const first = runs[from]?.calls.get(call.key);
    // The new attempt takes over whatever the first began.
    if (first && type === 'call-started' && first !== call) removeRemoteWork(this.#edit(from), first.id);
    if (call.status !== 'succeeded' || call.kind !== 'tool' || !(call.late || unknownOutcomeOf(first)))
      return;
    const sharesKey = (other: Call): boolean => other.key === call.key && other.status !== 'succeeded';
    for (let position = from; position < runs.length; position++) {
      if (runs[position]?.calls.all().some(sharesKey)) shareSuccess(this.#edit(position), call, at);
    }
  }
}

/** The calls that an event may start or settle by name. */
function callsNamedBy(run: Run, event: RunEvent): Call[] | undefined {
  const { type } = event;
  if (type === 'call-started' || type === 'call-ended' || type === 'call-closed')
    return callsOf(run, { calls: [event.call] });
  if (type !== 'answered' || event.choice !== 'happened') return undefined;
  const question = run.asked.find(({ id }) => id === event.id);
  return question && callsAskedAbout(run, question);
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
    goesFirst: message?.goesFirst,
    attachments: message?.attachments,
    externalCall: message?.externalCall,
    savedTask: message?.savedTask,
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
    trusted: none,
    remoteWork: none,
    threads: new Map<string, Thread>().set(event.run, newThread(event.run)),
    calls: new Calls(),
    plans: none,
    reviews: none,
    altered: none,
    cited: none,
    begun: none,
    asked: none,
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
