import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { etag } from 'hono/etag';
import type { Auth } from '../../proxy/auth/caller.js';
import { createIdentify } from '../../proxy/auth/identify.js';
import { originGuard } from '../../proxy/guards/origin.js';
import { createReadBody, discardUnread } from '../../proxy/guards/read-body.js';
import { check, OptionError } from '../../proxy/option-error.js';
import { ProxyError } from '../../proxy/proxy-error.js';
import { createWarn, type Warn } from '../../proxy/warnings.js';
import { parseExactJson } from '../../sdk/base/json.js';
import { createAgent } from '../../sdk/index.js';
import { loadPeer } from '../shared/set-up.js';
import { OpenContexts, shuttingDown } from './open-contexts.js';
import { type A2aServerOptions, optionsSchema } from './options.js';

/** Answers the requests of A2A callers. */
export interface A2aServer {
  (request: Request): Promise<Response>;
  /** How many contexts are in memory. */
  openContexts(): number;
  /**
   * Refuses new requests, gives tasks at work up to `graceMs` (default: 0) to finish, and ends every stream.
   * Unfinished tasks stay in the journal, and go on when their owners next call.
   */
  close(options?: { graceMs?: number }): Promise<void>;
}

/**
 * Serves an agent over A2A 1.0: its card at `GET <any mount>/.well-known/agent-card.json`, and JSON-RPC by `POST`.
 *
 * @throws TypeError if a setting is missing or wrong. The handler itself never rejects.
 */
export function createA2aServer(options: A2aServerOptions): A2aServer {
  const warn = createWarn(({ code, cause }) => report(new Error(`${code}: ${cause}`)));
  const { identify, guard } = createGuards(options, warn);
  const { maxBodyBytes = 2 ** 20, maxTasksPerCaller = 20 } = options;
  const { maxOpenContexts = 1000, idleTimeoutMs = 60_000 } = options;
  // A faulty tool or setting shows now, and not at the first call.
  if (typeof options.agent !== 'function') createAgent(options.agent).close();
  const report = (error: unknown): void => {
    Promise.resolve(error)
      .then(options.onError ?? console.error)
      .catch(() => {});
  };
  const contexts = new OpenContexts(options, { maxOpenContexts, maxTasksPerCaller, idleTimeoutMs }, report);
  const requests = new Set<() => void>();
  const readBody = createReadBody(maxBodyBytes, (text) => parseExactJson(text) ?? JSON.parse(text));
  const cardHeaders = { 'cache-control': 'max-age=300', 'last-modified': new Date().toUTCString() };
  let isClosing = false;

  async function answer(request: Request): Promise<Response> {
    if (isClosing) throw shuttingDown();
    if (/^(GET|HEAD)$/.test(request.method) && new URL(request.url).pathname.endsWith(cardPath))
      return Response.json(cardOf(options, request), { headers: cardHeaders });
    if (request.method !== 'POST')
      throw new ProxyError(404, 'not_found', `This agent answers GET ${cardPath}, and JSON-RPC by POST.`);

    const lifetime = new AbortController();
    setMaxListeners(0, lifetime.signal);
    const finish = (): void => {
      requests.delete(finish);
      lifetime.abort();
    };
    requests.add(finish);
    // Listen before any await: Node adapters make the signal lazily, and miss a close that came earlier.
    if (request.signal.aborted) finish();
    else request.signal.addEventListener('abort', finish);
    let response: Response | undefined;
    try {
      const identity = await identify(request);
      const body = Object(await readBody(request, JSON.stringify([identity.tenant, identity.user])));
      const { answerRpc } = await loadPeer('@a2a-js/sdk', () => import('./answer-rpc.js'));
      const caller = contexts.callerOf({ ...identity }, lifetime.signal);
      response = await answerRpc(caller, request, body, finish);
      return response;
    } finally {
      if (response?.headers.get('content-type') !== 'text/event-stream') finish();
    }
  }

  function refuse(error: unknown, request?: Request): Response {
    if (error instanceof ProxyError) {
      if (error.cause) warn(error.code, error.cause);
      return refusalOf(error, request);
    }
    report(error);
    return refusalOf(new ProxyError(500, 'internal_error', 'The agent could not handle the request.'));
  }

  const app = new Hono();
  app.use(discardUnread, guard);
  app.get('*', etag());
  // Hono hands only an `Error` to `onError`, and an owner's function may throw anything.
  app.all('*', ({ req }) => answer(req.raw).catch((error) => refuse(error, req.raw)));
  app.onError((error) => refuse(error));

  return Object.assign(async (request: Request) => app.fetch(request), {
    openContexts: () => contexts.size,
    async close({ graceMs = 0 } = {}) {
      isClosing = true;
      for (const end = Date.now() + graceMs; contexts.isBusy && Date.now() < end; ) await sleep(20);
      contexts.close();
      for (const finish of requests) finish();
    },
  });
}

function createGuards(options: A2aServerOptions, warn: Warn) {
  try {
    check('', optionsSchema, options);
    return {
      identify: createIdentify(options.auth as Auth, true, warn),
      guard: originGuard(options.allowedOrigins ?? []),
    };
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    throw new TypeError(`createA2aServer: \`${error.option}\` ${error.problem}`);
  }
}

/** A guard's refusal keeps its HTTP status and headers, with a JSON-RPC error for a body. */
function refusalOf(error: ProxyError, request?: Request): Response {
  const { status, headers } = error.toResponse();
  // A body of another media type is unsupported, not broken, as it is for the official SDK's server.
  const unreadable = /json/i.test(request?.headers.get('content-type') ?? 'json') ? -32700 : -32005;
  const code = error.code === 'invalid_json' ? unreadable : status < 500 ? -32600 : -32603;
  const message = error.message.replace(/\b(the|this) proxy\b/g, '$1 agent');
  return Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status, headers });
}

const cardPath = '/.well-known/agent-card.json';

const bearer = {
  securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
  securityRequirements: [{ schemes: { bearer: { list: [] } } }],
};

/** The card as JSON. Only the owner can say which credentials an `auth` function wants. */
function cardOf({ card, auth, url }: A2aServerOptions, request: Request): object {
  const { origin, pathname } = new URL(request.url);
  const { name, description, skills = [{ id: 'default', name, description }] } = card;
  const takesTokens = [auth].flat().some((way) => typeof way === 'object');
  const address = url ?? origin + (pathname.slice(0, -cardPath.length) || '/');
  return {
    version: '1.0.0',
    ...(takesTokens && bearer),
    ...card,
    skills: skills.map((skill) => ({ tags: ['assistant'], ...skill })),
    supportedInterfaces: [{ url: address, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: true, pushNotifications: false },
    defaultInputModes: ['text/plain', 'application/json'],
    defaultOutputModes: ['text/plain', 'application/json'],
  };
}
