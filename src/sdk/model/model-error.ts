import { flagged, overMinuteLimit, perMinute, retryAfterMs, statedWaitMs } from '../../shared/refusals.js';
import { AgentError } from '../base/errors.js';
import { isObject, type Json, type JsonObject } from '../base/json.js';

/** A model call that gave no usable reply. */
export class ModelError extends AgentError {
  /** For a request that was refused as malformed: all that the endpoint said of what is wrong with it. */
  objection?: string;
  /** The prompt is past the model's context, or past a whole minute's tokens. */
  needsShorterPrompt?: boolean;

  constructor(
    code: string,
    message: string,
    /** The error is transient, so the same request is worth sending again. */
    readonly isTransient = false,
    readonly retryAfterMs = 0,
  ) {
    super(code, message);
  }
}

export function malformedCall(): ModelError {
  return new ModelError(
    'malformed_tool_call',
    'The model did not make its tool call in a form that can be run.',
  );
}

const codesByStatus: Record<number, string> = { 401: 'unauthorized', 403: 'forbidden', 429: 'rate_limited' };
/** These come with statuses that are usually transient, but last until the site owner acts or the period ends. */
const permanentCodes = /^(budget_exceeded|insufficient_quota|upstream_(auth_failed|quota_exceeded))$/;
const tooLong = /context[ _](length|size|window)|prompt is too long|input token count|range of input length/i;

/** Reads an error from a refused request or from inside a stream. Some providers wrap it in a list. */
export function providerError(body: Json | undefined, response?: Response): ModelError {
  const outer = Array.isArray(body) ? body[0] : body;
  const inner = isObject(outer) ? (outer.error ?? outer) : outer;
  const fields: JsonObject = isObject(inner) ? inner : { message: inner ?? null };
  const { code, type, param, upstream_code: upstreamCode } = fields;
  const status =
    response?.status ??
    [fields.status, fields.status_code, code].map(Number).find((value) => value >= 400 && value < 600) ??
    (type === 'invalid_request_error' ? 400 : 500);
  const message = wordsIn(fields.message ?? fields.detail).slice(0, 1000);
  const isObjection = status === 400 || status === 422;

  const codes = [code, upstreamCode];
  if (codes.includes('tool_use_failed')) return malformedCall();
  let name = typeof code === 'string' && /^[a-z]\w{0,63}$/.test(code) ? code : codesByStatus[status];
  const whole = wordsIn(fields).slice(0, 10_000);
  const isLimit = status === 413 || status === 429;
  const isOverLimit = isLimit && !!overMinuteLimit(message);
  // Some providers give a per-minute limit the status of a long prompt, or the code of an empty account.
  const waitMs = statedWaitMs(whole);
  const isThrottled =
    isLimit && (status === 413 || name === 'insufficient_quota') && (waitMs > 0 || perMinute.test(whole));
  if (response?.status === 401) name = 'unauthorized';
  else if (isThrottled) name = 'rate_limited';
  else if (flagged.test(status === 403 ? whole : `${codes}`)) name = 'content_filter';
  else if (isObjection && tooLong.test(`${codes} ${message}`)) name = 'context_length_exceeded';
  name ??= 'model_error';

  const advice = response?.headers.get('x-should-retry');
  const isTransient = isThrottled || status === 408 || status === 429 || (status >= 500 && status !== 501);
  const error = new ModelError(
    name,
    message || (response ? `The endpoint answered with HTTP ${status}.` : 'The model failed in mid-reply.'),
    (advice ? advice === 'true' : isTransient) && !permanentCodes.test(name) && !isOverLimit,
    (response && retryAfterMs(response.headers)) || waitMs,
  );
  error.needsShorterPrompt = isOverLimit || name === 'context_length_exceeded';
  if (isObjection) error.objection = `${wordsIn(param)} ${message}`;
  return error;
}

/** Some servers give a list of findings, each of which repeats the part of the request that it refuses. */
function wordsIn(said: Json | undefined): string {
  if (typeof said === 'string') return said;
  return said ? JSON.stringify(said, (key, value) => (key === 'input' ? undefined : value)) : '';
}
