import { AgentError, type Identity, type Tool } from '../../sdk/index.js';
import { parseUrl } from '../shared/parse-url.js';

type HeaderValues = Record<string, string>;

/** Where a remote agent is, and how its tool differs from the default. */
export interface A2aOptions
  extends Partial<
    Pick<
      Tool<{ task: string }>,
      | 'name'
      | 'title'
      | 'description'
      | 'describe'
      | 'tags'
      | 'allowedRoles'
      | 'rememberApproval'
      | 'parallel'
    >
  > {
  /** The agent's base address, or that of its card if it ends in `.json`. */
  url: string | URL;
  /** A function is asked before each request, and once more with `refresh: true` if that gets a 401. */
  headers?:
    | HeaderValues
    | ((request: { identity?: Identity; refresh: boolean }) => HeaderValues | Promise<HeaderValues>);
  /** Origins besides that of `url` to which the card may direct requests, and so `headers`. */
  trustedOrigins?: readonly string[];
  /** Default: `write`. */
  effect?: Tool['effect'];
  /** Default: true for a `write`. */
  needsApproval?: Tool<{ task: string }>['needsApproval'];
  /** How long the agent may work without finishing or asking. Default: 4 minutes. */
  timeoutMs?: number;
  /** How long one request may go unanswered, or a stream silent. Default: 30 s. */
  requestTimeoutMs?: number;
  /** The first wait before the task is looked up again. Later ones grow to five times that. Default: 500 ms. */
  pollMs?: number;
}

/** The checked options that concern the connection. */
export interface Remote {
  cardUrl: URL;
  origins: string[];
  headers: A2aOptions['headers'];
  requestTimeoutMs: number;
  pollMs: number;
}

export function need(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new AgentError('invalid_option', `A2A: ${problem}.`);
}

export function webUrl(address: unknown, base: string | undefined): URL | undefined {
  const url = address ? parseUrl(address as string, base) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

export function readRemote(options: A2aOptions): Remote {
  const { url, headers, trustedOrigins = [], requestTimeoutMs = 30_000, pollMs = 500 } = options ?? {};
  const cardUrl = webUrl(url, globalThis.location?.href);
  need(cardUrl, 'url must be an http or https address, with no user name or password');
  if (!cardUrl.pathname.endsWith('.json'))
    cardUrl.pathname = cardUrl.pathname.replace(/\/?$/, '/.well-known/agent-card.json');
  need(
    Array.isArray(trustedOrigins) &&
      trustedOrigins.every((origin) => webUrl(origin, undefined)?.origin === origin),
    'trustedOrigins must list origins, such as https://agents.example',
  );
  need(
    ['undefined', 'object', 'function'].includes(typeof headers),
    'headers must be an object or a function',
  );
  for (const [name, value] of Object.entries({ requestTimeoutMs, pollMs }))
    need(Number.isInteger(value) && value > 0 && value < 2 ** 28, `${name} must be a positive whole number`);
  return { cardUrl, origins: [cardUrl.origin, ...trustedOrigins], headers, requestTimeoutMs, pollMs };
}
