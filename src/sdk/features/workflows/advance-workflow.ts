import { AgentError, messageOf } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { CallResult, NewCall, RunDraft } from '../../format/events.js';
import type { Action } from '../../kernel/decide/schedule.js';
import { orderOf } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import { nextCallId, stepsOfWorkflow } from '../../kernel/fold/queries.js';
import { readResult } from '../../kernel/gate/read-result.js';
import type { ValidCall } from '../../kernel/gate/validate-call.js';
import { validateWhenRegistered } from '../../kernel/gate/validate-call.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import type { WorkflowState } from '../../tools/definition.js';
import { describeIssues } from '../../tools/json-schema.js';
import { guardLostResults, hasLostResult, lostMark } from '../../tools/lost-results.js';
import type { RegisteredStep, RegisteredTool } from '../../tools/registry.js';
import { toJson } from '../../tools/to-json.js';
import type { WorkflowCall } from './workflow-kind.js';

type Step = Omit<NewCall, 'id'>;

const isLostResult = (error: unknown): error is AgentError =>
  error instanceof AgentError && error.code === 'result_lost';

/** Adds a workflow's next step, or closes it. The steps themselves are calls like any other. */
export async function perform(context: RunContext, { id: callId }: Action): Promise<unknown> {
  const call = context.run().calls.get(callId) as WorkflowCall;
  const done = stepsOfWorkflow(context.run(), call);
  const validation = await validateWhenRegistered(context, call);
  const next: Step | CallResult = validation.isValid
    ? await whatFollows(validation, done).catch((error) => ({
        status: 'failed',
        error: { code: isLostResult(error) ? error.code : 'workflow_failed', message: messageOf(error) },
      }))
    : { status: 'failed', error: validation.error };
  return context.commit(
    (run): RunDraft =>
      'status' in next
        ? { type: 'call-closed', call: callId, ...next }
        : { type: 'call-added', parent: callId, added: { ...next, id: nextCallId(run, 0) } },
    ({ calls }) => calls.get(callId)?.status === 'running',
  );
}

async function whatFollows(
  { tool, input }: ValidCall<WorkflowCall>,
  done: Call[],
): Promise<Step | CallResult> {
  const state: WorkflowState<unknown> = { input, results: {} };
  let remaining = tool.steps;
  for (const call of done) {
    const index = remaining.findIndex(({ name }) => name === call.tool);
    const { step, output } = remaining[index] ?? {};
    if (!step) throw new Error(`The workflow has changed since it began, and has no step ${call.tool} here.`);
    const isWaived = call.status === 'denied' && 'approve' in step && step.optional;
    if (call.status !== 'succeeded' && !isWaived)
      return { status: call.status as CallResult['status'], error: call.error };
    const result = isWaived ? false : hasLostResult(call) ? lostMark : structuredClone(call.result ?? null);
    const { value, issues } = output ? await output.check(result) : { value: result, issues: [] };
    if (issues.length)
      throw new Error(`The output of ${call.tool} does not fit its schema: ${describeIssues(issues)}.`);
    state.results[step.name] = value;
    remaining = remaining.slice(index + 1);
  }
  const guarded = guardLostResults(state);
  const next = remaining.find(({ step }) => synchronous(step.when ? step.when(guarded) : true, 'when'));
  return next ? callFor(next, guarded, state) : finalOutcome(tool, guarded, done);
}

/** Every step has run. A result that needs a lost one is lost too, and the workflow has still succeeded. */
async function finalOutcome(
  tool: RegisteredTool,
  state: WorkflowState<unknown>,
  done: Call[],
): Promise<CallResult> {
  const { result } = tool.definition.workflow ?? {};
  const last = done.at(-1);
  const lost = { status: 'succeeded', warning: done.findLast(hasLostResult)?.warning } as const;
  if (!result) return last && hasLostResult(last) ? lost : readResult(tool, last?.result);
  try {
    return await readResult(tool, synchronous(result(state), 'result'));
  } catch (error) {
    if (isLostResult(error)) return lost;
    throw error;
  }
}

/** The site owner's functions read `state`. `storable` has marks for lost results, and can be a step's arguments. */
function callFor(
  { name, title, step, tool, output }: RegisteredStep,
  state: WorkflowState<unknown>,
  storable: WorkflowState<unknown>,
): Step {
  const base = { tool: name, title, writes: false, exclusive: true };
  const words = (text: string, field: string): string => String(synchronous(text, field));
  if ('prompt' in step) {
    const prompt = words(step.prompt(state), 'prompt');
    return { ...base, kind: 'task', args: {}, task: { role: 'executor', prompt, output: output?.json } };
  }
  if ('ask' in step) {
    const args = { question: words(step.ask(state), 'ask'), choices: [...(step.choices ?? [])] };
    return { ...base, kind: 'question', args };
  }
  if ('task' in step) {
    const args = { task: words(step.task(state), 'task') };
    return { ...base, ...orderOf(tool as RegisteredTool), kind: 'tool', args };
  }
  const isApproval = 'approve' in step;
  const given = step.args ? synchronous(step.args(state), 'args') : isApproval ? state.input : storable;
  const { value, problem, tooLarge } = toJson(given);
  if (problem || tooLarge)
    throw new Error(`The arguments of ${name} are not JSON of a usable size: ${problem ?? 'too large'}.`);
  const summary = isApproval ? words(step.approve(state), 'approve') : undefined;
  return { ...base, ...orderOf(tool as RegisteredTool), kind: 'tool', args: value as Json, summary };
}

/** A promise is truthy, so an async `when` would let every step through. */
function synchronous<T>(value: T, field: string): T {
  if (value instanceof Promise)
    throw new Error(`A workflow's ${field} must not be async. Do that work in a code step.`);
  return value;
}
