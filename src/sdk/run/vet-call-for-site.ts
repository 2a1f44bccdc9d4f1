import { forecast } from '../plan/forecast.js';
import { follows, missingFollowUp } from '../plan/order-steps.js';
import { applyRules, type Vetting } from '../policy/apply-rules.js';
import { checkDeletions } from '../policy/deletions.js';
import { distinct, error, isError } from '../policy/findings.js';
import type { Intent } from '../policy/intent.js';
import { mustPrecede } from '../policy/resources.js';
import type { Finding } from '../policy/rule.js';
import { claimsOf } from '../policy/sources.js';
import type { Call, Run, Step } from '../state/conversation.js';
import { callsOf, stepOf } from '../state/queries.js';
import type { CheckedCall } from './check-call.js';
import { checkReadiness, runOwnChecks } from './preflight.js';
import type { RunContext } from './runtime.js';
import { findDeleted, findInvented, intentsOf, tallyOf } from './session-history.js';

/** Adds to `found` what the site's rules, checks and declarations say of one call. */
export async function vetCallForSite(
  context: RunContext,
  checked: CheckedCall,
  when: 'ahead' | 'now',
  found: Finding[],
): Promise<Vetting> {
  const { call, tool, args } = checked;
  const run = context.run();
  const intent = { tool, args };
  const step = stepOf(run, call);
  const tally = tallyOf(run, tool);
  const ruling = applyRules(
    intent,
    { calls: Math.max(1, tally.calls), mayGrow: tally.mayGrow && when === 'ahead' },
    context.settings(),
  );
  const findings = [...found, ...ruling.findings, ...findDeleted(context, [intent])];

  // The plan's own literals were traced when it was accepted, perhaps to a page that has since been left.
  const literals = step ? forecast(step, [tool], new Map()).intents.flatMap(claimsOf) : [];
  // The first write of a list answers for the rest, so that an invented item leaves none of it done.
  const rest = call.writes && step?.calls[0] === call.id ? callsOf(run, step).slice(1) : [];
  const stages = [
    () => checkPlace(context, call, intent, step),
    () => findInvented(context, [intent, ...intentsOf(context, rest)], literals),
    () => checkReadiness(context, tool, callsDue(context.run(), call, step)),
    () =>
      runOwnChecks(context, { stage: 'call', steps: [{ id: step?.id ?? call.id, tool: tool.name, args }] }),
  ];
  for (const stage of when === 'now' ? stages : []) {
    if (!findings.some(isError)) findings.push(...(await stage()));
  }
  return { findings: distinct(findings), asks: findings.some(isError) ? [] : ruling.asks };
}

const isWaiting = ({ status }: Call | Step): boolean => status === 'pending';

/** Checks a call against what is to come: the rest of its reply, and the steps that are waiting. */
function checkPlace(context: RunContext, call: Call, intent: Intent, step: Step | undefined): Finding[] {
  const run = context.run();
  const { tool } = intent;
  const reply = run.threads.get(call.thread)?.turns.find(({ calls }) => calls.includes(call.id));
  const siblings = reply ? callsOf(run, reply) : [];
  const later = siblings.slice(siblings.findIndex(({ id }) => id === call.id) + 1);
  const waiting = intentsOf(context, later.filter(isWaiting));
  // A follow-up that need not wait its turn may have started already.
  const coming = [
    ...later.filter((other) => isWaiting(other) || other.attempt),
    ...run.steps.filter(isWaiting),
  ];

  return [
    ...(tool.definition.followedBy ?? [])
      .filter((name) => !coming.some((other) => follows(other, name)))
      .map((name) => missingFollowUp(tool, name, step?.id)),
    ...waiting
      .filter((other) => mustPrecede([other], [intent]))
      .map((other) =>
        error('wrong_order', `${other.tool.name} must run before ${tool.name}; call them in that order.`),
      ),
    ...waiting
      .filter((other) => checkDeletions([intent], [other]).length)
      .map((other) =>
        error('used_after_delete', `${other.tool.name} uses what ${tool.name} deletes; call it first.`),
      ),
  ];
}

/**
 * How many calls a rate limit must have room for. Calls that run together are vetted together, so each
 * counts those before it; a write counts the rest of its `forEach` too, which is then not left half done.
 */
function callsDue(run: Run, call: Call, step: Step | undefined): number {
  const waiting = [...run.calls.values()].filter(
    (other) => other.tool === call.tool && isWaiting(other) && !other.attempt,
  );
  const position = waiting.findIndex(({ id }) => id === call.id);
  const isDue = ({ id }: Call, index: number): unknown =>
    index < position || (call.writes && step?.calls.includes(id));
  return 1 + waiting.filter((other, index) => index !== position && isDue(other, index)).length;
}
