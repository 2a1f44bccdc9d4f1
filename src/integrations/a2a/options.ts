import type { Connection, Identity, Tool } from '../../sdk/index.js';
import { checkedElsewhere, type OptionRules, rules, webUrl } from '../shared/option-rules.js';
import { OwnerHeaders } from '../shared/owner-headers.js';
import { checkOptions } from '../shared/set-up.js';
import { RemoteFault } from './remote-fault.js';

type HeaderValues = Record<string, string>;

/** Passed on to the tool, and checked when it is registered. A sub-agent takes the same. */
const toolFields = {
  ...checkedElsewhere('name', 'title', 'description', 'describe', 'rememberApproval', 'tags', 'allowedRoles'),
  ...checkedElsewhere('runsBefore', 'followedBy', 'rateLimit', 'health', 'parallel', 'repeatable'),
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

const known: OptionRules<A2aOptions> = {
  url: rules.url,
  headers: rules.headers,
  trustedOrigins: [
    (origins) => Array.isArray(origins) && origins.every((each) => webUrl(each)?.origin === String(each)),
    'a list of origins, such as https://agents.example',
  ],
  ...checkedElsewhere('effect', 'needsApproval', 'timeoutMs'),
  stallMs: rules.milliseconds,
  pollIntervalMs: rules.milliseconds,
  ...toolFields,
};

export type Remote = ReturnType<typeof readRemote>;

/** Checks the options, and gives those that concern the connection. */
export function readRemote(options: A2aOptions) {
  checkOptions(options, known);
  const { url, headers, trustedOrigins = [], stallMs = 30_000, pollIntervalMs = 500 } = options;
  const cardUrl = webUrl(url) as URL;
  if (!cardUrl.pathname.endsWith('.json'))
    cardUrl.pathname = cardUrl.pathname.replace(/\/?$/, '/.well-known/agent-card.json');
  const headersOf = headers && byIdentity(headers, stallMs);
  return { cardUrl, origins: [cardUrl.origin, ...trustedOrigins], headersOf, stallMs, pollIntervalMs };
}

function noHeaders(isLate: boolean): RemoteFault {
  const cause = isLate ? 'gave nothing in time' : 'threw, or gave an invalid header';
  return new RemoteFault(`was not called: the headers option ${cause}`, true);
}

/** The calls of one identity share a refresh, and never get another's. */
function byIdentity(headers: A2aOptions['headers'], timeoutMs: number) {
  const made = new WeakMap<object, OwnerHeaders>();
  const nobody = {};
  return (identity: Identity | undefined): OwnerHeaders => {
    const source: Connection['headers'] =
      typeof headers === 'function' ? (request) => headers({ identity, ...request }) : headers;
    const key = Object(identity ?? nobody);
    const own = made.get(key) ?? new OwnerHeaders(source, timeoutMs, noHeaders);
    made.set(key, own);
    return own;
  };
}
