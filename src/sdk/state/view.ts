import { isSettled } from '../plan/schedule.js';
import type { Call, Conversation, Run, Step, Thread } from './conversation.js';
import { activeRun, callsOf, isUnfinished, isWaitingForPerson, stepResult } from './queries.js';
import type {
  CallState,
  Pending,
  PlanState,
  RunPart,
  RunResult,
  RunState,
  StepState,
  WorkStatus,
} from './session-state.js';

const views = new WeakMap<Run, RunState>();

/** The public face of a run. It is made once for each version of the run. */
export function viewRun(run: Run): RunState {
  const view = views.get(run) ?? {
    ...resultOf(run),
    status: isWaitingForPerson(run) ? 'waiting' : run.status,
    input: run.input,
    createdAt: run.createdAt,
    parts: partsOf(run, run.threads.get(run.id)),
    ...retryOf(run),
  };
  views.set(run, view);
  return view;
}

/** For a run that has ended. */
export function resultOf({ id, status, text, reason, error, usage }: Run): RunResult {
  return {
    id,
    status: status as RunResult['status'],
    text,
    ...(reason && { reason }),
    ...(error && { error }),
    usage,
  };
}

export function titleOf({ title, runs }: Conversation): string {
  return title ?? [...(runs[0]?.input.slice(0, 400) ?? '').trim().replace(/\s+/g, ' ')].slice(0, 60).join('');
}

export function pendingOf(conversation: Conversation): Pending[] {
  const run = activeRun(conversation);
  if (!run) return [];
  if (run.pause) return [{ ...run.pause, runId: run.id, kind: 'resume', choices: ['resume', 'discard'] }];
  return [...run.calls.values()].flatMap(({ question, id, tool, args }): Pending[] => {
    if (!question) return [];
    const call = { id: question.id, runId: run.id, callId: id, tool, title: question.title, args };
    return question.kind === 'approval'
      ? [{ ...call, kind: 'approval', choices: ['approve', 'deny'] }]
      : [{ ...call, kind: 'unknown-outcome', choices: ['happened', 'run-again', 'skip'] }];
  });
}

function retryOf(run: Run): Pick<RunState, 'retry'> {
  const thread = [...run.threads.values()].find(({ failure }) => failure?.retry);
  if (!thread?.failure || !isUnfinished(run)) return {};
  const { error, retry } = thread.failure;
  return { retry: { attempt: thread.failures, error, ...(typeof retry === 'number' && { at: retry }) } };
}

function partsOf(run: Run, thread: Thread | undefined): RunPart[] {
  const parts: RunPart[] = [];
  for (const turn of thread?.turns ?? []) {
    if (turn.reasoning) parts.push({ kind: 'reasoning', text: turn.reasoning });
    // A reply with no calls is the answer, which is shown as the run's text or the step's result.
    if (turn.text.trim() && turn.calls.length) parts.push({ kind: 'text', text: turn.text });
    for (const call of callsOf(run, turn)) {
      if (call.kind === 'tool') parts.push({ kind: 'call', call: viewCall(run, call) });
      else if (run.steps.some(({ plan }) => plan === call.id))
        parts.push({ kind: 'plan', plan: viewPlan(run, call.id) });
    }
  }
  return parts;
}

export function viewPlan(run: Run, id: string): PlanState {
  const steps = run.steps.filter(({ plan }) => plan === id);
  const live = steps.filter(({ abandoned }) => !abandoned);
  return {
    id,
    goal: steps.at(-1)?.goal ?? '',
    steps: steps.map((step) => viewStep(run, step)),
    done: live.filter(({ status }) => status === 'succeeded').length,
    total: live.length,
  };
}

function viewStep(run: Run, step: Step): StepState {
  const { id, title, tool, instruction, args, error } = step;
  const calls = callsOf(run, step).map((call) => viewCall(run, call));
  return {
    ...{ id, title, tool, instruction, args, error, calls },
    forEach: !!step.forEach,
    optional: !!step.optional,
    abandoned: !!step.abandoned,
    status: containerStatus(run, step, calls),
    result: step.status === 'succeeded' ? stepResult(run, step) : undefined,
    ...timesOf(step, step.tool ? callsOf(run, step) : undefined),
  };
}

function viewCall(run: Run, call: Call): CallState {
  const { id, title, args, result, error, warning } = call;
  const child = run.threads.get(id);
  const inner = [...run.calls.values()].filter(({ thread }) => child && thread === id);
  const waits = isUnfinished(run) && call.question;
  return {
    ...{ id, title, args, result, error, warning },
    tool: call.tool || undefined,
    status: waits
      ? 'waiting'
      : containerStatus(
          run,
          call,
          inner.map((call) => viewCall(run, call)),
        ),
    attempts: call.attempt,
    parts: child && partsOf(run, child),
    ...timesOf(call),
  };
}

/** Nothing looks busy in a run that has failed or paused, or while only a person can move it. */
function containerStatus(run: Run, work: Call | Step, inner: CallState[]): WorkStatus {
  if (isSettled(work) || work.status === 'pending') return work.status;
  if (!isUnfinished(run) || run.pause) return 'pending';
  const has = (status: WorkStatus): boolean => inner.some((call) => call.status === status);
  return has('waiting') && !has('running') ? 'waiting' : 'running';
}

/** A tool step's time is the time that its calls were running, so waiting for approval is left out. */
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
