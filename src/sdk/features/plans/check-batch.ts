import type { Fault } from '../../base/errors.js';
import type { RunDraft } from '../../format/events.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { callsOf } from '../../kernel/fold/queries.js';
import { type Allowed, checkApprovals, questionEvent } from '../../kernel/gate/approvals.js';
import { withDescriptions } from '../../kernel/gate/describe.js';
import { findDuplicate, outcomeFromDuplicate, reusesKey } from '../../kernel/gate/duplicates.js';
import { isError } from '../../kernel/gate/findings.js';
import { refusal, type ValidCall, validateCall, withArgumentsOf } from '../../kernel/gate/validate-call.js';
import { siteChecks } from '../../kernel/loop/lazy-parts.js';
import { pageIsReady } from '../../kernel/loop/page.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { tooMany } from './advance-script.js';
import { leastCalls } from './read-steps.js';
import { type AcceptedCall, acceptedCalls } from './steps.js';

const readsBetweenWrites: Fault = {
  code: 'reads_between_writes',
  message:
    'This loop reads after it writes, so the user would have to approve each item separately. None of its writes was run. Do all the reads first, then write in a second loop.',
};

/**
 * Checks a script's batch before any of it runs, to refuse it or to put all of it on one card. This lets nothing
 * start: each call still goes through the gate, with the approval that the card gave it.
 */
export async function checkBatch(context: RunContext, id: string): Promise<unknown> {
  await pageIsReady(context);
  const planIn = (run: Run): AcceptedCall => run.calls.get(id) as AcceptedCall;
  const plan = planIn(context.run());
  if (!(await context.confirmUser(context.signal))) return;
  return context.commit(
    await withDescriptions(
      context,
      await verdictOn(context, plan),
      callsOf(context.run(), plan.accepted.batch),
    ),
    (run) => planIn(run).status === 'running' && planIn(run).accepted.batch === plan.accepted.batch,
  );
}

async function verdictOn(context: RunContext, plan: AcceptedCall): Promise<RunDraft> {
  const run = context.run();
  const allowed: Allowed[] = [];
  const claimed = new Set<string>();
  const needed = { toolCalls: 0, modelCalls: 0 };
  const breathe = pacer();
  for (const call of callsOf(run, plan.accepted.batch)) {
    if (context.signal.aborted) break;
    if (isSettled(call) || call.isAhead || call.attempt) continue;
    if (call.kind === 'task') needed.modelCalls++;
    // A tool of another page is checked against its declaration.
    const tool = context.tools.get(call.address);
    if (call.kind !== 'tool' || !tool) continue;
    await breathe();
    const valid = await validateCall(context, call, tool);
    if (!valid.isValid) return refusal(call, valid.error);
    const { duplicate, caution } = findDuplicate(context, valid, context.log.state, claimed);
    const known = outcomeFromDuplicate(run, valid, duplicate);
    if (known && known.status !== 'succeeded') return { type: 'call-closed', call: call.id, ...known };
    if (duplicate) claimed.add(duplicate.key);
    // This call needs no card: the gate will give it the duplicate's outcome, or find out what that was.
    if (duplicate && !reusesKey(valid)) continue;
    const status = await checkApprovals(
      context,
      await withArgumentsOf(context, valid, duplicate),
      'ahead',
      caution,
    );
    if (status.isRefused) return refusal(call, status.error);
    allowed.push(status);
    const least = leastCalls(tool, false);
    needed.toolCalls += least.toolCalls;
    needed.modelCalls += least.modelCalls;
  }

  const { limits } = context.settings();
  const over = (['toolCalls', 'modelCalls'] as const).find(
    (key) => needed[key] && run.usage[key] + needed[key] > limits[key],
  );
  if (over) return tooMany(context, plan, over, needed[over]);
  const writes = allowed.map(({ valid }) => valid).filter(({ call }) => call.writes);
  const refused = await refusalOfWrites(context, writes);
  if (refused) return refused;

  const ofVisitor = allowed.filter(({ needs }) => needs === 'approval');
  const ofApprovers = allowed.filter(({ needs }) => needs === 'outside-approval');
  const wasSentBack = acceptedCalls(run).some(
    ({ thread, error }) => thread === plan.thread && error?.code === readsBetweenWrites.code,
  );
  // No model could rewrite a saved task, nor read the next page of a list before pressing "Next".
  const couldWait = [...ofVisitor, ...ofApprovers].some(({ valid }) => !valid.tool.definition.actsOnPage);
  if (plan.accepted.readsInLoop && couldWait && !wasSentBack && !run.savedTask)
    return { type: 'call-closed', call: plan.id, status: 'failed', error: readsBetweenWrites };
  if (ofVisitor.length) return questionEvent(context, 'approval', ofVisitor);
  const oneTool = ofApprovers.filter(({ valid }) => valid.tool === ofApprovers[0]?.valid.tool);
  return oneTool.length
    ? questionEvent(context, 'outside-approval', oneTool)
    : { type: 'batch-screened', call: plan.id };
}

async function refusalOfWrites(context: RunContext, writes: ValidCall[]): Promise<RunDraft | undefined> {
  const site = writes.length ? await siteChecks(context) : undefined;
  const finding = (await site?.checkBatchRules(context, writes))?.find(isError);
  const call = finding && (writes.find(({ call }) => call.id === finding.step) ?? writes[0])?.call;
  return call && refusal(call, { code: finding.code, message: `Not run: ${finding.message}` });
}

/** Awaited in a long loop, it lets the page draw every few milliseconds. */
function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < 15) return;
    await new Promise((resolve) => setTimeout(resolve));
    since = performance.now();
  };
}
