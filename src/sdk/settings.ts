import { AgentError } from './errors.js';
import { type Dialects, httpModel } from './model/http-model.js';
import type { Model } from './model/model.js';
import { missingEndpoint } from './model/post-to-endpoint.js';
import type { AgentSettings, Recovery } from './options.js';
import { checkRules } from './policy/check-rules.js';
import { defaultLimits, type Limits } from './state/limits.js';

/** An agent's settings, checked and with their defaults filled in. */
export interface Settings extends AgentSettings {
  limits: Limits;
  recovery: Recovery;
  historyTokens: number;
  /** The model behind `endpoint`, for roles that name an alias. */
  endpointModel: Model;
}

const defaultRecovery: Recovery = {
  oldAfterMs: 600_000,
  toolWaitMs: 5000,
  takeoverMs: 3000,
  restarts: 3,
  modelRetries: 3,
  backoffMs: 500,
  stallMs: 60_000,
  circuitFailures: 5,
  circuitRestMs: 30_000,
};

const mustBePositive = /^(concurrency|takeoverMs|stallMs|circuitFailures|historyTokens)$/;

export function resolveSettings(given: AgentSettings, dialects: Dialects): Settings {
  const { endpoint, model, roles, planning = 'auto', timeZone, instructions = '' } = given;
  if (!endpoint && typeof (roles?.planner?.model ?? model) !== 'object') {
    throw new AgentError('missing_endpoint', missingEndpoint);
  }
  checkOption(
    !endpoint || /string|function/.test(typeof endpoint),
    'endpoint must be a string or a function',
  );
  checkOption(['auto', 'always', 'never'].includes(planning), 'planning must be "auto", "always" or "never"');
  checkOption(typeof instructions === 'string', 'instructions must be a string');
  const { rules = [], checks = [], userRoles = [], approver, approvalTimeoutMs = 1, prices } = given;
  const problem = checkRules(rules);
  checkOption(!problem, String(problem));
  checkOption(
    Array.isArray(checks) && checks.every((check) => typeof check === 'function'),
    'checks must be a list of functions',
  );
  checkOption(Array.isArray(userRoles), 'userRoles must be a list');
  checkOption(approvalTimeoutMs > 0, 'approvalTimeoutMs must be a positive number');
  checkOption(
    !approver || [approver.send, approver.check].every((part) => typeof part === 'function'),
    'approver needs the functions send and check',
  );
  const isPrice = (price: { input: number; output: number }): boolean =>
    price?.input >= 0 && price.output >= 0;
  checkOption(
    !prices ||
      (typeof prices.currency === 'string' && prices.models && Object.values(prices.models).every(isPrice)),
    'prices needs a currency, and models with the input and output price of each',
  );
  try {
    new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    checkOption(false, `timeZone "${timeZone}" is unknown; use a name such as "Asia/Shanghai"`);
  }
  const recovery = withDefaults('recovery.', defaultRecovery, given.recovery);
  return {
    ...given,
    ...withDefaults('', { historyTokens: 32_000 }, { historyTokens: given.historyTokens }),
    limits: withDefaults('limits.', defaultLimits, given.limits),
    recovery,
    endpointModel: httpModel(given, recovery.stallMs, dialects),
  };
}

export function checkOption(holds: unknown, problem: string): void {
  if (!holds) throw new AgentError('invalid_option', `Invalid option: ${problem}.`);
}

function withDefaults<T extends object>(prefix: string, defaults: T, given: Partial<T> = {}): T {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [key, value] of entries) {
    const least = mustBePositive.test(key) ? 1 : 0;
    const isCount = (Number.isInteger(value) || value === Infinity) && Number(value) >= least;
    checkOption(
      Object.hasOwn(defaults, key),
      `${prefix}${key} is not one of ${Object.keys(defaults).join(', ')}`,
    );
    checkOption(
      isCount,
      `${prefix}${key} must be a whole number of at least ${least}, not ${JSON.stringify(value)}`,
    );
  }
  return { ...defaults, ...Object.fromEntries(entries) };
}
