import { isObject } from '../json.js';
import { isSettled } from '../plan/schedule.js';
import type { Call, Run, Step, Thread } from './conversation.js';
import { callsOf, critiqueOf, isUnfinished, sideTasks, stepResult, stepsOfWorkflow } from './queries.js';
import type { CallState, PlanState, RunPart, StepState, WorkStatus } from './session-state.js';

const planViews = new WeakMap<Run, Map<string, PlanState>>();

/** What a thread did on the way to its answer, in order. */
export function partsOf(run: Run, thread: Thread | undefined): RunPart[] {
  const parts: RunPart[] = [];
  for (const [index, turn] of thread?.turns.entries() ?? []) {
    if (turn.reasoning) parts.push({ kind: 'reasoning', text: turn.reasoning });
    // A reply with no calls is the answer, which is shown as the run's text or the step's result.
    if (turn.text.trim() && (turn.calls.length || turn.reported))
      parts.push({ kind: 'text', text: turn.text });
    const judges = sideTasks(run).filter(({ reply }) => reply === `${thread?.id}:${index + 1}`);
    parts.push(...[...callsOf(run, turn), ...judges].flatMap((call) => partOf(run, call) ?? []));
  }
  return parts;
}

function partOf(run: Run, call: Call): RunPart | undefined {
  const { id, kind, args, result } = call;
  const critique = critiqueOf(call);
  if (critique) return { kind: 'critique', ...critique };
  if (kind === 'plan')
    return run.steps.some(({ plan }) => plan === id) ? { kind, plan: viewPlan(run, id) } : undefined;
  if (kind === 'question') {
    const question = isObject(args) && args.question;
    return typeof question === 'string'
      ? { kind, question, ...(typeof result === 'string' && { answer: result }) }
      : undefined;
  }
  return kind === 'read' || kind === 'control' || (call.task && !call.parent)
    ? undefined
    : { kind: 'call', call: viewCall(run, call) };
}

/** It is made once for each version of the run, though the state, the events and the cards all ask for it. */
export function viewPlan(run: Run, id: string): PlanState {
  const known = planViews.get(run) ?? new Map<string, PlanState>();
  const view = known.get(id) ?? planOf(run, id);
  planViews.set(run, known.set(id, view));
  return view;
}

function planOf(run: Run, id: string): PlanState {
  const steps = run.steps.filter(({ plan }) => plan === id);
  const revisions = [...new Set(steps.map(({ call }) => call))];
  const live = steps.filter(({ abandoned }) => !abandoned);
  return {
    id,
    goal: steps.at(-1)?.goal ?? '',
    steps: steps.map((step) => viewStep(run, step, revisions.indexOf(step.call))),
    done: live.filter(({ status }) => status === 'succeeded').length,
    total: live.length,
  };
}

function viewStep(run: Run, step: Step, revision: number): StepState {
  const { id, title, tool, instruction, args, error, needs } = step;
  const calls = callsOf(run, step).map((call) => viewCall(run, call));
  return {
    id,
    title,
    tool,
    instruction,
    args,
    error,
    calls,
    needs,
    revision,
    forEach: !!step.forEach,
    optional: !!step.optional,
    abandoned: !!step.abandoned,
    cautions: [...new Set([...(step.cautions ?? []), ...calls.flatMap(({ cautions }) => cautions)])],
    status: containerStatus(run, step, calls),
    result: step.status === 'succeeded' ? stepResult(run, step) : undefined,
    ...timesOf(step, step.tool ? callsOf(run, step) : undefined),
  };
}

export function viewCall(run: Run, call: Call): CallState {
  const { id, kind, title, args, result, error, warning, cautions = [] } = call;
  const child = run.threads.get(id);
  const steps = stepsOfWorkflow(run, call);
  const inner = child ? [...run.calls.values()].filter(({ thread }) => thread === id) : steps;
  const waits = isUnfinished(run) && call.question;
  return {
    id,
    title,
    args,
    result,
    error,
    warning,
    cautions,
    tool: kind === 'task' || call.summary ? undefined : call.tool,
    status: waits
      ? 'waiting'
      : containerStatus(
          run,
          call,
          inner.map((call) => viewCall(run, call)),
        ),
    attempts: call.attempt,
    ...(kind === 'sub-agent' && {
      subAgent: { title: child?.agent?.title ?? title, background: !!call.background },
    }),
    ...(call.progress && call.status === 'running' && { progress: call.progress }),
    parts:
      kind === 'workflow'
        ? steps.flatMap((step) => partOf(run, step) ?? [])
        : child
          ? partsOf(run, child)
          : call.dialogue?.map((turn) => ({ kind: 'question', ...turn })),
    ...timesOf(call, kind === 'workflow' ? steps : undefined),
  };
}

/** Nothing looks busy in a run that has failed or paused, or while only a person can move it. */
function containerStatus(run: Run, work: Call | Step, inner: CallState[]): WorkStatus {
  if (isSettled(work)) return work.status;
  if (!isUnfinished(run) || run.pause) return 'pending';
  const has = (status: WorkStatus): boolean => inner.some((call) => call.status === status);
  return has('waiting') && !has('running') ? 'waiting' : work.status;
}

/** The time of a tool step or a workflow is the time that its calls were running, so waiting for approval is left out. */
function timesOf(
  { startedAt, endedAt }: Call | Step,
  calls?: Call[],
): Pick<StepState, 'startedAt' | 'durationMs'> {
  if (!calls) return { startedAt, durationMs: startedAt && endedAt && endedAt - startedAt };
  const spans = calls
    .filter((call) => call.startedAt)
    .sort((a, b) => Number(a.startedAt) - Number(b.startedAt));
  let durationMs = 0;
  let reached = 0;
  for (const span of spans) {
    durationMs += Math.max(0, (span.endedAt ?? 0) - Math.max(reached, span.startedAt ?? 0));
    reached = Math.max(reached, span.endedAt ?? 0);
  }
  return { startedAt: spans[0]?.startedAt, durationMs: endedAt && spans.length ? durationMs : undefined };
}
