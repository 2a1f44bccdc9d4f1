import type { MiddlewareHandler } from 'hono';
import { markerHeader } from '../auth/caller-identity.js';
import { OptionError, webUrl } from '../option-error.js';
import { ProxyError } from '../proxy-error.js';

const exposedHeaders = `retry-after, retry-after-ms, x-should-retry, x-request-id, date, ${markerHeader}`;

/**
 * Refuses pages of other sites, and answers CORS for the allowed ones.
 * A request with no Origin comes from a program, which could claim any origin, so it is left to `auth`.
 */
export function originGuard(allowedOrigins: readonly string[]): MiddlewareHandler {
  const allowed = readOrigins(allowedOrigins);
  return async (context, next) => {
    const origin = context.req.header('origin');
    if (origin !== undefined && !allowed.has(origin)) {
      const message = `Pages on ${origin.slice(0, 200)} may not use this proxy. Its owner can add them to allowedOrigins.`;
      throw new ProxyError(403, 'origin_not_allowed', message, { headers: { vary: 'Origin' } });
    }
    if (context.req.method === 'OPTIONS') context.res = preflight(context.req.raw);
    else await next();

    const { headers } = context.res;
    headers.append('vary', 'Origin');
    if (origin === undefined) return;
    headers.set('access-control-allow-origin', origin);
    headers.set('access-control-expose-headers', exposedHeaders);
  };
}

/** Any request header is allowed: the owner's `auth` may need it, and none is sent upstream. */
function preflight(request: Request): Response {
  return new Response(null, {
    status: 204,
    headers: {
      'access-control-allow-methods': 'POST',
      'access-control-allow-headers': request.headers.get('access-control-request-headers') ?? 'content-type',
      'access-control-max-age': '7200',
      vary: 'Access-Control-Request-Headers',
    },
  });
}

function readOrigins(origins: readonly string[]): Set<string> {
  if (!Array.isArray(origins)) {
    throw new OptionError('allowedOrigins', "must list your site's origins, such as https://shop.example.");
  }
  const read = (origin: string): string => {
    const url = webUrl(origin);
    if (url && url.href === `${url.origin}/` && !origin.includes('*')) return url.origin;
    throw new OptionError(
      'allowedOrigins',
      `has "${origin}", which is not an origin. Give a scheme, host and optional port, with no path or wildcard.`,
    );
  };
  return new Set(origins.map(read));
}
