import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { ProxyOptions } from '../options.js';

const connectMs = 10_000;

const decoders = new Map<string | undefined, () => NodeJS.ReadWriteStream & Readable>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/**
 * Makes every upstream send through `node:http`. The global `fetch` keeps copies of each request for as long
 * as its reply streams, which is much of a busy proxy's memory.
 *
 * undici 7 is no substitute. With 1,000 streams on Node 20.19 (bench/proxy, which allows 300 MB), this peaks at about
 * 260 MB and undici's `fetch` at 330. Its `request` peaks at 285, and would still need most of this file: it gives no
 * `Response`, and its decompression prints an experimental warning.
 */
export function sendThroughNodeHttp({ upstream, models, embeddingModels }: ProxyOptions): void {
  const named = [...Object.values(models), ...Object.values(embeddingModels ?? {})].map(Object);
  const own = named.flatMap((model) => [model.upstream, model.fallback?.upstream]);
  for (const options of [upstream, ...own]) if (options) options.fetch = leanFetch;
}

/** Follows no redirect. Once a successful reply has begun, the connection is closed by cancelling its body. */
async function leanFetch(request: Request): Promise<Response> {
  const incoming = await send(request, Buffer.from(await request.arrayBuffer()));
  try {
    const response = toResponse(incoming);
    // A request's signal works only while the request is held, and nobody cancels the body of an error.
    if (!response.ok) incoming.once('close', () => request);
    return response;
  } catch (error) {
    incoming.destroy();
    throw error;
  }
}

function send({ url, method, headers, signal }: Request, body: Buffer): Promise<IncomingMessage> {
  const open = url.startsWith('https:') ? secureRequest : plainRequest;
  const outgoing = open(url, {
    method,
    signal,
    headers: { 'accept-encoding': 'identity', ...Object.fromEntries(headers) },
  });
  outgoing.end(body);
  const timer = setTimeout(() => outgoing.socket?.connecting && outgoing.destroy(), connectMs);
  return new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on('response', resolve).on('error', reject);
  }).finally(() => clearTimeout(timer));
}

function toResponse(incoming: IncomingMessage): Response {
  const { statusCode: status = 0 } = incoming;
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  if ([204, 205, 304].includes(status)) {
    incoming.resume();
    return new Response(null, { status, headers });
  }
  const decoder = decoders.get(incoming.headers['content-encoding'])?.();
  return new Response(streamOf(decoder ? pipeline(incoming, decoder, () => {}) : incoming), {
    status,
    headers,
  });
}

function streamOf(source: Readable): ReadableStream<Uint8Array> {
  const pieces = source[Symbol.asyncIterator]();
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await pieces.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => void source.destroy(),
    },
    { highWaterMark: 0 },
  );
}
