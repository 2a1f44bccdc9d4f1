import { redactor } from './upstream/redact.js';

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
