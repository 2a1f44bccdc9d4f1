import type { MiddlewareHandler } from 'hono';
import { originGuard } from '../proxy/guards/origin.js';
import { webUrl } from '../proxy/option-error.js';

/** The proxy's guard. With no list, it admits programs and the server's own pages. */
export function guardOrigins(allowedOrigins: readonly string[] | undefined): MiddlewareHandler {
  const guard = originGuard(allowedOrigins ?? [], '/journal/identity');
  if (allowedOrigins) return guard;
  return (context, next) => (isSameOrigin(context.req.raw) ? next() : guard(context, next));
}

/**
 * Behind a reverse proxy the URL has another scheme and perhaps another host, so the browser's word decides. No page
 * can set `Sec-Fetch-Site`. Browsers leave it out only over plain HTTP, and then the hosts are compared.
 */
function isSameOrigin({ headers, url }: Request): boolean {
  const site = headers.get('sec-fetch-site');
  if (site) return site === 'same-origin';
  const [page, own] = [webUrl(headers.get('origin')), new URL(url)];
  const isSecure = own.protocol === 'https:' || headers.get('x-forwarded-proto') === 'https';
  return page?.host === own.host && (page.protocol === 'https:' || !isSecure);
}
