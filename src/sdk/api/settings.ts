import { AgentError, missingEndpoint } from '../base/errors.js';
import * as is from '../base/expectations.js';
import { checkFields, type Expectation, type Fields, hasFunctions } from '../base/expectations.js';
import { validateRules } from '../features/rules/validate-rules.js';
import type { Model } from '../model/model.js';
import { defaultLimits, type Limits } from './limits.js';
import type { AgentOptions, AgentSettings, Recovery } from './options.js';

interface Defaults {
  limits: Limits;
  recovery: Recovery;
  historyTokens: number;
}

/** An agent's options, checked and with their defaults filled in. */
export type ResolvedOptions = Omit<AgentOptions, keyof Defaults> & Defaults;

/** The settings as the engine reads them. */
export interface Settings extends Omit<AgentSettings, keyof Defaults>, Defaults {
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

const mustBePositive = /^(concurrency|takeoverMs|stallMs|circuitFailures)$/;

const countFrom = (least: number): Expectation => [
  (value) => (Number.isInteger(value) || value === Infinity) && Number(value) >= least,
  `a whole number of at least ${least}`,
];

const countsLike = (defaults: object): Fields =>
  Object.fromEntries(Object.keys(defaults).map((key) => [key, countFrom(mustBePositive.test(key) ? 1 : 0)]));

const isAmount = (value: unknown): boolean => Number.isFinite(value) && Number(value) >= 0;

function isPrices(value: unknown): boolean {
  const { currency, models } = Object(value);
  const isPrice = (price: unknown): boolean => {
    const { input, output, cachedInput = 0, cacheWrite = 0 } = Object(price);
    return [input, output, cachedInput, cacheWrite].every(isAmount);
  };
  return typeof currency === 'string' && !!models && Object.values(models).every(isPrice);
}

const settingFields: Record<keyof AgentSettings, Fields[string]> = {
  endpoint: [(value) => !value || /string|function/.test(typeof value), 'a string or a function'],
  headers: is.anything,
  ...is.modelFields,
  roles: {
    planner: is.modelFields,
    executor: is.modelFields,
    critic: is.modelFields,
    summariser: is.modelFields,
    verifier: is.modelFields,
  },
  instructions: is.text,
  context: is.anything,
  identity: is.anything,
  rules: is.list,
  userRoles: is.list,
  checks: [(value) => Array.isArray(value) && value.every(is.callable[0]), 'a list of functions'],
  reviewPlans: is.flag,
  questions: is.flag,
  showsTables: is.flag,
  approvalTimeoutMs: is.positive,
  approver: [
    (value) => hasFunctions(value, 'send', 'check') && isAmount(Object(value).intervalMs ?? 0),
    'an object with the functions send and check, and a number for any intervalMs',
  ],
  critic: is.flag,
  factCheck: is.flag,
  prices: [isPrices, 'a currency, and models with the input and output price of each'],
  planning: is.oneOf('auto', 'always', 'never'),
  historyTokens: countFrom(1),
  timeZone: is.text,
  limits: countsLike(defaultLimits),
  recovery: countsLike(defaultRecovery),
  navigate: is.callable,
  navigateOrigins: [
    (value) => Array.isArray(value) && value.every((origin) => /^https?:\/\/[^/?#*A-Z]+$/.test(origin)),
    'a list of origins, such as "https://pay.example"',
  ],
  pageReady: is.callable,
  classifyError: is.callable,
};

const textOrNumber: Expectation = [
  (value) => typeof value === 'string' || Number.isFinite(value),
  'a string or a number',
];

const fixedFields: Record<Exclude<keyof AgentOptions, keyof AgentSettings>, Expectation> = {
  tools: is.list,
  name: is.text,
  tenant: textOrNumber,
  user: textOrNumber,
  journal: [
    (value) => hasFunctions(value, 'read', 'append', 'list', 'delete'),
    'an object with the functions read, append, list and delete',
  ],
  sync: [(value) => /string|boolean/.test(typeof value), 'an address, or true'],
  retentionDays: is.positive,
};

/** Checks `options`, with any `changes` from `configure`, and fills in the defaults. Throws on a bad option. */
export function resolveSettings(options: AgentOptions, changes: AgentSettings = {}): ResolvedOptions {
  const fixed = Object.keys({ ...changes }).find((key) => Object.hasOwn(fixedFields, key));
  refuse(fixed && `${fixed} is fixed when an agent is made; create another agent`);
  const given = { ...options, ...changes };
  const { endpoint, model, roles, rules = [], timeZone, historyTokens = 32_000 } = given;
  refuse(checkFields(given, { ...settingFields, ...fixedFields }) ?? validateRules(rules));
  refuse(given.sync && given.journal ? 'give sync or journal, not both' : undefined);
  if (!endpoint && typeof (roles?.planner?.model ?? model) !== 'object') {
    throw new AgentError('missing_endpoint', missingEndpoint);
  }
  try {
    // The first formatter of a page is slow to make, so none is made without need.
    if (timeZone !== undefined) new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    refuse(`timeZone "${timeZone}" is unknown; use a name such as "Asia/Shanghai"`);
  }
  return {
    ...given,
    historyTokens,
    limits: withDefaults(defaultLimits, given.limits),
    recovery: withDefaults(defaultRecovery, given.recovery),
  };
}

function refuse(problem: string | undefined): void {
  if (problem) throw new AgentError('invalid_option', `Invalid option: ${problem}.`);
}

function withDefaults<T extends object>(defaults: T, given: Partial<T> = {}): T {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(defined) };
}
