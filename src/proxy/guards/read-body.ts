import type { MiddlewareHandler } from 'hono';
import { ProxyError } from '../proxy-error.js';

/** `bodiesPerCaller` and `bodiesInAll` are how many bodies of the largest size may be on their way in at once. */
const defaultBounds = { maxDepth: 64, bodiesPerCaller: 10, bodiesInAll: 50 };
type Bounds = typeof defaultBounds;

const mostDiscardedBytes = 32 * 1024 * 1024;

/**
 * Reads what a refusal left of the body, and keeps none of it. The connection's next request waits behind those
 * bytes, and Node adapters close a connection that is stuck so, although the reply said that it would stay open.
 */
export const discardUnread: MiddlewareHandler = async (context, next) => {
  await next();
  const { body, headers } = context.req.raw;
  if (context.res.status === 408 || Number(headers.get('content-length')) > mostDiscardedBytes) {
    context.res.headers.set('connection', 'close');
  } else if (body && !body.locked) discard(body).catch(() => {});
};

async function discard(body: AsyncIterable<Uint8Array>): Promise<void> {
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.byteLength;
    if (bytes > mostDiscardedBytes) return;
  }
}

/** Makes the function that reads a JSON body, within the caller's share of upload memory. It throws `ProxyError`. */
export function createReadBody(
  maxBytes: number,
  parse: (text: string) => unknown = JSON.parse,
  bounds: Bounds = defaultBounds,
) {
  const receive = createUploads(maxBytes, bounds);
  return async (request: Request, caller: string): Promise<unknown> => {
    const text = await readText(request, maxBytes, bounds.maxDepth, (body) => receive(caller, body));
    try {
      return parse(text);
    } catch {
      throw new ProxyError(400, 'invalid_json', 'The request body is not valid JSON.');
    }
  };
}

/** Counts bytes and depth as they arrive: Content-Length may be absent or false. */
async function readText(
  request: Request,
  maxBytes: number,
  maxDepth: number,
  receive: (body: ReadableStream<Uint8Array>) => AsyncIterable<Uint8Array>,
): Promise<string> {
  const tooLarge = () =>
    new ProxyError(413, 'body_too_large', `The request is over the proxy's limit of ${maxBytes} bytes.`);
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge();
  if (request.bodyUsed) {
    const message =
      'The body was read before it reached the proxy. Mount the proxy ahead of any body parser.';
    throw new ProxyError(400, 'body_already_read', message, { cause: message });
  }

  const decoder = new TextDecoder();
  const checkDepth = depthGuard(maxDepth);
  let text = '';
  let bytes = 0;
  for await (const chunk of request.body ? receive(request.body) : []) {
    bytes += chunk.byteLength;
    if (bytes > maxBytes) throw tooLarge();
    checkDepth(chunk);
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

const [quote, backslash, openList, closeList, openObject, closeObject] = new TextEncoder().encode('"\\[]{}');

/** Follows the nesting of a JSON text from chunk to chunk, so that a deep one is never parsed. */
function depthGuard(maxDepth: number): (chunk: Uint8Array) => void {
  let depth = 0;
  let inString = false;
  let escaped = false;
  return (chunk) => {
    for (const byte of chunk) {
      if (escaped) escaped = false;
      else if (byte === quote) inString = !inString;
      else if (inString) escaped = byte === backslash;
      else if (byte === closeList || byte === closeObject) depth--;
      else if ((byte === openList || byte === openObject) && ++depth > maxDepth) {
        throw new ProxyError(
          400,
          'body_too_deep',
          `The request is nested more than ${maxDepth} levels deep.`,
        );
      }
    }
  };
}

const silenceMs = 30_000;

interface Upload {
  caller: string;
  bytes: number;
  drop(): void;
}

/**
 * Bounds the memory that bodies hold until they are whole. A caller over their share is refused. When the process
 * is full the oldest upload gives way, or a few callers who stall could keep everyone else out.
 */
function createUploads(maxBodyBytes: number, { bodiesPerCaller, bodiesInAll }: Bounds) {
  const open = new Set<Upload>();
  const heldBy = new Map<string, number>();
  let held = 0;

  function count(upload: Upload, bytes: number): number {
    const own = (heldBy.get(upload.caller) ?? 0) + bytes;
    if (own) heldBy.set(upload.caller, own);
    else heldBy.delete(upload.caller);
    upload.bytes += bytes;
    held += bytes;
    return own;
  }

  return async function* receive(caller: string, body: ReadableStream<Uint8Array>) {
    const reader = body.getReader();
    let isDropped = false;
    const upload: Upload = {
      caller,
      bytes: 0,
      drop() {
        isDropped = true;
        open.delete(upload);
        count(upload, -upload.bytes);
        // This fails the read that is waiting. Cancelling would close the socket before a refusal could be sent on it.
        reader.releaseLock();
      },
    };
    open.add(upload);
    const timer = setTimeout(upload.drop, silenceMs);
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        if (isDropped) continue;
        timer.refresh();
        if (count(upload, next.value.byteLength) > bodiesPerCaller * maxBodyBytes) {
          const message = 'This user has too many requests on their way in at once.';
          throw new ProxyError(429, 'too_many_uploads', message, { headers: { 'retry-after': '2' } });
        }
        for (const oldest of open) {
          if (held <= bodiesInAll * maxBodyBytes) break;
          oldest.drop();
        }
        yield next.value;
      }
    } catch (error) {
      throw isDropped
        ? new ProxyError(408, 'upload_too_slow', 'The request took too long to arrive.')
        : error;
    } finally {
      clearTimeout(timer);
      upload.drop();
    }
  };
}
