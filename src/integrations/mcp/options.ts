import { checkImportOptions, type ImportOptions, needOption } from '../shared/import-options.js';
import { parseUrl } from '../shared/parse-url.js';

type HeaderValues = Record<string, string>;

export interface McpOptions extends ImportOptions {
  /** The server's Streamable HTTP endpoint. In a page it may be relative. */
  url: string | URL;
  /** Sent to that origin alone. A function is asked before every request, and with `refresh` after a 401. */
  headers?: HeaderValues | ((request: { refresh: boolean }) => HeaderValues | Promise<HeaderValues>);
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

export function readOptions(options: McpOptions): McpSettings {
  const {
    url: given,
    headers = {},
    connectTimeoutMs = 10_000,
    trustErrors = false,
    listen = true,
  } = options ?? {};
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  const url = typeof given === 'string' || given instanceof URL ? parseUrl(given, base) : undefined;
  needOption(
    given && url && /^https?:$/.test(url.protocol),
    'url must be an http or https address. It may be relative only in a page',
  );
  needOption(!url.username && !url.password, 'url must not hold a user name or password. Use headers');
  needOption(headers && /object|function/.test(typeof headers), 'headers must be an object or a function');
  needOption(
    connectTimeoutMs > 0 && connectTimeoutMs <= 600_000,
    'connectTimeoutMs must be from 1 to 600,000',
  );
  needOption(
    typeof trustErrors === 'boolean' && typeof listen === 'boolean',
    'trustErrors and listen must be booleans',
  );
  checkImportOptions(options);
  return { ...options, url, origin: url.origin + url.pathname, connectTimeoutMs, listen };
}
