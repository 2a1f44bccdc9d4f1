import { Hono, type MiddlewareHandler } from 'hono';
import { authGuard } from './guards/auth.js';
import { originGuard } from './guards/origin.js';
import { pinRequest } from './guards/pin-request.js';
import { readBody } from './guards/read-body.js';
import { checkOptions, defaults, type ProxyOptions } from './options.js';
import { asProxyError, ProxyError } from './proxy-error.js';
import { relayStream, relayWhole } from './relay.js';
import { createUpstream } from './upstream/call.js';

/**
 * Makes the handler that stands between the browser and the model provider. It answers
 * `POST <any mount>/chat/completions`, keeps the key, and holds no conversation.
 *
 * @throws TypeError if a setting is missing or wrong. The handler itself never rejects.
 */
export function createProxy(options: ProxyOptions): (request: Request) => Promise<Response> {
  checkOptions(options);
  const { maxBodyBytes = defaults.maxBodyBytes, keepAliveMs = defaults.keepAliveMs } = options;
  const models = new Map(Object.entries(options.models));
  const upstream = createUpstream(options.upstream);

  const app = new Hono<{ Bindings: { controller: AbortController } }>();
  app.onError((error) => asProxyError(error).toResponse());
  app.use(originGuard(options.allowedOrigins), routeGuard, authGuard(options.auth));
  app.post('*', async ({ req, env: { controller } }) => {
    const request = pinRequest(await readBody(req.raw, maxBodyBytes), models);
    const reply = upstream(request, controller);
    if (!request.stream) return relayWhole(await reply);
    return relayStream(reply, keepAliveMs, () => controller.abort());
  });

  return async (request) => {
    // Listen before any await: Node adapters make the signal lazily, and miss a close that came earlier.
    const controller = new AbortController();
    if (request.signal.aborted) controller.abort();
    else request.signal.addEventListener('abort', () => controller.abort(), { once: true });
    return app.fetch(request, { controller });
  };
}

const routeGuard: MiddlewareHandler = async ({ req }, next) => {
  if (!req.path.endsWith('/chat/completions')) {
    throw new ProxyError(404, 'not_found', 'The proxy answers only POST <endpoint>/chat/completions.');
  }
  if (req.method !== 'POST') {
    throw new ProxyError(405, 'method_not_allowed', 'Use POST.', { headers: { allow: 'POST, OPTIONS' } });
  }
  await next();
};
