import { type Fault, messageOf } from '../../base/errors.js';
import { canonicalJson } from '../../base/json.js';
import { randomId } from '../../base/random-id.js';
import { alterationsBehind } from '../../features/corrections/alterations.js';
import type { Ask, RuleResult } from '../../features/rules/apply-rules.js';
import type { EventOf, RunDraft } from '../../format/events.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { partOf } from '../../tools/schema-parts.js';
import type { Call } from '../fold/call.js';
import { type Run, trustKey } from '../fold/conversation.js';
import { stepsOfWorkflow } from '../fold/queries.js';
import { siteChecks } from '../loop/lazy-parts.js';
import type { RunContext } from '../loop/runtime.js';
import type { Described } from '../view/description.js';
import { cautions } from './cautions.js';
import { describeAll, describeBatch, describeForCard, describeOnPage } from './describe.js';
import { error, isError } from './findings.js';
import { askOwner, type ValidCall } from './validate-call.js';

type Kind = EventOf<'question-asked'>['kind'];

/** One call on a card. */
export interface CardItem {
  valid: ValidCall;
  cautions: string[];
  /** The card may offer "always allow". */
  mayRemember?: boolean;
  /** What `describe` says, if it has just been asked. */
  described?: Described;
}

/** A call that no rule refuses. `needs` is the next approval that it lacks; with none, it may start. */
export type Allowed = CardItem & { isRefused?: false; needs?: 'approval' | 'outside-approval' };

/**
 * `now`: the call is about to start, so every check applies. `ahead`: it is checked with its batch, before its
 * turn, so the checks that depend on the moment, such as a rate limit or a health check, are left for later.
 */
export type Moment = 'ahead' | 'now';

/**
 * Applies the site's rules and the tool's `needsApproval` to a call. If any of them throws, the call is refused.
 * `caution` says why the call may be a duplicate, and makes the visitor be asked.
 */
export async function checkApprovals(
  context: RunContext,
  valid: ValidCall,
  moment: Moment,
  caution?: string,
): Promise<Allowed | { isRefused: true; error: Fault }> {
  const { call, tool, args } = valid;
  const { definition } = tool;
  const refuse = (error: Fault) => ({ isRefused: true, error }) as const;

  // A call that has begun keeps its approvals when it is tried again. Only a rule that denies it can stop it now.
  const keepsApprovals = call.attempt > 0 && !call.isImported && !call.isOutdated;
  const rules = await checkRules(context, valid, keepsApprovals ? 'ahead' : moment);
  const errors = rules.findings.filter(isError);
  if (errors[0]) {
    const message = `Not run${call.attempt ? ' again' : ''}: ${errors.map(({ message }) => message).join(' ')}`;
    return refuse({
      code: errors[0].code,
      message,
      ...(rules.reason && { fields: { reason: rules.reason } }),
    });
  }
  let described: Described | undefined;
  try {
    if (definition.actsOnPage) described = await describeOnPage(context, valid);
  } catch (error) {
    return refuse({ code: 'page_changed', message: `Not run: ${messageOf(error)}` });
  }
  if (keepsApprovals) return { valid, described, cautions: [] };

  let asks: Ask[];
  try {
    asks = await reasonsToAsk(context, valid, rules, caution);
  } catch (error) {
    const message = `Not run: needsApproval of ${call.tool} failed: ${messageOf(error)}`;
    return refuse({ code: 'approval_check_failed', message });
  }
  const ofVisitor = asks.filter(({ by }) => by !== 'outside');
  const asksOutside = asks.length > ofVisitor.length;
  if (asksOutside && !context.settings().approver) {
    const message = `Not run: ${call.tool} needs an outside approval, and no approver is set.`;
    return refuse({ code: 'no_approver', message });
  }

  // "Always allow" was said to this assistant, so it does not cover a call that another agent makes.
  const mayRemember =
    !!definition.rememberApproval &&
    !context.run().externalCall &&
    ofVisitor.every(({ isDefault }) => isDefault);
  const isAlwaysAllowed =
    mayRemember &&
    context.log.state.runs.some(({ trusted }) => trusted.includes(trustKey(call.address, definition.origin)));
  // An approval is bound to exact arguments, and the real tool's defaults may differ from its declaration's.
  const has = (kind: Kind): boolean =>
    call.approvals.includes(kind) && canonicalJson(args) === canonicalJson(call.args);
  const item = {
    valid,
    described,
    cautions: [...asks, ...rules.findings].flatMap(({ message }) => message ?? []),
  };
  if (ofVisitor.length && !isAlwaysAllowed && !has('approval'))
    return { ...item, needs: 'approval', mayRemember };
  return { ...item, needs: asksOutside && !has('outside-approval') ? 'outside-approval' : undefined };
}

/** Rejects only if the site has rules and their code cannot be loaded. */
async function checkRules(context: RunContext, valid: ValidCall, moment: Moment): Promise<RuleResult> {
  const site = await siteChecks(context, valid.tool);
  try {
    return site ? await site.checkCallRules(context, valid, moment) : { findings: [], asks: [] };
  } catch (cause) {
    return {
      findings: [error('check_failed', `The call could not be checked: ${messageOf(cause)}`)],
      asks: [],
    };
  }
}

/** Every reason to ask a person before this call. Rejects if the tool's `needsApproval` does. */
async function reasonsToAsk(
  context: RunContext,
  { call, tool, input }: ValidCall,
  rules: RuleResult,
  caution?: string,
): Promise<Ask[]> {
  const { definition } = tool;
  const isWrite = tool.effect !== 'read';
  const isCovered = followsApprovalStep(context.run(), call);
  const asks = rules.asks.filter(({ isDefault }) => !(isDefault && isCovered));

  // A workflow or a sub-agent does not ask as a whole, because each write inside it asks.
  const asksByDefault =
    isWrite && !definition.workflow && !definition.subAgent && !rules.isAllowed && !isCovered;
  const needs = await askOwner(context, () =>
    typeof definition.needsApproval === 'function'
      ? definition.needsApproval(input)
      : (definition.needsApproval ?? asksByDefault),
  );
  if (needs) asks.push({ action: 'ask', by: needs === 'outside' ? needs : 'visitor', isDefault: true });
  if (caution) asks.push({ action: 'ask', message: caution, isDefault: false });
  if (alterationsBehind(context.run(), call).length)
    asks.push({ action: 'ask', message: cautions.afterChanges, isDefault: false });

  // Another agent's call is in no plan, and must not be a way round `reviewPlans`.
  const isUnreviewed = context.run().externalCall?.id === call.id && context.settings().reviewPlans;
  if (isWrite && (isUnreviewed || isInsideImported(context.run(), call)))
    asks.push({ action: 'ask', isDefault: false });
  return asks;
}

/** Whether a call is the first write of its workflow since an approval step that was granted. */
function followsApprovalStep(run: Run, call: Call): boolean {
  const workflow = run.calls.get(call.parent);
  const before = workflow && call.writes ? stepsOfWorkflow(run, workflow).slice(0, -1) : [];
  const last = before.findLast((step) => step.writes || (step.kind === 'tool' && step.summary));
  return !!last && !last.writes && last.status === 'succeeded';
}

/**
 * Whether a call is inside a workflow or a sub-agent that began before the session was imported. Only the imported
 * file says that it was approved, and it will not pass the gate again, so each of its writes asks instead.
 */
function isInsideImported({ calls, threads }: Run, { parent = '', thread }: Call): boolean {
  return [parent, ...(threads.get(thread)?.lineage ?? [])].some((id) => {
    const container = calls.get(id);
    return container?.isImported && container.kind !== 'task';
  });
}

/** The event that puts one card before a person, about one call or about all the calls of a batch. */
export async function questionEvent(
  context: RunContext,
  kind: Kind,
  batch: CardItem[],
  key?: string,
): Promise<RunDraft> {
  const { call, tool, args } = (batch[0] as CardItem).valid;
  const shared = batch[0]?.cautions.filter((caution) =>
    batch.every((item) => item.cautions.includes(caution)),
  );
  const ownOf = (all: string[]) => {
    const own = all.filter((caution) => !shared?.includes(caution));
    return own.length ? own : undefined;
  };
  const items = await describeAll(context, batch, async ({ valid, described, cautions }) => ({
    call: valid.call.id,
    cautions: ownOf(cautions),
    args: valid.args,
    title: valid.tool.title,
    origin: valid.tool.definition.origin,
    ...(described ?? (await describeForCard(context, valid))),
    done: undefined,
  }));
  const calls = batch.map(({ valid }) => valid);
  const tools = [...new Set(calls.map(({ tool }) => tool))];
  const offers = tools.flatMap(offerOf);
  const { approvalTimeoutMs = Infinity } = context.settings();
  const expires = kind !== 'unknown-outcome' && approvalTimeoutMs < Infinity;
  return {
    type: 'question-asked',
    ...{ id: randomId(), kind, call: call.id, args, key: key ?? call.key, title: tool.title },
    origin: tool.definition.origin,
    ...(items.length > 1
      ? { items, summary: await describeBatch(context, calls) }
      : { summary: items[0]?.summary, changes: items[0]?.changes }),
    tools: offers.length ? offers : undefined,
    cautions: [...new Set(batch.flatMap(({ cautions }) => cautions))],
    mayRemember: tools.length === 1 && batch.every(({ mayRemember }) => mayRemember),
    expiresAt: expires ? context.log.now() + approvalTimeoutMs : undefined,
  };
}

/** What a card offers for a tool's calls beyond yes or no. */
function offerOf({ name, input, definition }: RegisteredTool) {
  const schemas = definition.editable?.map((argument) => [argument, Object(partOf(input.json, argument))]);
  const editable = schemas?.length ? Object.fromEntries(schemas) : undefined;
  const { undo, actsOnPage } = definition;
  return editable || undo || actsOnPage
    ? { tool: name, editable, canUndo: undo && true, actsOnPage: actsOnPage || undefined }
    : [];
}
