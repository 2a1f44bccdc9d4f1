import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { ClientInfo } from '../auth/client-address.js';

type Incoming = IncomingMessage & { body?: unknown; rawBody?: unknown };

/**
 * Makes the proxy a listener for `node:http`, Express or Connect. It passes on the client's address, and
 * takes the body from a body parser if one came first.
 */
export function toNodeListener(
  proxy: (request: Request, connection: ClientInfo) => Promise<Response>,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const listener = getRequestListener(
    async (request, bindings) => {
      const incoming = bindings.incoming as Incoming;
      if (incoming.readableEnded && !Buffer.isBuffer(incoming.rawBody)) {
        incoming.rawBody = bytesOf(incoming.body);
        // The proxy names a used body as the cause.
        if (incoming.body === undefined) await request.arrayBuffer();
      }
      const response = await proxy(request, { address: incoming.socket.remoteAddress });
      await send(response, bindings.outgoing as ServerResponse);
      return RESPONSE_ALREADY_SENT;
    },
    // The adapter would give the rest of a refused body half a second to arrive, and then close the connection.
    { overrideGlobalObjects: false, autoCleanupIncoming: false },
  );
  // A caller who left during earlier middleware will send no `close` event, and must not be paid for.
  return async (incoming, outgoing) => (incoming.socket.destroyed ? undefined : listener(incoming, outgoing));
}

function bytesOf(parsed: unknown = ''): Buffer {
  if (Buffer.isBuffer(parsed)) return parsed;
  try {
    return Buffer.from(typeof parsed === 'string' ? parsed : JSON.stringify(parsed));
  } catch {
    // Only its depth keeps parsed JSON from being written, and this is refused for the same reason.
    return Buffer.alloc(1000, '[');
  }
}

/** In place of the adapter's own writer, which holds the first piece for a timer and prints each abort. */
async function send({ status, headers, body }: Response, outgoing: ServerResponse): Promise<void> {
  outgoing.statusCode = status;
  for (const [name, value] of headers) {
    if (name === 'vary') outgoing.appendHeader(name, value);
    else outgoing.setHeader(name, value);
  }
  if (!body) return void outgoing.end();

  const reader = body.getReader();
  let resume = () => {};
  const stop = () => {
    reader.cancel().catch(() => {});
    resume();
  };
  outgoing.on('drain', () => resume()).on('close', stop);
  if (outgoing.destroyed) return stop();
  // A stream can fail while we wait for a reader who has stalled.
  reader.closed.catch(() => outgoing.destroy());
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (outgoing.write(next.value) || outgoing.destroyed) continue;
      await new Promise<void>((resolve) => {
        resume = resolve;
      });
    }
    outgoing.end();
  } catch {
    outgoing.destroy();
  }
}
