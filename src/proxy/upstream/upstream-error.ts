import { APIError } from 'openai';
import { ProxyError } from '../proxy-error.js';
import type { Redact } from './redact.js';

const final = { 'x-should-retry': 'false' };

/** Says why a call failed, with a status that tells the browser whether to try again. */
export function upstreamError(error: unknown, redact: Redact): ProxyError {
  if (!(error instanceof APIError) || error.status === undefined) {
    return new ProxyError(502, 'upstream_unreachable', 'The proxy could not reach the model provider.');
  }
  const { status } = error;
  // Redacting comes first, so that the cut cannot leave half a key.
  const quote = (value: unknown) => (typeof value === 'string' ? redact(value).slice(0, 1000) : undefined);
  const said = quote(Object(error.error).message) ?? `HTTP ${status}`;
  const details = { param: quote(error.param), upstreamCode: quote(error.code) };

  // Gemini reports a wrong key as a 400. The provider's words are withheld: they often quote part of the key.
  if (status === 401 || status === 403 || (status === 400 && /\bapi[ _-]?key\b/i.test(said))) {
    const message = `The model provider refused the proxy's API key (HTTP ${status}). The site's owner should check the key and its access to the model.`;
    return new ProxyError(502, 'upstream_auth_failed', message, { headers: final });
  }
  if (status === 402 || error.code === 'insufficient_quota') {
    const message = "The site's account with the model provider is out of credit.";
    return new ProxyError(402, 'upstream_quota_exceeded', message, details);
  }
  if (status === 404 || status < 400) {
    const message = `The model provider has no such model or route. The site's owner should check the proxy's base URL and model name. The provider said: ${said}`;
    return new ProxyError(424, 'upstream_not_found', message, details);
  }

  const passing = { ...details, headers: retryHeaders(error.headers) };
  if (status === 429) {
    return new ProxyError(429, 'upstream_rate_limited', `The model provider is busy: ${said}`, passing);
  }
  if (status === 408 || status >= 500) {
    const message = `The model provider failed: ${said}`;
    return new ProxyError(status === 503 ? 503 : 502, 'upstream_failed', message, passing);
  }
  const code = error.code === 'context_length_exceeded' ? error.code : 'upstream_rejected';
  return new ProxyError(400, code, `The model provider refused the request: ${said}`, details);
}

function retryHeaders(headers: Headers | undefined): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name of ['retry-after', 'retry-after-ms']) {
    const value = headers?.get(name);
    if (value && /^([\d.]+|\w{3}, [\w :]{20} GMT)$/.test(value)) kept[name] = value;
  }
  return kept;
}
