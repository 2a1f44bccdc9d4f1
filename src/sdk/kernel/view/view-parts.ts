import type { CallState, RunPart } from '../../api/session-state.js';
import { kindOf } from '../../features/index.js';
import type { Viewer } from '../call-kind.js';
import { isSettled } from '../decide/schedule.js';
import type { Call } from '../fold/call.js';
import type { Run, Thread } from '../fold/conversation.js';
import { callsOf, isUnfinished, reviewCalls, withInnerCalls } from '../fold/queries.js';
import { ownCopy } from './own-copy.js';
import { summaryOf } from './receipt.js';
import { workStatus } from './view-work.js';

const viewer: Viewer = { viewCall, partOf };

/** What a thread did on the way to its answer, in order. */
export function partsOf(run: Run, thread: Thread | undefined): RunPart[] {
  const parts: RunPart[] = [];
  thread?.turns.forEach((turn, index) => {
    const { text, reasoning, calls, isCut } = turn;
    if (reasoning) parts.push({ kind: 'reasoning', text: reasoning });
    // A reply with no calls is the answer, which is shown as the run's text or the step's result, unless it was sent back.
    const isRemark = calls.length || turn.reported || (isCut && turn.problem && !thread.depth);
    if (isRemark && text.trim()) parts.push({ kind: 'text', text, ...(isCut && !calls.length && { isCut }) });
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
  if (call.kind === 'workflow' || run.threads.has(call.id)) return makeView(run, call);
  const phase = isSettled(call) || !isUnfinished(run) ? 'over' : run.pause ? 'paused' : 'going';
  const known = leafViews.get(call);
  if (known?.phase === phase) return known.view;
  const view = makeView(run, call);
  leafViews.set(call, { view, phase });
  return view;
}

function makeView(run: Run, call: Call): CallState {
  const { id, title, args, result, error, warning, cautions = [], startedAt, endedAt } = call;
  const child = run.threads.get(id);
  const view: CallState = {
    id,
    title,
    ...(call.writes && call.kind !== 'task' && { summary: summaryOf(call) }),
    args: ownCopy(args),
    // It may be megabytes, and is seldom read.
    get result() {
      return ownCopy(result);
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
