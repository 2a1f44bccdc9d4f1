import { isObject, type Json } from '../json.js';
import type { Results } from '../plan/references.js';
import { isSettled } from '../plan/schedule.js';
import { revisePlan } from '../tools/registry.js';
import type { Call, Conversation, Question, Run, Step, Thread } from './conversation.js';
import { addressIn, workingThreads } from './sub-agents.js';

export function isUnfinished({ status }: Run): boolean {
  return status === 'queued' || status === 'running' || status === 'parked';
}

/** A failed run keeps its open work, for Retry. */
export function hasOpenWork(run: Run | undefined): run is Run {
  return run !== undefined && (isUnfinished(run) || run.status === 'failed');
}

/** The one run whose turn it is. */
export function activeRun({ unfinished }: Pick<Conversation, 'unfinished'>): Run | undefined {
  return (
    unfinished.find(({ status }) => status === 'running') ??
    unfinished.find(({ status }) => status === 'queued')
  );
}

/** How many runs at the start are the same in two versions of a conversation. What is known of those still holds. */
export function countShared(before: Run[], after: Run[]): number {
  let count = 0;
  while (count < before.length && before[count] === after[count]) count++;
  return count;
}

/** The calls of these runs that pass a test. It is a plain loop, since checks put it to a whole session. */
export function findCalls(runs: Run[], test: (call: Call) => unknown): Call[] {
  const found: Call[] = [];
  for (const { calls } of runs)
    if (calls.size) for (const call of calls.values()) if (test(call)) found.push(call);
  return found;
}

export function findRun({ runs }: Conversation, id: string): Run | undefined {
  return runs.findLast((run) => run.id === id);
}

export function isDrivenBy(run: Run | undefined, tab: string): run is Run {
  return run !== undefined && isUnfinished(run) && run.driver === tab && !run.pause;
}

/** Oldest first, so that one which comes while the visitor types does not take their answer. */
export function openQuestions({ calls }: Run): Question[] {
  const questions = [...calls.values()]
    .map(({ question }) => question)
    .filter((question) => question !== undefined);
  return [...new Map(questions.map((question) => [question.id, question])).values()].sort(
    (a, b) => a.at - b.at,
  );
}

export function isWaitingForVisitor(run: Run): boolean {
  return !!run.pause || openQuestions(run).some(({ kind }) => kind !== 'outside-approval');
}

export function stepsOfWorkflow({ calls }: Run, { id, kind }: Call): Call[] {
  return kind === 'workflow' ? [...calls.values()].filter(({ parent }) => parent === id) : [];
}

/** The calls of the critic, the verifier and the summariser. */
export function sideTasks({ calls }: Run, from = 0): Call[] {
  return [...calls.values()].slice(from).filter(({ task, parent }) => task && !parent);
}

export function critiqueOf(call: Call | undefined): { passed: boolean; feedback: string } | undefined {
  if (call?.task?.role !== 'critic' || !isObject(call.result)) return undefined;
  return { passed: call.result.verdict === 'pass', feedback: String(call.result.feedback).slice(0, 2000) };
}

/** Whether a model or a tool is at work. Only such time counts against the run. */
export function isBusy(run: Run): boolean {
  return workingThreads(run).length > 0;
}

export function callsOf(run: Run, { calls }: { calls: string[] }): Call[] {
  return calls.map((id) => run.calls.get(id)).filter((call) => call !== undefined);
}

/** The step that a call was made for, or that a child thread carries out. */
export function stepOf(run: Run, { id }: { id: string }): Step | undefined {
  return run.steps.find(({ calls }) => calls.includes(id));
}

export function liveSteps(run: Run, plan: string | undefined): Step[] {
  return run.steps.filter((step) => step.plan === plan && !step.abandoned);
}

export function stepResult(run: Run, step: Step): Json {
  const results = callsOf(run, step).map(({ result }) => result ?? null);
  return step.forEach ? results : (results[0] ?? null);
}

/** What references in a plan can read. */
export function resultsOf(run: Run, plan: string): Results {
  const finished = liveSteps(run, plan).filter(({ status }) => status === 'succeeded');
  return new Map(finished.map((step) => [step.id, stepResult(run, step)]));
}

/** The plan that a call revises, if it revises one. A revision of nothing is a new plan. */
export function revisedBy(call: Call, thread: Thread): Thread['plan'] {
  return call.tool === revisePlan ? thread.plan : undefined;
}

export function allSucceeded(steps: Step[]): boolean {
  return steps.every(({ status, optional }) => optional || status === 'succeeded');
}

/** Extending a plan that succeeded is free. */
export function costsRound(run: Run, call: Call, thread: Thread): boolean {
  const revised = revisedBy(call, thread);
  return !revised || !allSucceeded(liveSteps(run, revised.id));
}

/** The addresses of the tools that a tab needs in order to carry the run on from here. */
export function toolsNeededNext(run: Run): string[] {
  const notStarted = run.steps.filter(({ status }) => status === 'pending');
  const ahead = notStarted.flatMap(({ calls }) => calls);
  const open = [...run.calls.values()].filter(
    (call) =>
      ['tool', 'workflow', 'sub-agent'].includes(call.kind) && !isSettled(call) && !ahead.includes(call.id),
  );
  if (open.length) return open.map(({ address }) => address);
  const [step] = notStarted;
  return step?.tool ? [addressOfStep(run, step)] : [];
}

export function addressOfStep(run: Run, { call, tool = '' }: Step): string {
  return addressIn(run.threads.get(run.calls.get(call)?.thread ?? ''), tool);
}

/** Ids are counted, not drawn, so that pure code can make them. The run's own id makes them unique. */
export function nextCallId(run: Run, offset: number): string {
  return `${run.id}-${run.calls.size + offset + 1}`;
}

export function allCalls({ runs }: Conversation): Call[] {
  return findCalls(runs, () => true);
}
