import { tailKeepAliveMs } from '../shared/session-protocol.js';
import type { Limits } from './options.js';
import { tooManyTails } from './refusals.js';
import type { Audience } from './store/database.js';

const encoder = new TextEncoder();
const frame = (event: string): Uint8Array => encoder.encode(`data: ${event}\n\n`);
const ready = frame('{"type":"ready"}');
const keepAlive = encoder.encode(': keep-alive\n\n');

const lifetimeMs = 300_000;
/** What may wait for one reader. Later events are dropped, and `ready` follows once the reader has caught up. */
const bufferedBytes = 32 * 1024;

interface Tail {
  send(bytes: Uint8Array): void;
  end(): void;
}

/** This process's open tails. */
export class Tails implements Audience {
  readonly #byTopic = new Map<string, Set<Tail>>();
  readonly #byOwner = new Map<string, Set<Tail>>();

  constructor(private readonly limits: Limits) {}

  hear(topic: string, event: string): void {
    const bytes = frame(event);
    for (const tail of this.#byTopic.get(topic) ?? []) tail.send(bytes);
  }

  missedNews(): void {
    for (const tail of this.#all()) tail.send(ready);
  }

  endAll(): void {
    for (const tail of this.#all()) tail.end();
  }

  /** The tail holds on to `request`, whose signal stops firing once it has been collected. */
  open(owner: string, topic: string, request: Request): Response {
    if ((this.#byOwner.get(owner)?.size ?? 0) >= this.limits.tailsPerUser) throw tooManyTails(this.limits);
    let stream: ReadableStreamDefaultController<Uint8Array>;
    let hasMissedNews = false;
    const isBehind = () => Number(stream.desiredSize) <= 0;

    const tail: Tail = {
      send(bytes) {
        if (isBehind()) hasMissedNews = true;
        else stream.enqueue(bytes);
        silence.refresh();
      },
      end() {
        release();
        // Closing would wait for a reader who has stalled, and keep the connection.
        if (isBehind()) stream.error(new Error('The tail was not read.'));
        else stream.close();
      },
    };
    const silence = setInterval(() => isBehind() || stream.enqueue(keepAlive), tailKeepAliveMs).unref();
    // With jitter, so that the tails that a restart opened together do not all come back together.
    const expiry = setTimeout(tail.end, lifetimeMs * (0.8 + Math.random() * 0.4)).unref();
    const release = () => {
      clearInterval(silence);
      clearTimeout(expiry);
      request.signal.removeEventListener('abort', tail.end);
      remove(this.#byTopic, topic, tail);
      remove(this.#byOwner, owner, tail);
    };

    const body = new ReadableStream<Uint8Array>(
      {
        start(controller) {
          stream = controller;
          stream.enqueue(ready);
        },
        pull() {
          if (!hasMissedNews) return;
          hasMissedNews = false;
          stream.enqueue(ready);
        },
        cancel: release,
      },
      new ByteLengthQueuingStrategy({ highWaterMark: bufferedBytes }),
    );
    add(this.#byTopic, topic, tail);
    add(this.#byOwner, owner, tail);
    request.signal.addEventListener('abort', tail.end);
    if (request.signal.aborted) tail.end();
    return new Response(body, {
      headers: {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store, no-transform',
        'x-accel-buffering': 'no',
      },
    });
  }

  #all(): Tail[] {
    return [...this.#byTopic.values()].flatMap((tails) => [...tails]);
  }
}

function add(groups: Map<string, Set<Tail>>, key: string, tail: Tail): void {
  groups.set(key, (groups.get(key) ?? new Set<Tail>()).add(tail));
}

function remove(groups: Map<string, Set<Tail>>, key: string, tail: Tail): void {
  groups.get(key)?.delete(tail);
  if (!groups.get(key)?.size) groups.delete(key);
}
