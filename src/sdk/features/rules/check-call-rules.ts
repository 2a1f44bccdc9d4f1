import { isSettled } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { callsOf } from '../../kernel/fold/queries.js';
import { distinct, error, isError } from '../../kernel/gate/findings.js';
import type { ValidCall } from '../../kernel/gate/validate-call.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { acceptedCalls } from '../plans/steps.js';
import { applyRules, type RuleResult } from './apply-rules.js';
import type { Intent } from './intent.js';
import { checkReadiness, runOwnChecks } from './preflight.js';
import { checkDeletions, checkOrder, missingFollowUp } from './resources.js';
import type { Finding } from './rule.js';
import { findDeleted, findInvented, intentsOf, literalsOf, tallyOf } from './session-history.js';

/** What the site's rules, checks and declarations say of one call. */
export async function checkCallRules(
  context: RunContext,
  valid: ValidCall,
  when: 'ahead' | 'now',
): Promise<RuleResult> {
  const { call, tool, args } = valid;
  const run = context.run();
  const intent = { tool, args, asked: call.asked };
  const tally = tallyOf(run, tool);
  const ruling = applyRules(
    intent,
    { calls: Math.max(1, tally.calls), mayGrow: tally.mayGrow && when === 'ahead' },
    context.settings(),
  );
  const findings = [...ruling.findings];

  const stages = [
    () => findDeleted(context, [intent]),
    () => checkPlace(context, call, intent),
    () => findInvented(context, [intent], literalsOf(run, valid)),
    () => checkReadiness(context, tool, () => callsDue(context.run(), call)),
    () =>
      runOwnChecks(context, { stage: 'call', steps: [{ id: call.step ?? call.id, tool: tool.name, args }] }),
  ];
  // Ahead of its turn a call meets only the rules. One that is being tried again must also not use a deleted record.
  for (const stage of when === 'now' ? stages : stages.slice(0, call.attempt ? 1 : 0)) {
    if (!findings.some(isError)) findings.push(...(await stage()));
  }
  return { ...ruling, findings: distinct(findings), asks: findings.some(isError) ? [] : ruling.asks };
}

const isWaiting = ({ status }: Call): boolean => status === 'pending';

/**
 * Checks a call against what is to come: the rest of its reply, and the steps that running scripts have left.
 * The order within a script was checked when it was accepted, and with each batch.
 */
function checkPlace(context: RunContext, call: Call, intent: Intent): Finding[] {
  const run = context.run();
  const { tool } = intent;
  const { followedBy = [], deletes } = tool.definition;
  const mayBeEarly = context.tools.definitions().some(({ runsBefore }) => runsBefore?.includes(tool.name));
  if (!followedBy.length && !deletes && !mayBeEarly) return [];
  const reply = run.threads.get(call.thread)?.queue.calls ?? [];
  const later = callsOf(run, { calls: reply.slice(reply.indexOf(call.id) + 1 || Infinity) });
  const waiting = intentsOf(context, later.filter(isWaiting));
  const scripts = acceptedCalls(run).filter((script) => !isSettled(script));
  const coming = [
    // A follow-up that need not wait its turn may have started already.
    ...later.filter((other) => isWaiting(other) || other.attempt),
    ...scripts.flatMap(({ accepted }) => accepted.steps.filter(({ outcome }) => !outcome)),
  ];

  return [
    ...followedBy
      .filter((name) => !coming.some((other) => other.tool === name))
      .map((name) => missingFollowUp(tool, name, call.step)),
    ...waiting.flatMap((other) => checkOrder([intent, other])),
    ...waiting
      .filter((other) => checkDeletions([intent], [other]).length)
      .map((other) =>
        error('used_after_delete', `${other.tool.name} uses what ${tool.name} deletes; call it first.`),
      ),
  ];
}

/** How many calls a rate limit must have room for. Calls that run together are checked together, so each counts those before it. */
function callsDue(run: Run, call: Call): number {
  const before = run.calls.all().slice(0, run.calls.positionOf(call.id));
  return 1 + before.filter((other) => other.tool === call.tool && isWaiting(other) && !other.attempt).length;
}
