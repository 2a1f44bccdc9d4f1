import type { MiddlewareHandler } from 'hono';
import { createUploads } from '../limits/uploads.js';
import { ProxyError } from '../proxy-error.js';

const maxDepth = 64;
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

/**
 * Makes the function that reads a JSON body for a caller, within their share of what may be on its way in.
 * It throws `ProxyError`.
 */
export function createReadBody(maxBytes: number, parse: (text: string) => unknown = JSON.parse) {
  const receive = createUploads(maxBytes);
  return async (request: Request, caller: string): Promise<unknown> => {
    const text = await readText(request, maxBytes, (body) => receive(caller, body));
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
  const checkDepth = depthGuard();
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
function depthGuard(): (chunk: Uint8Array) => void {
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
