import { isObject } from '../../sdk/base/json.js';
import type { AgentError, Connection } from '../../sdk/index.js';
import { type ImportOptions, importRules } from '../shared/imported-tools.js';
import { type OptionRules, rules, webUrl } from '../shared/option-rules.js';
import { checkOption, checkOptions } from '../shared/set-up.js';

/** What `filter` is told of an operation. */
export interface OpenApiOperation {
  /** The tool's name, before any `prefix`. */
  name: string;
  operationId?: string;
  /** In capitals, such as `GET`. It is empty for a path that is too faulty to have operations. */
  method: string;
  /** As the document has it, such as `/orders/{id}`. */
  path: string;
  tags: string[];
  deprecated: boolean;
}

/** What `connectOpenApi` takes. */
export interface OpenApiOptions extends Pick<ImportOptions, 'target' | 'prefix'> {
  /** An object, or JSON or YAML as text or bytes. */
  document?: object | string;
  /** Where to fetch it, in place of `document`. */
  url?: string | URL;
  /**
   * Where all requests go. Default: the document's `servers`.
   *
   * Its query, such as an API key, is sent with each request.
   */
  baseURL?: string | URL;
  /**
   * An object, or a function, which gets `{ refresh: true }` after a 401.
   *
   * A function is called on connecting and before every request. A header that it gives is never an argument.
   */
  headers?: Connection['headers'];
  /** `include` sends cookies to another origin. Default: `same-origin`. */
  credentials?: RequestCredentials;
  /** The header for a write's idempotency key, or false. Default: `Idempotency-Key`. */
  idempotencyHeader?: string | false;
  /** Names or operationIds, or a test of `{ name, method, path, tags }`. Default: all. */
  filter?: readonly string[] | ((operation: OpenApiOperation) => boolean);
  /** Your own tool fields, by name or operationId. */
  overrides?: ImportOptions['overrides'];
  /** Gets each faulty operation's error, and the rest load. Default: connecting fails. */
  onError?(error: AgentError): void;
  /** For fetching the document. Default: 10,000. */
  connectTimeoutMs?: number;
}

export const isHeaderName = (name: unknown): boolean =>
  typeof name === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(name);

const { trustHints: _, ...sharedRules } = importRules;

const known: OptionRules<OpenApiOptions> = {
  document: [
    (value) =>
      typeof value === 'string' || (isObject(value) && !(value instanceof Promise || value instanceof URL)),
    'an OpenAPI document: an object, or JSON or YAML in text or bytes',
  ],
  url: rules.url,
  baseURL: rules.url,
  headers: rules.headers,
  credentials: rules.credentials,
  idempotencyHeader: [(value) => value === false || isHeaderName(value), 'the name of a header, or false'],
  ...sharedRules,
  connectTimeoutMs: rules.milliseconds,
};

export type Settings = ReturnType<typeof readOptions>;

export function readOptions(options: OpenApiOptions) {
  checkOptions(options, known);
  const { document, url, idempotencyHeader = 'Idempotency-Key', connectTimeoutMs = 10_000 } = options;
  checkOption((document == null) !== (url == null), 'options needs either document or url, and not both.');
  checkOption(
    typeof document !== 'string' ||
      !/^(https?:\/|\.{0,2})\/\S*$|^\S+\.(json|ya?ml)$/.test(document.slice(0, 2000)),
    'options.document must be the document itself. Give its address as url.',
  );
  const addresses = { url: webUrl(url), baseURL: webUrl(options.baseURL) };
  return { ...options, ...addresses, idempotencyHeader, connectTimeoutMs };
}
