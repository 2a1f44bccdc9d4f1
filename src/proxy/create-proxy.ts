import { Hono } from 'hono';
import { isObject } from '../sdk/base/json.js';
import { readRunIds } from '../shared/run-ids.js';
import { checkExpectedUser, identityOf, markerHeader } from './auth/caller.js';
import { type ClientInfo, createClientAddress } from './auth/client-address.js';
import { createIdentify } from './auth/identify.js';
import { Exchange, OpenExchanges, relayStream, relayWhole, shuttingDown } from './exchange.js';
import { originGuard } from './guards/origin.js';
import { createReadBody, discardUnread } from './guards/read-body.js';
import { findModel, invalid } from './guards/request-fields.js';
import { sanitizeChat, sanitizeEmbeddings } from './guards/sanitize.js';
import { createLimits, tokenBounds } from './limits/limits.js';
import { check } from './option-error.js';
import { defaults, optionsSchema, type ProxyOptions } from './options.js';
import { asProxyError, ProxyError } from './proxy-error.js';
import type { RequestRecord } from './request-record.js';
import { createModels } from './upstream/models.js';
import { createWarn } from './warnings.js';

export interface ProxyHandler {
  /** Give it the `connection` where you can: without an address, all anonymous visitors share one allowance. */
  (request: Request, connection?: ClientInfo | object): Promise<Response>;
  /** How many calls to the provider are under way. */
  openStreams(): number;
  /**
   * Refuses new requests with `shutting_down`, and ends those still open after `graceMs` (default: 0) with
   * the same error. Resolves once their budgets are settled, so that Redis can then be closed.
   */
  close(options?: { graceMs?: number | undefined }): Promise<void>;
}

const routes = [
  ['chat', '/chat/completions'],
  ['embeddings', '/embeddings'],
  ['identity', '/identity'],
] as const;

/** Whether a path is one of the session server's, which may share the proxy's base address. */
export const isForSessions = (pathname: string): boolean =>
  /\/(journal\/\w+|support\/(list|read))$/.test(pathname);

const noSessions =
  'A page asked the proxy for stored sessions. Start the command with --sessions, or send that path to createSessionServer.';

const noAddress =
  'The proxy was not told the client address, so all anonymous visitors share one allowance. Call it as proxy(request, { address }).';

/** Made apart from the request's other closures, or it would keep the body in memory for the whole stream. */
const markingLocal = (record: RequestRecord) => () => Object.assign(record, { countedLocally: true });

/**
 * Makes the handler that stands between the browser and the model provider. It answers
 * `POST <any mount>/chat/completions`, `/identity` and `/embeddings`, keeps the key, and holds no conversation.
 *
 * @throws TypeError if a setting is missing or wrong. The handler itself never rejects.
 */
export function createProxy(options: ProxyOptions): ProxyHandler {
  check('', optionsSchema, options);
  const { upstream, embeddingModels, systemPrompt } = options;
  const { maxBodyBytes = defaults.maxBodyBytes, keepAliveMs = defaults.keepAliveMs } = options;
  const warn = createWarn(options.onWarning);
  const modelsOf = {
    chat: createModels('models', options.models, upstream, warn),
    embeddings: embeddingModels && createModels('embeddingModels', embeddingModels, upstream, warn),
  };
  const identify = createIdentify(options.auth, false, warn);
  const clientAddress = createClientAddress(options.trustedProxies);
  const admit = createLimits(options, warn);
  const readBody = createReadBody(maxBodyBytes);
  const open = new OpenExchanges();

  async function answer(exchange: Exchange): Promise<Response> {
    const { request, record } = exchange;
    const models = record.route === 'identity' ? undefined : record.route && modelsOf[record.route];
    if (!models && record.route !== 'identity') {
      const message =
        'The proxy answers POST <endpoint>/chat/completions, /identity and, with embeddingModels, /embeddings.';
      const cause = isForSessions(new URL(request.url).pathname) ? noSessions : undefined;
      throw new ProxyError(404, 'not_found', message, { cause });
    }
    if (request.method !== 'POST') {
      throw new ProxyError(405, 'method_not_allowed', 'Use POST.', { headers: { allow: 'POST, OPTIONS' } });
    }

    if (open.isClosing) throw shuttingDown;

    const caller = await identify(request);
    Object.assign(record, caller);
    const identity = identityOf(caller, options.auth);
    if (!models) {
      exchange.endUnreported();
      // The date lets the page judge the age of what it has stored, whatever its own clock says.
      return Response.json(identity, {
        headers: { 'cache-control': 'no-store', date: new Date().toUTCString() },
      });
    }
    checkExpectedUser(request, identity);
    if (!caller.user && !record.address) warn('no_client_address', noAddress);
    const reserve = await admit(caller, record.address, markingLocal(record));

    const sender = caller.user ? identity.id : `${identity.id} ${record.address}`;
    const body = await readBody(request, sender);
    if (!isObject(body)) throw invalid('The request body must be a JSON object.');
    const [alias, model] = findModel(body, models);
    record.alias = alias;
    const maxOutputTokens = model.maxOutputTokens ?? options.maxOutputTokens ?? defaults.maxOutputTokens;
    const sanitized =
      record.route === 'chat' ? sanitizeChat(body, maxOutputTokens, systemPrompt) : sanitizeEmbeddings(body);

    const bounds = tokenBounds(sanitized);
    const settle = await reserve(bounds.input + bounds.output);
    const showsUsage = Object(body.stream_options).include_usage === true;
    const reply = exchange.call({ bounds, settle, showsUsage }, (signal) => model.call(sanitized, signal));
    return sanitized.body.stream
      ? relayStream(reply, keepAliveMs, exchange.disconnect)
      : relayWhole(await reply);
  }

  const app = new Hono<{ Bindings: { exchange: Exchange } }>();
  app.use(discardUnread, originGuard(options.allowedOrigins, '/identity'));
  // Hono hands only an `Error` to `onError`, and an owner's function may throw anything.
  app.all('*', ({ env }) => answer(env.exchange).catch((error) => Promise.reject(asProxyError(error))));
  app.onError(async (error, { env }) => {
    const fault = asProxyError(error);
    await env.exchange.end(fault);
    return fault.toResponse();
  });

  const handle = async (request: Request, connection?: ClientInfo | object) => {
    const exchange = new Exchange(request, options.onRequestEnd, warn);
    const { pathname } = new URL(request.url);
    const [route] = routes.find(([, path]) => pathname.endsWith(path)) ?? [];
    const address = clientAddress(request, connection);
    Object.assign(exchange.record, route && { route }, address && { address }, readRunIds(request.headers));
    const response = await open.track(exchange, async () => app.fetch(request, { exchange }));
    response.headers.set('x-request-id', exchange.record.id);
    response.headers.set(markerHeader, '1');
    return response;
  };
  return Object.assign(handle, {
    openStreams: () => open.countCalls(),
    close: ({ graceMs = 0 } = {}) => open.close(graceMs),
  });
}
