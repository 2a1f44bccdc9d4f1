import { ProxyError } from '../proxy-error.js';

const maxDepth = 64;

/** Reads a JSON body, counting bytes and depth as they arrive: Content-Length may be absent or false. */
export async function readBody(request: Request, maxBytes: number): Promise<unknown> {
  const tooLarge = () =>
    new ProxyError(413, 'body_too_large', `The request is over the proxy's limit of ${maxBytes} bytes.`);
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge();
  if (request.bodyUsed) {
    const message =
      'The body was read before it reached the proxy. Mount the proxy ahead of any body parser.';
    throw new ProxyError(400, 'body_already_read', message);
  }

  const decoder = new TextDecoder();
  const checkDepth = depthGuard();
  let text = '';
  let bytes = 0;
  // Cancelling the body would close the socket before the refusal could be sent on it.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.byteLength;
    if (bytes > maxBytes) throw tooLarge();
    checkDepth(chunk);
    text += decoder.decode(chunk, { stream: true });
  }
  try {
    return JSON.parse(text + decoder.decode());
  } catch {
    throw new ProxyError(400, 'invalid_json', 'The request body is not valid JSON.');
  }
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
