import type { TaskInput } from '../../api/saved-task.js';
import type { CallState, RunPart, RunResult, RunState } from '../../api/session-state.js';
import { kindOf } from '../../features/index.js';
import type { Viewer } from '../call-kind.js';
import { isSettled } from '../decide/schedule.js';
import type { Call, ToolCall } from '../fold/call.js';
import { addUsage, type Conversation, type Run, type Thread } from '../fold/conversation.js';
import {
  askingThreads,
  callsOf,
  countShared,
  isUnfinished,
  openQuestions,
  reviewCalls,
  withInnerCalls,
} from '../fold/queries.js';
import { keptRuns, replacedWrites, runsReplacedBy } from '../fold/replaced-runs.js';
import { ownCopy } from './own-copy.js';
import { receiptOf, summaryOf } from './receipt.js';
import { workStatus } from './view-work.js';

const viewer: Viewer = { viewCall, partOf };
const views = new WeakMap<Run, RunState>();
const replacements = new WeakMap<Run, { replaced: Run[]; view: RunState }>();

/** The public state of each run that is still in the conversation. `known` is what this gave for the earlier version `before`. */
export function viewRuns(
  conversation: Conversation,
  before: Conversation,
  known: readonly RunState[],
): RunState[] {
  const same = countShared(before.runs, conversation.runs);
  const outdated = keptRuns({ runs: before.runs.slice(same) }).length;
  const fresh = keptRuns({ runs: conversation.runs.slice(same) }).map((run) => {
    if (!run.replaces) return viewRun(run);
    // A replaced run still changes when the outcome of one of its writes comes late.
    const replaced = runsReplacedBy(conversation, run);
    const known = replacements.get(run);
    if (known?.replaced.every((other, index) => other === replaced[index])) return known.view;
    const earlierWrites = replacedWrites(conversation, run).map((write) => viewCall(write.run, write.call));
    const view = { ...viewRun(run), replaces: run.replaces.id, earlierWrites };
    replacements.set(run, { replaced, view });
    return view;
  });
  return known.slice(0, known.length - outdated).concat(fresh);
}

/** It is made once for each version of the run. */
function viewRun(run: Run): RunState {
  const known = views.get(run);
  if (known) return known;
  // A reload makes this for every run, and assignments are several times faster than conditional spreads.
  const view = resultOf(run) as RunState;
  const { modelText, externalCall, attachments, shortenedFiles, rating, ratingComment } = run;
  view.input = run.input;
  view.createdAt = run.createdAt;
  view.updatedAt = run.updatedAt;
  if (modelText) view.modelText = modelText;
  if (run.savedTask)
    view.task = ownCopy({ id: run.savedTask.id, inputs: run.savedTask.inputs as TaskInput[] });
  else if (externalCall) view.externalCall = { tool: externalCall.tool, title: externalCall.title };
  if (run.undo) view.undoes = run.undo.run;
  if (attachments) view.attachments = ownCopy(attachments);
  if (shortenedFiles) view.shortenedFiles = [...shortenedFiles];
  if (rating) view.rating = rating;
  if (ratingComment) view.ratingComment = ratingComment;
  if (run.cited.length) addSources(view, run);
  if (isUnfinished(run)) addProgress(view, run);
  // A run of many calls has a version for each, and few are ever drawn. So its parts are made on first reading.
  let parts: RunState['parts'] | undefined;
  const get = (): RunState['parts'] => (parts ??= partsOf(run, run.threads.get(run.id)));
  if (run.calls.size) Object.defineProperty(view, 'parts', { get, enumerable: true, configurable: true });
  else view.parts = get();
  views.set(run, view);
  return view;
}

function addSources(view: RunState, { calls, cited: ids }: Run): void {
  const cited = ids
    .toSorted((a, b) => calls.positionOf(a) - calls.positionOf(b))
    .flatMap((id) => ownCopy((calls.get(id) as ToolCall).sources) ?? []);
  const distinct = new Map(cited.map((source) => [JSON.stringify([source.title, source.url]), source]));
  if (cited.length) view.sources = [...distinct.values()];
}

/** The status that the public state gives a run. */
export function statusOf(run: Run): RunState['status'] {
  const { status } = run;
  return status === 'parked' || (isUnfinished(run) && (run.pause || openQuestions(run).length))
    ? 'waiting'
    : status;
}

/** What an unfinished run is waiting for. */
function addProgress(view: RunState, run: Run): void {
  view.status = statusOf(run);
  if (!reviewCalls(run).every(isSettled)) view.checking = true;
  if (askingThreads(run).length) view.awaitsModel = true;
  const thread = [...run.threads.values()].find(({ failure }) => failure?.retry);
  if (!thread?.failure) return;
  const { error, retry } = thread.failure;
  view.retry = {
    attempt: thread.failures,
    error: ownCopy(error),
    ...(typeof retry === 'number' && { at: retry }),
  };
}

/** For a run that has ended. */
export function resultOf(run: Run): RunResult {
  const { id, status, text, reason, error, unverifiedFigures } = run;
  const usage = addUsage(run.earlier.usage, run.usage);
  const result: RunResult = { id, status: status as RunResult['status'], text, usage };
  const receipt = run.calls.size > 0 && (!isUnfinished(run) || run.pause) && receiptOf(run);
  if (reason) result.reason = reason;
  if (error) result.error = ownCopy(error);
  if (unverifiedFigures) result.unverifiedFigures = ownCopy(unverifiedFigures);
  if (receipt) result.receipt = receipt;
  return result;
}

export function titleOf({ title, runs }: Conversation): string {
  const first = runs.find(
    ({ isReplaced, externalCall, savedTask }) => !isReplaced && (savedTask || !externalCall),
  );
  const words = first?.input.trim() || first?.attachments?.[0]?.name || runs[0]?.externalCall?.title || '';
  return title ?? [...words.slice(0, 400).replace(/\s+/g, ' ')].slice(0, 60).join('');
}

/** What a thread did on the way to its answer, in order. */
function partsOf(run: Run, thread: Thread | undefined): RunPart[] {
  const parts: RunPart[] = [];
  thread?.turns.forEach((turn, index) => {
    const { text, reasoning, calls, isCut } = turn;
    if (reasoning) parts.push({ kind: 'reasoning', text: reasoning });
    // A reply with no calls is the answer, which is shown as the run's text or the step's result, unless it was sent back.
    const isRemark = calls.length || turn.reported || (isCut && turn.problem && !thread.depth);
    if (isRemark && text.trim())
      parts.push({ kind: 'text', text, ...(isCut && !calls.length && { cut: true }) });
    if (!run.calls.size) return;
    const reviews = reviewCalls(run).filter(({ reply }) => reply === `${thread.id}:${index + 1}`);
    parts.push(...[...callsOf(run, turn), ...reviews].flatMap((call) => partOf(run, call) ?? []));
  });
  return parts;
}

function partOf(run: Run, call: Call): RunPart | undefined {
  const { part } = kindOf(call);
  return part ? part(run, call, viewer) : { kind: 'call', call: viewCall(run, call) };
}

/** An open call's status also depends on whether its run is over, paused or going, which `phase` records. */
const leafViews = new WeakMap<Call, { view: CallState; phase: string }>();

/** A call with nothing inside it keeps its view for as long as it does not change. */
export function viewCall(run: Run, call: Call): CallState {
  if (call.kind === 'workflow' || run.threads.has(call.id)) return makeCallView(run, call);
  const phase = isSettled(call) || !isUnfinished(run) ? 'over' : run.pause ? 'paused' : 'going';
  const known = leafViews.get(call);
  if (known?.phase === phase) return known.view;
  const view = makeCallView(run, call);
  leafViews.set(call, { view, phase });
  return view;
}

function makeCallView(run: Run, call: Call): CallState {
  const {
    id,
    title,
    args,
    result,
    wholeResult = result,
    error,
    warning,
    cautions = [],
    startedAt,
    endedAt,
  } = call;
  const child = run.threads.get(id);
  const view: CallState = {
    id,
    title,
    ...(call.writes && call.kind !== 'task' && { summary: summaryOf(call) }),
    args: ownCopy(args),
    // It may be megabytes, and is seldom read.
    get result() {
      return ownCopy(wholeResult);
    },
    error: ownCopy(error),
    warning: ownCopy(warning),
    cautions: [...cautions],
    tool: call.tool,
    status: workStatus(run, call, () => withInnerCalls(run, call)),
    attempts: call.attempt,
    parts: child && partsOf(run, child),
    startedAt,
    durationMs: startedAt && endedAt && endedAt - startedAt,
  };
  return Object.assign(view, kindOf(call).view?.(run, call, viewer));
}
