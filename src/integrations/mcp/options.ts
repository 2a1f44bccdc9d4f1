import type { Connection } from '../../sdk/index.js';
import { type ImportOptions, importRules } from '../shared/imported-tools.js';
import { type OptionRules, rules, webUrl } from '../shared/option-rules.js';
import { checkOptions } from '../shared/set-up.js';

/** What `connectMcp` takes. */
export interface McpOptions extends ImportOptions {
  /** Required. The server's endpoint. */
  url: string | URL;
  /**
   * An object, or a function that is called again with `{ refresh: true }` after a 401.
   *
   * Use a function if users sign in and out: it is called before every request. When the user of `target` changes,
   * the server's session is ended and the tools are read again.
   */
  headers?: Connection['headers'];
  /** `include` sends cookies to another origin. Default: `same-origin`. */
  credentials?: RequestCredentials;
  /** Believes that a call reported as failed changed nothing. Default: false. */
  trustErrors?: boolean;
  /**
   * Holds a stream open to learn of changed tools. Default: true.
   *
   * Over HTTP/1.1 a browser has six connections to a host for all its tabs, so turn it off unless the tools change.
   */
  listen?: boolean;
  /** For connecting and listing tools. Default: 10,000. */
  connectTimeoutMs?: number;
}

const known: OptionRules<McpOptions> = {
  url: rules.url,
  ...importRules,
  headers: rules.headers,
  credentials: rules.credentials,
  trustErrors: rules.flag,
  listen: rules.flag,
  connectTimeoutMs: rules.milliseconds,
};

export type McpSettings = ReturnType<typeof readOptions>;

export function readOptions(options: McpOptions) {
  checkOptions(options, known);
  const { connectTimeoutMs = 10_000, listen = true } = options;
  const url = webUrl(options.url) as URL;
  // `origin` leaves out the query, which may hold a key.
  return { ...options, url, origin: url.origin + url.pathname, connectTimeoutMs, listen };
}
