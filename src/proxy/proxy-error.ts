import { redactor } from './upstream/redact.js';

interface Details {
  /** The request field at fault. */
  param?: string;
  /** The provider's own code for the fault. */
  upstreamCode?: string;
  headers?: Record<string, string>;
  /** Why, and what to change: for the owner, and never sent to the caller. It must hold no credential. */
  cause?: string;
}

/** A refusal or failure that is safe to show to the browser. `code` is stable. */
export class ProxyError extends Error {
  declare readonly cause?: string;

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    private readonly details: Details = {},
  ) {
    super(message, { cause: details.cause });
  }

  /** OpenAI's error shape. It carries the status too, since an error within a stream has no other. */
  toJSON() {
    const { status, code, message } = this;
    const { param = null, upstreamCode } = this.details;
    return { error: { message, type: typeOf(status), param, code, status, upstream_code: upstreamCode } };
  }

  toResponse(): Response {
    const headers = { 'cache-control': 'no-store', ...this.details.headers };
    return Response.json(this, { status: this.status, headers });
  }

  toEvent(): string {
    return `data: ${JSON.stringify(this)}\n\n`;
  }
}

function typeOf(status: number): string {
  if (status === 401) return 'authentication_error';
  if (status === 403) return 'permission_error';
  if (status === 429) return 'rate_limit_error';
  return status >= 500 ? 'server_error' : 'invalid_request_error';
}

/** An unforeseen error's own words may hold anything, so only the owner gets them. */
export function asProxyError(error: unknown): ProxyError {
  if (error instanceof ProxyError) return error;
  const cause = describeError(error);
  return new ProxyError(500, 'proxy_error', 'The proxy could not handle the request.', { cause });
}

const credentialHeaders = /auth|key|token|secret|cookie|session/;

/** What an owner's function or a library threw, for the owner's log, without the request's credentials or a URL's. */
export function describeError(error: unknown, request?: Request): string {
  const { name, message = typeof error === 'string' ? error : '', code, cause } = Object(error);
  const reason = Object(cause).code ?? code;
  const words = [name, message].filter((part) => part && typeof part === 'string').join(': ');
  const sent = [...(request?.headers ?? [])].flatMap(([header, value]) =>
    credentialHeaders.test(header) ? (value.match(/[^\s;,="]{8,}/g) ?? []) : [],
  );
  const text = words
    .slice(0, 4000)
    .replace(/(?<=:\/\/)[^\s/]*@|(?<=(password|pwd|secret|token|key)=)[^\s&;]+/gi, '[redacted]');
  // With a secret to hide, even a made-up one, all that looks like a key goes too.
  const quoted = redactor(['[redacted]', ...sent]).quote(text) || 'no message';
  return typeof reason === 'string' && !quoted.includes(reason) ? `${quoted} (${reason})` : quoted;
}
