import type { CallState, RunPart } from '../../api/session-state.js';
import { isObject } from '../../base/json.js';
import { viewPlan } from '../../features/plans/view-plan.js';
import { callsInside } from '../../features/sub-agents/queries.js';
import { isSettled } from '../decide/schedule.js';
import type { Call } from '../fold/call.js';
import type { Run, Thread } from '../fold/conversation.js';
import {
  callsOf,
  critiqueOf,
  fixedTaskOf,
  isUnfinished,
  sideTasks,
  stepsOfWorkflow,
} from '../fold/queries.js';
import { ownCopy } from './own-copy.js';
import { summaryOf } from './receipt.js';
import { runningTime, workStatus } from './view-work.js';

/** What a thread did on the way to its answer, in order. */
export function partsOf(run: Run, thread: Thread | undefined): RunPart[] {
  const parts: RunPart[] = [];
  for (const [index, turn] of thread?.turns.entries() ?? []) {
    if (turn.reasoning) parts.push({ kind: 'reasoning', text: turn.reasoning });
    // A reply with no calls is the answer, which is shown as the run's text or the step's result.
    if (
      turn.text.trim() &&
      (turn.calls.length || turn.reported || (turn.isCut && turn.problem && !thread?.depth))
    )
      parts.push({ kind: 'text', text: turn.text, ...(turn.isCut && !turn.calls.length && { isCut: true }) });
    const judges = sideTasks(run).filter(({ reply }) => reply === `${thread?.id}:${index + 1}`);
    parts.push(...[...callsOf(run, turn), ...judges].flatMap((call) => partOf(run, call) ?? []));
  }
  return parts;
}

function partOf(run: Run, call: Call): RunPart | undefined {
  const { id, kind, args, result } = call;
  const critique = critiqueOf(call);
  if (critique) return { kind: 'critique', ...critique };
  if (call.kind === 'plan')
    return call.accepted?.id === id ? { kind: 'plan', plan: viewPlan(run, id, viewCall) } : undefined;
  if (kind === 'question') {
    const question = isObject(args) && args.question;
    return typeof question === 'string'
      ? { kind, question, ...(typeof result === 'string' && { answer: result }) }
      : undefined;
  }
  return kind === 'read' || kind === 'control' || (fixedTaskOf(call) && !call.parent)
    ? undefined
    : { kind: 'call', call: viewCall(run, call) };
}

/** `isLive` is how the run stood, on which the status of an open call depends. */
const leafViews = new WeakMap<Call, { view: CallState; isLive: number }>();

/** A call with nothing inside it keeps its view for as long as it does not change. */
export function viewCall(run: Run, call: Call): CallState {
  if (call.kind === 'workflow' || run.threads.has(call.id)) return makeView(run, call);
  const isLive = isSettled(call) || !isUnfinished(run) ? 0 : run.pause ? 1 : 2;
  const known = leafViews.get(call);
  if (known?.isLive === isLive) return known.view;
  const view = makeView(run, call);
  leafViews.set(call, { view, isLive });
  return view;
}

function makeView(run: Run, call: Call): CallState {
  const { id, title, args, result, error, warning, cautions = [], startedAt, endedAt } = call;
  const child = run.threads.get(id);
  const steps = stepsOfWorkflow(run, call);
  const isTool = call.kind === 'tool' ? !call.summary : call.kind !== 'task' && call.kind !== 'question';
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
    tool: isTool ? call.tool : undefined,
    status: workStatus(run, call, () =>
      [call, ...steps].flatMap((part) => [part, ...callsInside(run, part.id)]),
    ),
    attempts: call.attempt,
    parts: child && partsOf(run, child),
    startedAt,
    durationMs: startedAt && endedAt && endedAt - startedAt,
  };
  switch (call.kind) {
    case 'sub-agent':
      return { ...view, subAgent: { title: child?.agent?.title ?? title, background: !!call.background } };
    case 'workflow':
      return {
        ...view,
        parts: steps.flatMap((step) => partOf(run, step) ?? []),
        ...runningTime(steps, !!endedAt),
      };
    case 'tool':
      view.parts = call.dialogue?.map((turn) => ({ kind: 'question', ...turn }));
      if (call.progress && call.status === 'running') view.progress = call.progress;
  }
  return view;
}
