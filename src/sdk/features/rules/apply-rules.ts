import { messageOf } from '../../base/errors.js';
import { canonicalJson, type Json } from '../../base/json.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { error } from '../../kernel/gate/findings.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { acceptedCalls } from '../plans/steps.js';
import { type Intent, itemsOf, partsAt } from './intent.js';
import type { Condition, Finding, JsonRule, Rule, RuledCall, Verdict } from './rule.js';
import { checkVerdict } from './validate-rules.js';

/** A reason to ask a person. `isDefault` marks a built-in one, which "always allow" can lift. */
export type Ask = Verdict & { isDefault: boolean };

export interface RuleResult {
  findings: Finding[];
  /** The message of the rule that denies the call. */
  reason?: string;
  /** An `allow` rule matches, which lifts the defaults. */
  isAllowed?: boolean;
  asks: Ask[];
}

interface RuleSetting {
  rules?: readonly Rule[];
  userRoles?: readonly string[];
}

/** How many calls of a tool the run has made and planned. `mayGrow`: a script may make more. */
interface Tally {
  calls: number;
  mayGrow: boolean;
}

const defaultRules: JsonRule[] = [
  { tag: 'irreversible', action: 'ask', message: 'This cannot be undone.' },
  { tag: 'bulk-delete', action: 'ask', message: 'This deletes many things at once.' },
  { tag: 'money', action: 'ask', message: 'This moves money.' },
  { tag: 'outbound', action: 'ask', message: 'This sends data outside this site.' },
];

/** Applies roles and rules to one call. An argument that is not known yet matches nothing. */
export function applyRules(
  intent: Intent,
  tally: Tally,
  { rules = [], userRoles = [] }: RuleSetting,
): RuleResult {
  const { tool, step } = intent;
  const { tags = [], allowedRoles } = tool.definition;
  const refuse = (code: string, message: string): RuleResult => ({
    findings: [error(code, message, step)],
    asks: [],
  });
  if (!overlaps(allowedRoles, userRoles)) {
    return refuse('not_permitted', `This user is not permitted to use ${tool.name}.`);
  }

  const call: RuledCall = { tool: tool.name, tags, roles: userRoles, args: intent.args, calls: tally.calls };
  const verdictsOf = (rule: Rule): Verdict[] => {
    if (typeof rule !== 'function') return matches(rule, call, intent, tally) ? [rule] : [];
    const given = intent.open?.length ? undefined : rule(structuredClone(call));
    if (!given) return [];
    const verdict = typeof given === 'string' ? { action: given } : given;
    // A promise is refused here too: taking it for "no verdict" would let the call through.
    const problem = checkVerdict(verdict, 'its verdict');
    if (problem) throw new Error(problem);
    return [verdict];
  };
  let own: Verdict[];
  try {
    own = rules.flatMap(verdictsOf);
  } catch (cause) {
    return refuse('rule_failed', `A rule could not be applied to ${tool.name}: ${messageOf(cause)}`);
  }

  const isAllowed = own.some(({ action }) => action === 'allow');
  const all = isAllowed ? own : [...own, ...defaultRules.flatMap(verdictsOf)];
  const saying = (action: string): Verdict[] => all.filter((verdict) => verdict.action === action);
  const [denial] = saying('deny');
  if (denial) {
    const message = `A rule of this site forbids ${tool.name} here. ${denial.message ?? ''}`.trim();
    return { ...refuse('rule_denied', message), reason: denial.message };
  }
  return {
    isAllowed,
    findings: saying('warn').map(({ message = `Take care with “${tool.title}”.` }) => ({
      ...error('rule_warning', message, step),
      severity: 'warning',
    })),
    asks: saying('ask').map((verdict) => {
      const { action, message, by } = verdict;
      return { action, message, by, isDefault: !own.includes(verdict) };
    }),
  };
}

function overlaps(wanted: string | readonly string[] | undefined, present: readonly string[]): boolean {
  return wanted === undefined || [wanted].flat().some((name) => present.includes(name));
}

function matches(rule: JsonRule, call: RuledCall, intent: Intent, { calls, mayGrow }: Tally): boolean {
  const argumentHolds = ([path, condition]: [string, Condition]): boolean => {
    const held = partsAt(intent, path)
      .flatMap((part) => (condition.equals === undefined ? itemsOf(intent, part) : part))
      .map(({ value, isOpen }) => !isOpen && holds(condition, value));
    // One bad item is enough to restrict a call, and one good item is not enough to free it.
    return held.includes(true) && !(rule.action === 'allow' && held.includes(false));
  };
  return (
    overlaps(rule.tool, [call.tool]) &&
    overlaps(rule.tag, call.tags) &&
    overlaps(rule.role, call.roles) &&
    !overlaps(rule.unlessRole ?? [], call.roles) &&
    (!rule.calls || (holds(rule.calls, calls) && (!mayGrow || holds(rule.calls, Infinity)))) &&
    Object.entries(rule.args ?? {}).every(argumentHolds)
  );
}

function isListed(value: Json, list: readonly Json[] = []): boolean {
  return list.some((item) => canonicalJson(item) === canonicalJson(value));
}

function holds({ equals, oneOf, noneOf, above, below }: Condition, value: Json): boolean {
  // Amounts are often strings, and must not slip under a threshold for that.
  const number = typeof value === 'number' ? value : typeof value === 'string' && value.trim() ? +value : NaN;
  return (
    (equals === undefined || isListed(value, [equals])) &&
    (!oneOf || isListed(value, oneOf)) &&
    !isListed(value, noneOf) &&
    (above === undefined || number > above) &&
    (below === undefined || number < below)
  );
}

/** The run's calls of a tool that ran or are pending, with those that its scripts are sure to make yet. */
export function tallyOf(run: Run, { name }: RegisteredTool): Tally {
  const tally = { calls: run.tally.get(name) ?? 0, mayGrow: false };
  for (const { accepted } of acceptedCalls(run).filter((call) => !isSettled(call))) {
    for (const { id, tool, isCertain, outcome } of accepted.steps) {
      if (tool !== name || outcome) continue;
      if (!isCertain) tally.mayGrow = true;
      else if (!accepted.reached.includes(id)) tally.calls++;
    }
  }
  return tally;
}
