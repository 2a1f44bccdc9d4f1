import { AgentError } from '../errors.js';
import { isObject, type Json } from '../json.js';

/** A model call that gave no usable reply. */
export class ModelError extends AgentError {
  constructor(
    code: string,
    message: string,
    /** The fault may pass, so the same request is worth sending again. */
    readonly passing = false,
    readonly retryAfterMs = 0,
  ) {
    super(code, message);
  }
}

const codesByStatus: Record<number, string> = { 401: 'unauthorized', 403: 'forbidden', 429: 'rate_limited' };
/** These come with statuses that usually pass, but stay until the owner acts. */
const lastingCodes = ['upstream_auth_failed', 'insufficient_quota'];

/** Reads an error from a refused request or from inside a stream. Some providers wrap it in a list. */
export function providerError(
  body: Json | undefined,
  httpStatus?: number,
  retryAfterMs?: number,
): ModelError {
  const outer = Array.isArray(body) ? body[0] : body;
  const inner = isObject(outer) ? (outer.error ?? outer) : outer;
  const { code, message, type } = isObject(inner) ? inner : { code: null, message: inner, type: null };
  const status = httpStatus ?? (Number(code) || (type === 'invalid_request_error' ? 400 : 500));
  const name = typeof code === 'string' && /^[a-z]\w{0,63}$/.test(code) ? code : codesByStatus[status];
  const said = typeof message === 'string' && message.slice(0, 1000);
  return new ModelError(
    name ?? 'model_error',
    said ||
      (httpStatus ? `The endpoint answered with HTTP ${httpStatus}.` : 'The model failed in mid-reply.'),
    (status === 408 || status === 429 || (status >= 500 && status !== 501)) &&
      !lastingCodes.includes(name ?? ''),
    retryAfterMs,
  );
}
