import type { RunResult, RunState } from '../../api/session-state.js';
import { isSettled } from '../decide/schedule.js';
import type { ToolCall } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { askingThreads, countShared, isUnfinished, openQuestions, reviewCalls } from '../fold/queries.js';
import { keptRuns, replacedWrites, runsReplacedBy } from '../fold/replaced-runs.js';
import { addUsage } from '../fold/usage.js';
import { ownCopy } from './own-copy.js';
import { receiptOf } from './receipt.js';
import { partsOf, viewCall } from './view-parts.js';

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
  let parts: RunState['parts'] | undefined;
  const view: RunState = {
    ...resultOf(run),
    status: statusOf(run),
    ...(isUnfinished(run) && !reviewCalls(run).every(isSettled) && { checking: true }),
    input: run.input,
    ...(run.modelText && { modelText: run.modelText }),
    ...(run.externalCall && { externalCall: { tool: run.externalCall.tool, title: run.externalCall.title } }),
    ...(run.attachments && { attachments: ownCopy(run.attachments) }),
    ...(run.shortenedFiles && { shortenedFiles: [...run.shortenedFiles] }),
    ...(isUnfinished(run) && askingThreads(run).length > 0 && { awaitsModel: true }),
    ...(run.rating && { rating: run.rating }),
    ...sourcesOf(run),
    createdAt: run.createdAt,
    updatedAt: run.updatedAt,
    ...retryOf(run),
    // A run of many calls has a version for each, and few are ever drawn.
    get parts() {
      parts ??= partsOf(run, run.threads.get(run.id));
      return parts;
    },
  };
  views.set(run, view);
  return view;
}

function statusOf(run: Run): RunState['status'] {
  const { status, pause } = run;
  return status === 'parked' || (isUnfinished(run) && (pause || openQuestions(run).length))
    ? 'waiting'
    : status;
}

/** For a run that has ended. */
export function resultOf(run: Run): RunResult {
  const { id, status, text, reason, error, usage, earlier, unverifiedFigures } = run;
  const receipt = (!isUnfinished(run) || run.pause) && receiptOf(run);
  const { cost, ...counts } = addUsage(earlier.usage, usage);
  return {
    id,
    status: status as RunResult['status'],
    text,
    ...(reason && { reason }),
    ...(error && { error: ownCopy(error) }),
    ...(unverifiedFigures && { unverifiedFigures: ownCopy(unverifiedFigures) }),
    ...(receipt && { receipt }),
    usage: { ...counts, ...(cost && { cost: { ...cost } }) },
  };
}

export function titleOf({ title, runs }: Conversation): string {
  const first = runs.find(({ isReplaced, externalCall }) => !isReplaced && !externalCall);
  const words = first?.input.trim() || first?.attachments?.[0]?.name || runs[0]?.externalCall?.title || '';
  return title ?? [...words.slice(0, 400).replace(/\s+/g, ' ')].slice(0, 60).join('');
}

function sourcesOf({ calls, cited: ids }: Run): Pick<RunState, 'sources'> {
  const cited = ids
    .toSorted((a, b) => calls.positionOf(a) - calls.positionOf(b))
    .flatMap((id) => ownCopy((calls.get(id) as ToolCall).sources) ?? []);
  const distinct = new Map(cited.map((source) => [JSON.stringify([source.title, source.url]), source]));
  return cited.length ? { sources: [...distinct.values()] } : {};
}

function retryOf(run: Run): Pick<RunState, 'retry'> {
  const thread = [...run.threads.values()].find(({ failure }) => failure?.retry);
  if (!thread?.failure || !isUnfinished(run)) return {};
  const { error, retry } = thread.failure;
  return {
    retry: {
      attempt: thread.failures,
      error: ownCopy(error),
      ...(typeof retry === 'number' && { at: retry }),
    },
  };
}
