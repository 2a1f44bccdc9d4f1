import type { Connection } from '../../sdk/index.js';
import { checkOptions } from '../shared/check-options.js';
import { type ImportOptions, importRules } from '../shared/import-options.js';
import { mustBe, type OptionRules, rules } from '../shared/option-rules.js';
import { webUrl } from '../shared/web-url.js';

/** What `connectMcp` takes. */
export interface McpOptions extends ImportOptions {
  /** The server's Streamable HTTP endpoint. In a page it may be relative. */
  url: string | URL;
  /** Sent to that origin alone. A function is asked before every request, and with `refresh` after a 401. */
  headers?: Connection['headers'];
  /** `include` sends cookies to another origin. */
  credentials?: RequestCredentials;
  /** Believe that a call which the server reports as failed changed nothing. Otherwise a write's outcome is unknown. */
  trustErrors?: boolean;
  /** Hold a stream open to hear when the server's tools change. Default: true. */
  listen?: boolean;
  /** For connecting, and for reading the list of tools. Default: 10,000. A call has its tool's own timeout. */
  connectTimeoutMs?: number;
}

export interface McpSettings extends McpOptions {
  url: URL;
  /** The address without its query, which may hold a key. */
  origin: string;
  connectTimeoutMs: number;
}

const known: OptionRules<McpOptions> = {
  url: rules.url,
  ...importRules,
  headers: rules.headers,
  credentials: mustBe('"omit", "same-origin" or "include"', (value) =>
    ['omit', 'same-origin', 'include'].includes(value as string),
  ),
  trustErrors: rules.flag,
  listen: rules.flag,
  connectTimeoutMs: rules.milliseconds,
};

export function readOptions(options: McpOptions): McpSettings {
  checkOptions(options, known);
  const { connectTimeoutMs = 10_000, listen = true } = options;
  const url = webUrl(options.url) as URL;
  return { ...options, url, origin: url.origin + url.pathname, connectTimeoutMs, listen };
}
