import { amount, check, OptionError, webUrl } from '../option-error.js';

export interface UpstreamOptions {
  /** The URL that `/chat/completions` is added to. */
  baseURL: string;
  /** Leave it out for a server that needs no key. */
  apiKey?: string | undefined;
  /** How long the provider may stay silent, before or within a reply. Default: 4 minutes. */
  timeoutMs?: number | undefined;
  /** Sends the request in place of the global `fetch`, such as to a model in the same process. */
  fetch?: (request: Request) => Promise<Response>;
}

export interface ModelOptions {
  /** The provider's name for the model. */
  name: string;
  /** In place of the proxy's `maxOutputTokens`. */
  maxOutputTokens?: number | undefined;
  /** The price of a million tokens, for the cost in logs and metrics. */
  price?: { input: number; output: number } | undefined;
}

export function checkUpstream(upstream: UpstreamOptions): void {
  const url = webUrl(upstream?.baseURL);
  if (!url) {
    throw new OptionError('upstream.baseURL', 'must be an http(s) URL, such as https://api.openai.com/v1.');
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new OptionError('upstream.baseURL', 'must hold no credentials, query or fragment.');
  }
  if (/\/chat\/completions\/?$/.test(url.pathname)) {
    throw new OptionError('upstream.baseURL', 'must leave out /chat/completions, which the proxy adds.');
  }
  const key = upstream.apiKey ?? '';
  if (typeof key !== 'string' || !/^[!-~]*$/.test(key.trim())) {
    throw new OptionError('upstream.apiKey', 'must be ASCII text with no spaces or line breaks in it.');
  }
  if (upstream.timeoutMs !== undefined) check('upstream.timeoutMs', amount, upstream.timeoutMs);
}
