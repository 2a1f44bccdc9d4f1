import type { MiddlewareHandler } from 'hono';
import type { ProxyOptions } from '../options.js';
import { ProxyError } from '../proxy-error.js';

/** Asks the owner's function about each request, before its body is read. */
export function authGuard(auth: ProxyOptions['auth']): MiddlewareHandler {
  return async (context, next) => {
    if (auth !== 'anonymous' && !(await admits(() => auth(context.req.raw)))) {
      throw new ProxyError(401, 'unauthorized', 'Sign in to use the assistant.');
    }
    await next();
  };
}

async function admits(ask: () => unknown): Promise<boolean> {
  try {
    const verdict = await ask();
    // Middleware often refuses by returning a response or an error; neither may pass for a user.
    const isRefusal = verdict instanceof Error || Object(verdict)[Symbol.toStringTag] === 'Response';
    return Boolean(verdict) && !isRefusal && !(verdict instanceof Response);
  } catch {
    return false;
  }
}
