import type { Identity, Tool } from '../../sdk/index.js';
import { mustBe, type OptionRules, rules, webUrl } from '../shared/option-rules.js';
import { OwnerHeaders } from '../shared/owner-headers.js';
import { checkOptions } from '../shared/set-up.js';
import { RemoteFault } from './remote-fault.js';

type HeaderValues = Record<string, string>;

/** Passed on to the tool, and checked when it is registered. A sub-agent takes the same. */
const toolFields = {
  name: rules.checkedElsewhere,
  title: rules.checkedElsewhere,
  description: rules.checkedElsewhere,
  describe: rules.checkedElsewhere,
  rememberApproval: rules.checkedElsewhere,
  tags: rules.checkedElsewhere,
  allowedRoles: rules.checkedElsewhere,
  runsBefore: rules.checkedElsewhere,
  followedBy: rules.checkedElsewhere,
  rateLimit: rules.checkedElsewhere,
  health: rules.checkedElsewhere,
  parallel: rules.checkedElsewhere,
  repeatable: rules.checkedElsewhere,
};

/** Where a remote agent is, and how its tool differs from the default. */
export interface A2aOptions extends Partial<Pick<Tool<{ task: string }>, keyof typeof toolFields>> {
  /** Required. The agent's address, or its card's if it ends in `.json`. */
  url: string | URL;
  /**
   * An object, or a function of `{ identity, refresh }`.
   *
   * A function is called before each request, and once more with `refresh: true` after a 401.
   */
  headers?:
    | HeaderValues
    | ((request: { identity?: Identity; refresh: boolean }) => HeaderValues | Promise<HeaderValues>);
  /** Other origins to which the card may send requests and your headers. */
  trustedOrigins?: readonly string[];
  /**
   * Default: `write`.
   *
   * For `read` or `idempotent`, a task that fails midway is a plain failure, and a reload before its id has come sends
   * the same message again.
   */
  effect?: Tool['effect'];
  /** Default: true, except for a `read`. */
  needsApproval?: Tool<{ task: string }>['needsApproval'];
  /** Working time before the task is cancelled. Default: 240,000. */
  timeoutMs?: number;
  /** How long the agent may stay silent. Default: 30,000. */
  stallMs?: number;
  /**
   * The first wait between lookups. Default: 500.
   *
   * Later waits grow to five times that. Five failed lookups in a row end the call.
   */
  pollIntervalMs?: number;
}

/** The checked options that concern the connection. */
export interface Remote {
  cardUrl: URL;
  origins: string[];
  /** Absent if the owner gave none. */
  headersOf?(identity: Identity | undefined): OwnerHeaders;
  stallMs: number;
  pollIntervalMs: number;
}

const known: OptionRules<A2aOptions> = {
  url: rules.url,
  headers: rules.headers,
  trustedOrigins: mustBe(
    'a list of origins, such as https://agents.example',
    (origins) =>
      Array.isArray(origins) && origins.every((origin) => webUrl(origin)?.origin === String(origin)),
  ),
  effect: rules.checkedElsewhere,
  needsApproval: rules.checkedElsewhere,
  timeoutMs: rules.checkedElsewhere,
  stallMs: rules.milliseconds,
  pollIntervalMs: rules.milliseconds,
  ...toolFields,
};

export function readRemote(options: A2aOptions): Remote {
  checkOptions(options, known);
  const { url, headers, trustedOrigins = [], stallMs = 30_000, pollIntervalMs = 500 } = options;
  const cardUrl = webUrl(url) as URL;
  if (!cardUrl.pathname.endsWith('.json'))
    cardUrl.pathname = cardUrl.pathname.replace(/\/?$/, '/.well-known/agent-card.json');
  const headersOf = headers && byIdentity(headers, stallMs);
  return { cardUrl, origins: [cardUrl.origin, ...trustedOrigins], headersOf, stallMs, pollIntervalMs };
}

const noHeaders = (isLate: boolean) =>
  new RemoteFault(
    `was not called: the headers option ${isLate ? 'gave nothing in time' : 'threw, or gave an invalid header'}`,
    true,
  );

/** The calls of one identity share a refresh, and never get another's. */
function byIdentity(headers: A2aOptions['headers'], timeoutMs: number): Remote['headersOf'] {
  const made = new WeakMap<object, OwnerHeaders>();
  const nobody = {};
  return (identity) => {
    const key = Object(identity ?? nobody);
    const source =
      typeof headers === 'function'
        ? (request: { refresh: boolean }) => headers({ identity, ...request })
        : headers;
    const own = made.get(key) ?? new OwnerHeaders(source, timeoutMs, noHeaders);
    made.set(key, own);
    return own;
  };
}
