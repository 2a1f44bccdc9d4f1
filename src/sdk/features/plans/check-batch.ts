import type { Fault } from '../../base/errors.js';
import type { RunDraft } from '../../format/events.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { callsOf } from '../../kernel/fold/queries.js';
import { type ApprovalStatus, checkApprovals, questionEvent } from '../../kernel/gate/approvals.js';
import { withWords } from '../../kernel/gate/describe.js';
import { outcomeFromDuplicate, reusesKey } from '../../kernel/gate/duplicates.js';
import { isError } from '../../kernel/gate/findings.js';
import { earlierOf, refusal, withArgumentsOf } from '../../kernel/gate/gate.js';
import { type ValidCall, validateCall } from '../../kernel/gate/validate-call.js';
import { siteChecks } from '../../kernel/loop/lazy-parts.js';
import { pageIsReady } from '../../kernel/loop/page.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { tooMany } from './advance-script.js';
import { leastCalls } from './check-script.js';
import { type AcceptedCall, acceptedCalls } from './steps.js';

const readsBetweenWrites: Fault = {
  code: 'reads_between_writes',
  message:
    'This loop reads after it writes, so the user would have to approve each item separately. None of its writes was run. Do all the reads first, then write in a second loop.',
};

/**
 * Looks at a batch before any of it runs, to refuse it or to ask once for all of it. It grants nothing but a
 * person's approval: each call still passes the gate.
 */
export async function checkBatch(context: RunContext, id: string): Promise<unknown> {
  await pageIsReady(context);
  const planIn = (run: Run): AcceptedCall => run.calls.get(id) as AcceptedCall;
  const plan = planIn(context.run());
  if (!(await context.confirmUser(context.signal))) return;
  return context.commit(
    await withWords(context, await verdictOn(context, plan), callsOf(context.run(), plan.accepted.batch)),
    (run) => planIn(run).status === 'running' && planIn(run).accepted.batch === plan.accepted.batch,
  );
}

async function verdictOn(context: RunContext, plan: AcceptedCall): Promise<RunDraft> {
  const run = context.run();
  const cleared: ApprovalStatus[] = [];
  const claimed = new Set<string>();
  const needed = { toolCalls: 0, modelCalls: 0 };
  const breathe = pacer();
  for (const call of callsOf(run, plan.accepted.batch)) {
    if (context.signal.aborted) break;
    if (isSettled(call) || call.isAhead || call.attempt) continue;
    if (call.kind === 'task') needed.modelCalls++;
    // A tool of another page is judged by its declaration.
    const tool = context.tools.get(call.address);
    if (call.kind !== 'tool' || !tool) continue;
    await breathe();
    const checked = await validateCall(context, call, tool);
    if ('code' in checked) return refusal(call, checked);
    const { duplicate, caution } = earlierOf(context, checked, context.log.state, claimed);
    const known = outcomeFromDuplicate(run, checked, duplicate);
    if (known && known.status !== 'succeeded') return { type: 'call-closed', call: call.id, ...known };
    if (duplicate) claimed.add(duplicate.key);
    // The gate answers a repeat from the record, or settles the doubt over it.
    if (duplicate && !reusesKey(checked)) continue;
    const clearance = await checkApprovals(
      context,
      await withArgumentsOf(context, checked, duplicate),
      'ahead',
      caution,
    );
    if ('code' in clearance) return refusal(call, clearance);
    cleared.push(clearance);
    const least = leastCalls(tool, false);
    needed.toolCalls += least.toolCalls;
    needed.modelCalls += least.modelCalls;
  }

  const { limits } = context.settings();
  const over = (['toolCalls', 'modelCalls'] as const).find(
    (key) => needed[key] && run.usage[key] + needed[key] > limits[key],
  );
  if (over) return tooMany(context, plan, over, needed[over]);
  const writes = cleared.map(({ checked }) => checked).filter(({ call }) => call.writes);
  const refused = await refusalOfWrites(context, writes);
  if (refused) return refused;

  const ofVisitor = cleared.filter(({ lacks }) => lacks === 'approval');
  const ofOthers = cleared.filter(({ lacks }) => lacks === 'outside-approval');
  const wasSentBack = acceptedCalls(run).some(
    ({ thread, error }) => thread === plan.thread && error?.code === readsBetweenWrites.code,
  );
  if (plan.accepted.readsInLoop && ofVisitor.length + ofOthers.length && !wasSentBack)
    return { type: 'call-closed', call: plan.id, status: 'failed', error: readsBetweenWrites };
  if (ofVisitor.length) return questionEvent(context, 'approval', ofVisitor);
  const oneTool = ofOthers.filter(({ checked }) => checked.tool === ofOthers[0]?.checked.tool);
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
