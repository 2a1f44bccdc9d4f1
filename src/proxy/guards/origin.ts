import type { MiddlewareHandler } from 'hono';
import { markerHeader } from '../auth/caller.js';
import { OptionError, webUrl } from '../option-error.js';
import { ProxyError } from '../proxy-error.js';

const exposedHeaders = `retry-after, retry-after-ms, x-should-retry, x-request-id, www-authenticate, date, ${markerHeader}`;

/**
 * Refuses pages of other sites, and answers CORS for the allowed ones.
 * A request with no Origin comes from a program, which could claim any origin, so it is left to `auth`.
 * A refused page may read the 403 on the path that ends in `readablePath`. Elsewhere it sees a lost connection.
 */
export function originGuard(allowedOrigins: readonly string[], readablePath?: string): MiddlewareHandler {
  const allowed = readOrigins(allowedOrigins);
  return async (context, next) => {
    const origin = context.req.header('origin');
    const isPreflight = context.req.method === 'OPTIONS';
    if (origin !== undefined && !allowed.has(origin)) {
      const isReadable = readablePath !== undefined && context.req.path.endsWith(readablePath);
      if (!isReadable || !isPreflight) throw refusal(origin, isReadable);
    }
    if (isPreflight) context.res = preflight(context.req.raw);
    else await next();

    const { headers } = context.res;
    headers.append('vary', 'Origin');
    if (origin === undefined) return;
    for (const [name, value] of Object.entries(readableBy(origin))) headers.set(name, value);
  };
}

const readableBy = (origin: string) => ({
  'access-control-allow-origin': origin,
  'access-control-expose-headers': exposedHeaders,
});

function refusal(origin: string, isReadable: boolean): ProxyError {
  const shown = origin.slice(0, 200);
  const message = `Pages on ${shown} may not use this proxy. Its owner can add them to allowedOrigins.`;
  const cause =
    origin === 'null'
      ? 'A page with no origin was refused: a local file, or a sandboxed frame. Serve it over http or https.'
      : `A page on ${shown} was refused. If it is yours, add that origin to \`allowedOrigins\`.`;
  const headers = { vary: 'Origin', ...(isReadable && readableBy(origin)) };
  return new ProxyError(403, 'origin_not_allowed', message, { headers, cause });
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
