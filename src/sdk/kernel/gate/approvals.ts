import { type Fault, messageOf } from '../../base/errors.js';
import { canonicalJson } from '../../base/json.js';
import { randomId } from '../../base/random-id.js';
import type { EventOf, RunDraft } from '../../format/events.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { Call } from '../fold/call.js';
import { type Run, trustKey } from '../fold/conversation.js';
import { stepsOfWorkflow } from '../fold/queries.js';
import type { RunContext } from '../loop/runtime.js';
import { plainSummary } from '../view/receipt.js';
import { describeAll, describeCall } from './describe.js';
import { isError } from './findings.js';
import { askOwner, type ValidCall } from './validate-call.js';
import { vetCall } from './vet-call.js';

type Kind = EventOf<'question-asked'>['kind'];

/** What stands between a valid call and its start. */
export interface ApprovalStatus {
  checked: ValidCall;
  /** The next approval that it lacks. */
  lacks?: 'approval' | 'outside-approval';
  mayRemember?: boolean;
  cautions: string[];
  /** What `describe` says, if it has just been asked. */
  summary?: string;
}

/**
 * Puts a call to the rules, the checks and its own `needsApproval`. Whatever goes wrong refuses it.
 * `caution` is why it may be a repeat.
 */
export async function checkApprovals(
  context: RunContext,
  checked: ValidCall,
  when: 'ahead' | 'now',
  caution?: string,
): Promise<ApprovalStatus | Fault> {
  const { call, tool, args, input } = checked;
  // A call that has begun keeps its approvals and its place, but what forbids it outright still holds.
  const wasCleared = call.attempt > 0 && !call.isImported && !call.isOutdated;
  const vetting = await vetCall(context, checked, wasCleared ? 'ahead' : when);
  const { findings, reason } = vetting;
  const errors = findings.filter(isError);
  const causes = errors.map(({ message }) => message).join(' ');
  if (errors[0]) {
    const message = `Not run${call.attempt ? ' again' : ''}: ${causes}`;
    return { code: errors[0].code, message, ...(reason && { fields: { reason } }) };
  }
  if (wasCleared) return { checked, cautions: [] };

  const { definition } = tool;
  const isCovered = followsApprovalStep(context.run(), call);
  const asks = vetting.asks.filter(({ isDefault }) => !(isDefault && isCovered));
  // The writes inside a workflow or a sub-agent ask for themselves.
  const asksByDefault =
    tool.effect !== 'read' &&
    !definition.workflow &&
    !definition.subAgent &&
    !vetting.isAllowed &&
    !isCovered;
  try {
    const needs = await askOwner(context, () =>
      typeof definition.needsApproval === 'function'
        ? definition.needsApproval(input)
        : (definition.needsApproval ?? asksByDefault),
    );
    if (needs) asks.push({ action: 'ask', by: needs === 'outside' ? needs : 'visitor', isDefault: true });
  } catch (error) {
    return {
      code: 'approval_check_failed',
      message: `Not run: needsApproval of ${call.tool} failed: ${messageOf(error)}`,
    };
  }

  if (caution) asks.push({ action: 'ask', message: caution, isDefault: false });

  // A direct call is in no plan, and must not be a way round the visitor's review of plans.
  const { externalCall } = context.run();
  const isUnreviewed = externalCall?.id === call.id && context.settings().reviewPlans;
  if (tool.effect !== 'read' && (isUnreviewed || isInsideImported(context.run(), call)))
    asks.push({ action: 'ask', isDefault: false });

  const ofVisitor = asks.filter(({ by }) => by !== 'outside');
  const ofOthers = asks.length > ofVisitor.length;
  if (ofOthers && !context.settings().approver) {
    return {
      code: 'no_approver',
      message: `Not run: ${call.tool} needs an outside approval, and no approver is set.`,
    };
  }
  // What the visitor allowed this assistant, they did not allow another agent.
  const mayRemember =
    !!definition.rememberApproval && !externalCall && ofVisitor.every(({ isDefault }) => isDefault);
  const isTrusted =
    mayRemember &&
    context.log.state.runs.some(({ trusted }) => trusted.includes(trustKey(call.address, definition.origin)));
  // An approval is of exact arguments. The real tool's defaults may differ from its declaration's.
  const has = (kind: Kind): boolean =>
    call.approvals.includes(kind) && canonicalJson(args) === canonicalJson(call.args);
  const cautions = [...asks, ...findings].flatMap(({ message }) => message ?? []);
  if (ofVisitor.length && !isTrusted && !has('approval'))
    return { checked, cautions, lacks: 'approval', mayRemember };
  return { checked, cautions, lacks: ofOthers && !has('outside-approval') ? 'outside-approval' : undefined };
}

/** Whether a call is the first write of its workflow since an approval step that was granted. */
function followsApprovalStep(run: Run, call: Call): boolean {
  const workflow = run.calls.get(call.parent);
  const before = workflow && call.writes ? stepsOfWorkflow(run, workflow).slice(0, -1) : [];
  const last = before.findLast((step) => step.writes || (step.kind === 'tool' && step.summary));
  return !!last && !last.writes && last.status === 'succeeded';
}

/** A workflow or a sub-agent passes the gate only once, so after an import each of its writes asks in its place. */
function isInsideImported({ calls, threads }: Run, { parent = '', thread }: Call): boolean {
  return [parent, ...(threads.get(thread)?.lineage ?? [])].some((id) => {
    const container = calls.get(id);
    return container?.isImported && container.kind !== 'task';
  });
}

/** One question about one call, or about all the calls of a batch. */
export async function questionEvent(
  context: RunContext,
  kind: Kind,
  batch: ApprovalStatus[],
  key?: string,
): Promise<RunDraft> {
  const { call, tool, args } = (batch[0] as ApprovalStatus).checked;
  const items = await describeAll(context, batch, async ({ checked, summary }) => ({
    call: checked.call.id,
    args: checked.args,
    title: checked.tool.title,
    origin: checked.tool.definition.origin,
    summary: summary ?? (await describeCall(context, checked)) ?? plainSummary(checked.tool.title, checked),
  }));
  const counts = new Map<RegisteredTool, number>();
  for (const { checked } of batch) counts.set(checked.tool, (counts.get(checked.tool) ?? 0) + 1);
  const { approvalTimeoutMs = Infinity } = context.settings();
  const expires = kind !== 'unknown-outcome' && approvalTimeoutMs < Infinity;
  return {
    type: 'question-asked',
    ...{ id: randomId(), kind, call: call.id, args, key: key ?? call.key, title: tool.title },
    origin: tool.definition.origin,
    ...(items.length > 1
      ? { items, summary: [...counts].map(([{ title }, count]) => `${title} × ${count}`).join(', ') }
      : { summary: items[0]?.summary }),
    cautions: [...new Set(batch.flatMap(({ cautions }) => cautions))],
    mayRemember: counts.size === 1 && batch.every(({ mayRemember }) => mayRemember),
    expiresAt: expires ? context.log.now() + approvalTimeoutMs : undefined,
  };
}
