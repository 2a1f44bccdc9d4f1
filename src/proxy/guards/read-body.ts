import { ProxyError } from '../proxy-error.js';

const maxDepth = 64;

/** Reads a JSON body, counting bytes as they arrive: Content-Length may be absent or false. */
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
  let text = '';
  let bytes = 0;
  // Cancelling the body would close the socket before the refusal could be sent on it.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.byteLength;
    if (bytes > maxBytes) throw tooLarge();
    text += decoder.decode(chunk, { stream: true });
  }

  const body = parse(text + decoder.decode());
  if (isDeeperThan(maxDepth, body)) {
    throw new ProxyError(400, 'body_too_deep', `The request is nested more than ${maxDepth} levels deep.`);
  }
  return body;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new ProxyError(400, 'invalid_json', 'The request body is not valid JSON.');
  }
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}
