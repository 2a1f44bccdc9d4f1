import { AgentError } from '../../../sdk/base/errors.js';
import {
  allSteps,
  isAccepted,
  isLoop,
  type StepProgress,
  stepResult,
} from '../../../sdk/features/plans/steps.js';
import type { Call } from '../../../sdk/kernel/fold/call.js';
import { addSpending, type Run } from '../../../sdk/kernel/fold/conversation.js';
import { notes } from '../../../sdk/kernel/fold/notes.js';
import { fixedTaskOf, isBusy, isUnfinished, openQuestions } from '../../../sdk/kernel/fold/queries.js';
import { type Attempts, listAt, messageOf, stepOutcomes, taskOf, warningNote } from './attempts.js';
import { newSpan, nothingSpent, type Span, type SpanStatus, type SpanUsage } from './span.js';

const maxDepth = 100;
const unusedNote = 'The script had no use for it.';
const stoppedCodes = [notes.cutShort, notes.childEnded, notes.cancelled].map(({ code }) => code);

const stepKey = (plan: string, step?: string): string => `${plan} ${step}`;

/** Arranges a run's attempts and waits under the containers that its final state has. `check` may throw, to give up. */
export function runTree(run: Run, attempts: Attempts, check: () => void): Span {
  const isOver = !isUnfinished(run);
  const runEndedAt = attempts.endedAt ?? run.updatedAt;
  const runSteps = allSteps(run);
  const stepNumbers = new Map(runSteps.map((step, index) => [step, index + 1]));
  const byOwner = new Map<string, Call[]>();
  for (const call of run.calls.all())
    listAt(byOwner, call.plan ? stepKey(call.plan, call.step) : (call.parent ?? call.thread)).push(call);
  const seen = new Set<string>();

  const progress = (work: Pick<Call, 'status' | 'error' | 'startedAt' | 'endedAt'>, askedAt: number) => {
    const isOpen = work.status === 'pending' || work.status === 'running';
    let status: SpanStatus = work.status;
    if (isOpen && isOver) status = work.status === 'running' ? 'interrupted' : 'skipped';
    if (status === 'skipped' && stoppedCodes.includes(work.error?.code ?? '')) status = 'stopped';
    const endedAt = isOpen ? (isOver ? runEndedAt : undefined) : (work.endedAt ?? askedAt);
    return { status, startedAt: work.startedAt ?? endedAt ?? run.updatedAt, endedAt, error: work.error };
  };

  const within = (id: string, depth: number): Span[] => [
    ...(attempts.calls.get(id) ?? []),
    ...interleave(attempts.models.get(id) ?? [], byOwner.get(id) ?? [], depth),
  ];

  /** Each reply is followed by the calls that it asked for, which keeps the order within a millisecond. */
  const interleave = (models: Span[], calls: Call[], depth: number): Span[] => {
    const groups = new Map<string | undefined, Span[][]>(models.map((model) => [model.id, [[model]]]));
    const others: Span[][] = [];
    for (const call of calls)
      (groups.get(attempts.origins.get(call.id)?.model) ?? others).push(callSpans(call, depth + 1));
    return [...groups.values(), others].flat(2);
  };

  const stepSpan = (step: StepProgress, depth: number): Span => {
    const { id, owner, tool, instruction, args, line } = step;
    // `step.calls` leaves out those that the script had no use for, which were made and paid for all the same.
    const calls = byOwner.get(stepKey(owner.id, id)) ?? [];
    const children = calls.flatMap((call) =>
      callSpans(call, depth + 1).map((span) => (call.isUnused ? { ...span, note: unusedNote } : span)),
    );
    const endedAt = calls.reduce((last, call) => Math.max(last, call.endedAt ?? 0), 0) || owner.endedAt;
    return container({
      id: `${owner.id}/step/${stepNumbers.get(step)}`,
      kind: 'step',
      name: 'step',
      title: step.title,
      ...progress({ ...step, startedAt: calls[0]?.startedAt, endedAt }, run.updatedAt),
      input: {
        id,
        ...(line && { line }),
        ...(tool && { tool }),
        ...(instruction === undefined ? { args: args ?? {} } : { instruction }),
        ...(isLoop(step) && { forEach: true }),
      },
      output: step.status === 'succeeded' ? stepResult(step) : undefined,
      replaced: step.abandoned || undefined,
      children,
    });
  };

  const callSpans = (call: Call, depth: number): Span[] => {
    check();
    if (depth > maxDepth)
      throw new AgentError('invalid_import', `This cannot be traced: its calls nest over ${maxDepth} deep.`);
    if (seen.has(call.id)) return [];
    seen.add(call.id);
    const { at = run.createdAt, model } = attempts.origins.get(call.id) ?? {};
    // The name of a tool that does not exist is the model's own text.
    const name = call.error?.code === 'unknown_tool' && call.kind === 'tool' ? 'unknown' : call.tool;
    const { id, title, args: input, result: output } = call;
    const base = { id, name, title, ...progress(call, at), input, output };
    if (call.kind === 'plan') {
      const steps = runSteps.filter(({ owner }) => owner.id === call.id);
      const findings =
        call.check?.findings.map(({ code, severity, message }) => ({ code, severity, message })) ?? [];
      const { goal = '', script } = call.accepted ?? {};
      const span = container({
        ...base,
        kind: 'plan',
        title: goal || (base.status === 'failed' && !call.accepted ? 'Rejected plan' : 'Plan'),
        startedAt: at,
        plannedBy: model,
        // Lines are counted in the accepted source, which has lost any fence that the model put round it.
        input: script ? { goal, script: script.source } : call.args,
        output: {
          ...(call.result !== undefined && { result: call.result }),
          ...(findings.length > 0 && { findings }),
          ...(isAccepted(call) && { steps: stepOutcomes(run, call) }),
        },
        children: [...within(call.id, depth), ...steps.map((step) => stepSpan(step, depth + 1))],
      });
      return [span];
    }
    if (call.kind === 'workflow' || call.kind === 'task' || run.threads.has(call.id)) {
      const kind = call.kind === 'workflow' ? 'workflow' : 'agent';
      const background = call.kind === 'sub-agent' && call.background ? true : undefined;
      const fields = { name: name || fixedTaskOf(call)?.role || 'executor', input: taskOf(call), background };
      return [container({ ...base, kind, ...fields, children: within(call.id, depth) })];
    }
    const history = attempts.calls.get(call.id) ?? [];
    if (call.kind === 'question' && history.length) return history;
    // A built-in call has no attempts, but one that awaits a sub-agent takes time.
    if (call.kind === 'control') {
      const status = base.status === 'pending' ? 'running' : base.status;
      return [newSpan({ ...base, kind: 'tool', callId: call.id, startedAt: at, status })];
    }
    const last = history.findLast(({ attempt }) => attempt);
    const isTold =
      last && (last.status === base.status || base.endedAt === undefined || base.status === 'stopped');
    if (isTold || (history.length && base.endedAt === undefined)) return history;
    const note = warningNote(call.warning) ?? (last ? 'It was settled without another attempt.' : undefined);
    const startedAt = base.endedAt ?? base.startedAt;
    return [...history, newSpan({ ...base, kind: 'tool', callId: call.id, startedAt, note })];
  };

  const isWaiting = !isBusy(run) && (run.pause || openQuestions(run).length);
  const ongoing = isWaiting ? 'waiting' : run.status === 'queued' ? 'pending' : 'running';
  const { status, reason } = run;
  return container({
    id: run.id,
    kind: 'run',
    name: 'run',
    title: run.input.trim().slice(0, 200) || run.externalCall?.title || (run.undo ? 'Undo' : 'Run'),
    status: status === 'completed' ? 'succeeded' : isOver ? (status as SpanStatus) : ongoing,
    startedAt: run.createdAt,
    endedAt: isOver ? runEndedAt : undefined,
    input: messageOf(run),
    output: run.text ? { text: run.text } : undefined,
    error: run.error ?? (reason ? { code: reason, message: '' } : undefined),
    note: run.damaged ? 'Part of its record could not be read.' : undefined,
    replaced: run.isReplaced,
    path: attempts.path,
    context: run.context,
    rating: run.rating,
    ratingComment: run.ratingComment,
    children: within(run.id, 0),
  });
}

/** A span that orders its children, sums what they spent, and starts no later than the first. */
function container(fields: Omit<Span, 'usage'>): Span {
  const span = newSpan(fields);
  // Steps keep the order of their plan.
  if (span.kind !== 'plan') span.children.sort((a, b) => a.startedAt - b.startedAt);
  for (const { startedAt } of span.children) span.startedAt = Math.min(span.startedAt, startedAt);
  if (span.endedAt !== undefined) span.endedAt = Math.max(span.endedAt, span.startedAt);
  const has = (status: SpanStatus): boolean => span.children.some((child) => child.status === status);
  if (span.endedAt === undefined && has('waiting') && !has('running')) span.status = 'waiting';
  span.usage = sumUsage(span.children);
  return span;
}

export function sumUsage(spans: readonly Span[]): SpanUsage {
  const sum: SpanUsage = { ...nothingSpent };
  for (const { usage } of spans) {
    for (const key of Object.keys(nothingSpent) as Exclude<keyof SpanUsage, 'cost' | 'cachedInputTokens'>[])
      sum[key] += usage[key];
    addSpending(sum, usage);
  }
  return sum;
}
