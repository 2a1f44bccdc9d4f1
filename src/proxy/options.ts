/** What `createProxy` takes. Nothing is read from the environment. */
export interface ProxyOptions {
  /** The OpenAI-compatible provider. */
  upstream: {
    /** The URL that `/chat/completions` is added to. */
    baseURL: string;
    /** Leave it out for a server that needs no key. */
    apiKey?: string | undefined;
    /** How long the provider may stay silent, before or within a reply. Default: 4 minutes. */
    timeoutMs?: number | undefined;
    /** Sends the request in place of the global `fetch`, such as to a model in the same process. */
    fetch?: (request: Request) => Promise<Response>;
  };
  /** Alias to provider model name. The browser can name only these; the SDK asks for `default`. */
  models: Record<string, string>;
  /** The origins whose pages may call the proxy, its own included, such as `https://shop.example`. */
  allowedOrigins: readonly string[];
  /**
   * `anonymous` lets anyone in. A function lets a request in by returning `true` or the signed-in user,
   * and refuses it by returning nothing or `false`, or by throwing. It must not read the body.
   */
  auth: 'anonymous' | ((request: Request) => Verdict | Promise<Verdict>);
  /** The largest request body. Default: 2 MiB. */
  maxBodyBytes?: number | undefined;
  /** The gap between comments sent while a streamed reply is silent. Default: 15 s. */
  keepAliveMs?: number | undefined;
}

type Verdict = boolean | object | null | undefined;

export const defaults = { timeoutMs: 240_000, maxBodyBytes: 2 * 1024 * 1024, keepAliveMs: 15_000 };

/** A setting that cannot work. The message never repeats a value that might be a secret. */
export class OptionError extends TypeError {
  constructor(
    readonly option: string,
    readonly problem: string,
  ) {
    super(`createProxy: \`${option}\` ${problem}`);
  }
}

function webUrl(value: unknown): URL | undefined {
  const url = typeof value === 'string' && URL.canParse(value) ? new URL(value) : undefined;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

function checkUpstream(upstream: ProxyOptions['upstream'] | undefined): void {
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
  const key = upstream?.apiKey ?? '';
  if (typeof key !== 'string' || !/^[!-~]*$/.test(key.trim())) {
    throw new OptionError('upstream.apiKey', 'must be ASCII text with no spaces or line breaks in it.');
  }
}

function checkOrigins(origins: readonly string[]): void {
  if (!Array.isArray(origins)) {
    throw new OptionError('allowedOrigins', "must list your site's origins, such as https://shop.example.");
  }
  for (const origin of origins) {
    const url = webUrl(origin);
    if (url && url.href === `${url.origin}/` && !origin.includes('*')) continue;
    throw new OptionError(
      'allowedOrigins',
      `has "${origin}", which is not an origin. Give a scheme, host and optional port, with no path or wildcard.`,
    );
  }
}

/** Throws an `OptionError` for the first setting that is wrong. */
export function checkOptions(options: ProxyOptions): void {
  checkUpstream(options?.upstream);
  const names = typeof options.models === 'object' ? Object.values(options.models ?? {}) : [];
  if (
    Array.isArray(options.models) ||
    !names.length ||
    names.some((name) => typeof name !== 'string' || !name)
  ) {
    throw new OptionError(
      'models',
      "must give the provider's model name for at least one alias, such as default.",
    );
  }
  checkOrigins(options.allowedOrigins);
  if (options.auth !== 'anonymous' && typeof options.auth !== 'function') {
    throw new OptionError(
      'auth',
      "must be chosen: 'anonymous' lets anyone spend your model budget, or give a function that checks each request.",
    );
  }
  const { maxBodyBytes, keepAliveMs, upstream } = options;
  const amounts = { maxBodyBytes, keepAliveMs, 'upstream.timeoutMs': upstream.timeoutMs };
  for (const [name, value] of Object.entries(amounts)) {
    if (value === undefined || (Number.isInteger(value) && value > 0 && value < 2 ** 31)) continue;
    throw new OptionError(name, `must be a whole number from 1 to ${2 ** 31 - 1}.`);
  }
}
