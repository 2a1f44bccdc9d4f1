import { messageOf, ToolError } from '../../base/errors.js';
import { parseExactJson } from '../../base/json.js';
import type { CallResult } from '../../format/events.js';
import { toDataUrl } from '../../tools/binary-data.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { kindOf, maxResultCharacters } from '../../tools/to-json.js';
import { readResult } from './read-result.js';

/** A request that a gateway stopped waiting for. It may still be running. */
export class GatewayTimeout extends Error {}

/** One part of a result failed. Whatever its error says, it cannot promise that the other parts did nothing. */
export class UnclearOutcome extends Error {}

/**
 * Turns what a tool returned into its outcome, after awaiting any promise, response, stream or generator in it.
 * Throws if the value stands for a failure, such as an `Error` or a response with an error status.
 */
export async function finishResult(tool: RegisteredTool, returned: unknown): Promise<CallResult> {
  return readResult(tool, await finish(returned, 0));
}

/** How far into a result unfinished work is looked for: enough for `{ orders: [{ reply }] }`. */
const maxDepth = 3;

const unfinishedKinds = /^(Promise|Response|(Async)?Generator|ReadableStream|Blob|File)$/;

function holdsWork(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || !value) return false;
  try {
    const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    if (!isPlain) return unfinishedKinds.test(kindOf(value));
    return depth < maxDepth && Object.values(value).some((part) => holdsWork(part, depth + 1));
  } catch {
    // A getter that throws is reported when the result is copied.
    return false;
  }
}

async function finish(value: unknown, depth: number): Promise<unknown> {
  if (!depth && value instanceof Error) throw value;
  if (!depth && typeof value === 'function')
    throw new Error('It returned a function, which nothing calls. Return its result.');
  if (!holdsWork(value, depth)) return value;
  const kind = kindOf(value);
  if (kind === 'Promise') return finish(await value, depth);
  if (kind === 'Response') return readResponse(value as Response);
  if (kind === 'ReadableStream') return readResponse(new Response(value as ReadableStream));
  if (kind === 'Blob' || kind === 'File') return readBlob(value as File);
  if (kind.endsWith('Generator')) return finish(await lastOf(value as AsyncGenerator), depth);

  const entries = Object.entries(value as object);
  const parts = await Promise.allSettled(entries.map(([, part]) => finish(part, depth + 1)));
  const failure = parts.find((part) => part.status === 'rejected');
  if (failure)
    throw failure.reason instanceof GatewayTimeout
      ? failure.reason
      : new UnclearOutcome(messageOf(failure.reason));
  const values = parts.map((part) => (part as PromiseFulfilledResult<unknown>).value);
  return Array.isArray(value)
    ? values
    : Object.fromEntries(entries.map(([key], index) => [key, values[index]]));
}

async function lastOf(generator: AsyncGenerator): Promise<unknown> {
  for (let last: unknown; ; ) {
    const { done, value } = await generator.next();
    if (done) return value ?? last;
    last = value;
  }
}

const isText = (type: string): boolean => /^text\/|json|\bxml/.test(type);

/** A file that would not fit in a result is only described. */
async function readBlob(blob: Blob & { name?: string }): Promise<object> {
  const { name, type, size: bytes } = blob;
  if (bytes > maxResultCharacters / 2) return { name, type, bytes };
  if (isText(type)) return { name, type, bytes, text: await blob.text() };
  return { name, type, bytes, url: toDataUrl(new Uint8Array(await blob.arrayBuffer()), type) };
}

/** A good response gives its body. A 4xx status means that nothing happened. After any other, the outcome is unknown. */
async function readResponse(response: Response): Promise<unknown> {
  const { status, ok, redirected, headers, url } = response;
  const type = headers.get('content-type') ?? '';
  const isPage = /html/.test(type);
  if (!status) throw new Error('The response is opaque, so its status cannot be read.');
  if (ok && redirected && isPage)
    throw new Error(`The request was sent on to the page ${new URL(url).pathname}, which may be a sign-in.`);
  if (ok && type && !isText(type)) return readBlob(await response.blob());
  const text = await response.text().catch((error) => (ok ? Promise.reject(error) : ''));
  const data = /json/.test(type) || /^\s*[[{]/.test(text) ? parseExactJson(text) : undefined;
  if (ok) return data === undefined ? text || null : data;

  const message = `HTTP ${status}${text && !isPage ? `: ${text.slice(0, 500)}` : ''}`;
  if ([408, 504, 524].includes(status)) throw new GatewayTimeout(message);
  // After a redirect, the status is that of a second request.
  if (status < 400 || status >= 499 || redirected) throw new Error(message);
  throw new ToolError(message, { retryable: status === 429, cause: response });
}

/** The server's origin, if an error's message came from a response and not from the site owner's code. */
export function originOfReply(error: unknown): string | undefined {
  const { cause } = Object(error);
  return kindOf(cause) === 'Response' ? (cause.url && new URL(cause.url).origin) || 'response' : undefined;
}

/** For a function whose result is not wanted. Throws if that is a `Response` with an error status, other than those `allowed`. */
export function expectOk(returned: unknown, allowed: number[] = []): void {
  if (kindOf(returned) !== 'Response') return;
  const { ok, status } = returned as Response;
  if (!ok && !allowed.includes(status)) throw new Error(`HTTP ${status}`);
}
