import { gaveUp, within } from '../sdk/base/waiting.js';
import { asProxyError, ProxyError } from './proxy-error.js';
import type { Reply } from './upstream/call.js';

/** No header of the provider's is copied: its encoding and length no longer hold, and its cookies are ours. */
const streamHeaders = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

/** A reader that takes nothing for this long has its stream closed, or it could hold its slot for ever. */
const stalledReaderMs = 120_000;

/** Passes on a reply that is one JSON document. */
export async function relayWhole(reply: Reply): Promise<Response> {
  const { value } = await reply.pieces.next();
  return new Response(value ?? '', {
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store' },
  });
}

/**
 * Passes on a streamed reply, reading no faster than the browser does.
 * A prompt failure keeps its HTTP status. After `keepAliveMs` the headers have to go, so a later failure
 * becomes an error event.
 */
export async function relayStream(reply: Promise<Reply>, keepAliveMs: number, disconnect: AbortController) {
  const early = await within(reply, { timeoutMs: keepAliveMs });
  if (early !== gaveUp && !early.isStream) return relayWhole(early);

  const events = eventsOf(reply);
  const encoder = new TextEncoder();
  const comment = () => encoder.encode(': keep-alive\n\n');
  let waiting: Promise<IteratorResult<string, void>> | undefined;
  let stall: ReturnType<typeof setTimeout> | undefined;
  disconnect.signal.addEventListener('abort', () => clearTimeout(stall), { once: true });
  const offer = (controller: ReadableStreamDefaultController, bytes: Uint8Array) => {
    stall = setTimeout(() => {
      disconnect.abort();
      controller.error(disconnect.signal.reason);
    }, stalledReaderMs);
    stall.unref?.();
    controller.enqueue(bytes);
  };

  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      if (early === gaveUp) offer(controller, comment());
    },
    async pull(controller) {
      clearTimeout(stall);
      waiting ??= events.next();
      const next = await within(waiting, { timeoutMs: keepAliveMs });
      if (disconnect.signal.aborted) return controller.error(disconnect.signal.reason);
      if (next !== gaveUp) waiting = undefined;
      if (next !== gaveUp && next.done) return controller.close();
      offer(controller, next === gaveUp ? comment() : encoder.encode(next.value ?? ''));
    },
    cancel: () => disconnect.abort(),
  });
  return new Response(body, { headers: streamHeaders });
}

async function* eventsOf(reply: Promise<Reply>): AsyncGenerator<string, void> {
  try {
    const { isStream, pieces } = await reply;
    if (isStream) return yield* pieces;
    await pieces.next();
    throw new ProxyError(502, 'upstream_failed', 'The model provider did not stream its reply.');
  } catch (error) {
    yield asProxyError(error).toEvent();
  }
}
