import { APIError } from 'openai';
import { type Fields, isFields } from '../guards/pinned-request.js';
import { ProxyError } from '../proxy-error.js';
import type { Redactor } from './redact.js';

const final = { 'x-should-retry': 'false' };

const tooLong = [
  /context_length_exceeded|exceed_context_size|model_context_window_exceeded/,
  /maximum (context|prompt|model) (length|size|window)/i,
  /exceed\w* (the )?(\S+ ){0,3}context[ _](length|size|window|limit)/i,
  /context (length|size|window) (has been |is |was )?exceeded/i,
  /(prompt|input) is too long|reduce the length of the messages/i,
  /input token count.{0,40} exceeds|range of input length|exceeded model token limit|`inputs` tokens \+/i,
];

/** Within a stream there is no HTTP status, and often only a name. */
const statusByName: [RegExp, number][] = [
  [/invalid_api_key|authentication|permission|unauthenticated/i, 401],
  [/rate_limit|too_many_requests|resource_exhausted|throttl/i, 429],
  [/overloaded|unavailable/i, 503],
  [
    /invalid_?(request|argument|prompt|parameter|image)|bad_?request|tool_use_failed|content_filter|data_inspection/i,
    400,
  ],
];

export const interrupted = () =>
  new ProxyError(502, 'upstream_interrupted', "The model provider's reply was cut short.");

/** The error in a body, which providers send under `error`, in an array, as a string or bare. */
export function faultIn(body: unknown): Fields {
  const first = Array.isArray(body) ? body[0] : body;
  const found = first?.error ?? first;
  return isFields(found) ? found : { message: found };
}

/** Says why a call failed, with a status that tells the browser whether to try again. */
export function upstreamError(error: unknown, redact: Redactor): ProxyError {
  if (!(error instanceof APIError) || error.status === undefined) {
    return new ProxyError(502, 'upstream_unreachable', 'The proxy could not reach the model provider.');
  }
  return classify(error.status, Object(error.error), redact, error.headers);
}

/** The same for an error that came within a 200 reply. */
export function errorInReply(body: unknown, redact: Redactor): ProxyError {
  const fault = faultIn(body);
  const stated = [fault.status_code, fault.status, fault.code]
    .map(Number)
    .find((code) => code >= 400 && code < 600);
  const names = JSON.stringify([fault.code, fault.type, fault.status]);
  return classify(stated ?? statusByName.find(([name]) => name.test(names))?.[1] ?? 502, fault, redact);
}

/** FastAPI lists its complaints, each with the input at fault. That is left out: it may be a whole message. */
function wordsOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(wordsOf).filter(Boolean).join('; ');
  if (!isFields(value)) return '';
  if (typeof value.msg === 'string')
    return [[value.loc].flat().join('.'), value.msg].filter(Boolean).join(': ');
  // OpenRouter keeps the words of the provider behind it in `metadata.raw`.
  return wordsOf([value.message ?? value.detail, Object(value.metadata).raw]);
}

function classify(status: number, fault: Fields, redact: Redactor, headers?: Headers): ProxyError {
  const quote = (value: unknown) => (typeof value === 'string' && value ? redact.quote(value) : undefined);
  const said = quote(wordsOf(fault)) ?? `HTTP ${status}`;
  const details = { param: quote(fault.param), upstreamCode: quote(fault.code) };
  const refusal = (code: string) =>
    new ProxyError(400, code, `The model provider refused the request: ${said}`, details);

  // Its words quote what the model wrote, which may look like any other fault.
  if (fault.code === 'tool_use_failed') return refusal('upstream_rejected');
  // Gemini reports a wrong key as a 400. The provider's words are withheld: they often quote part of the key.
  if (status === 401 || status === 403 || (status === 400 && /\bapi[ _-]?key\b/i.test(said))) {
    const message = `The model provider refused the proxy's API key (HTTP ${status}). The site's owner should check the key and its access to the model.`;
    return new ProxyError(502, 'upstream_auth_failed', message, { headers: final });
  }
  const evidence = `${details.upstreamCode} ${quote(fault.type)} ${said}`;
  if (status === 402 || /insufficient_quota|Arrearage|credit balance is too low/.test(evidence)) {
    const message = "The site's account with the model provider is out of credit.";
    return new ProxyError(402, 'upstream_quota_exceeded', message, details);
  }
  if (status === 404 || status < 400) {
    const message = `The model provider has no such model or route. The site's owner should check the proxy's base URL and model name. The provider said: ${said}`;
    return new ProxyError(424, 'upstream_not_found', message, details);
  }

  const passing = { ...details, headers: retryHeaders(headers) };
  if (status === 429) {
    return new ProxyError(429, 'upstream_rate_limited', `The model provider is busy: ${said}`, passing);
  }
  if (status === 413 || tooLong.some((words) => words.test(evidence)))
    return refusal('context_length_exceeded');
  if (status === 408 || status >= 500) {
    const message = `The model provider failed: ${said}`;
    return new ProxyError(status === 503 ? 503 : 502, 'upstream_failed', message, passing);
  }
  return refusal('upstream_rejected');
}

function retryHeaders(headers: Headers | undefined): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name of ['retry-after', 'retry-after-ms']) {
    const value = headers?.get(name);
    if (value && /^([\d.]+|\w{3}, [\w :]{20} GMT)$/.test(value)) kept[name] = value;
  }
  return kept;
}
