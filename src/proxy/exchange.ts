import { parseJson } from '../sdk/base/json.js';
import { gaveUp, within } from '../sdk/base/waiting.js';
import type { Settle, TokenBounds } from './limits/limits.js';
import type { ProxyOptions } from './options.js';
import { asProxyError, ProxyError } from './proxy-error.js';
import { Meter, type RequestRecord, usageRecord } from './request-record.js';
import type { Reply } from './upstream/call.js';
import { interrupted } from './upstream/upstream-error.js';
import { oneLine, type Warn } from './warnings.js';

const abandoned = new ProxyError(499, 'abandoned', 'The caller left.');

export const shuttingDown = new ProxyError(503, 'shutting_down', 'The proxy is shutting down. Try again.');

/** An empty piece is what is left of events that had no data. */
const endsEvent = /(^|\n\r?\n|\r\r)$/;

interface Call {
  bounds: TokenBounds;
  settle: Settle;
  meter: Meter;
  model?: Reply['model'];
}

/** One request. However it ends, its budgets are settled and its record is reported exactly once. */
export class Exchange {
  readonly record: RequestRecord = { id: crypto.randomUUID(), status: 200, durationMs: 0 };
  /** Aborts when the caller has gone. */
  readonly disconnect = new AbortController();

  readonly #abortUpstream = new AbortController();
  readonly #startedAt = performance.now();
  #call?: Call;
  #ended?: Promise<void>;
  #isCutShort = false;
  #markSettled!: () => void;
  /** Resolves once the request has ended, and its budgets are settled. */
  readonly settled = new Promise<void>((resolve) => {
    this.#markSettled = resolve;
  });

  constructor(
    // Held for its signal, which in Node stops following the connection once the request is collected.
    readonly request: Request,
    private readonly onEnd: ProxyOptions['onRequestEnd'],
    private readonly warn: Warn,
  ) {
    this.disconnect.signal.addEventListener('abort', () => this.#stop(abandoned), { once: true });
    // Listen before any await: Node adapters make the signal lazily, and miss a close that came earlier.
    if (request.signal.aborted) this.disconnect.abort();
    else request.signal.addEventListener('abort', () => this.disconnect.abort(), { once: true });
  }

  /** Calls the provider once tokens are reserved. The reply is metered as it is read, and settles the reserve at its end. */
  async call(
    { bounds, settle, showsUsage }: Pick<Call, 'bounds' | 'settle'> & { showsUsage: boolean },
    send: (signal: AbortSignal) => Promise<Reply>,
  ): Promise<Reply> {
    if (this.#ended) {
      await settle(0);
      throw this.#isCutShort ? shuttingDown : abandoned;
    }
    const call: Call = { bounds, settle, meter: new Meter(showsUsage) };
    this.#call = call;
    const reply = await send(this.#abortUpstream.signal).catch((error) => this.#fail(error));
    call.model = reply.model;
    return { ...reply, pieces: this.#metered(reply, call.meter) };
  }

  get isCalling(): boolean {
    return Boolean(this.#call && !this.#ended);
  }

  end(fault?: ProxyError): Promise<void> {
    this.#ended ??= this.#finish(fault).finally(this.#markSettled);
    return this.#ended;
  }

  /** Ends with no record. `/identity` costs nothing, and is called so often that it would drown the log. */
  endUnreported(): void {
    this.#ended ??= Promise.resolve();
    this.#markSettled();
  }

  /** At shutdown: aborts the call to the provider, and tells the caller to try again. */
  cutShort(): void {
    if (this.#ended) return;
    this.#isCutShort = true;
    this.#stop(shuttingDown);
  }

  #stop(fault: ProxyError): void {
    this.end(fault);
    this.#abortUpstream.abort();
  }

  /** Settles before the last piece goes, so that this stream no longer counts against the caller's next request. */
  async *#metered({ isStream, pieces }: Reply, meter: Meter): AsyncGenerator<string, void> {
    let isWhole = false;
    try {
      for await (const piece of pieces) {
        if (this.#isCutShort) break;
        this.record.firstOutputMs ??= this.#elapsed();
        if (!isStream) meter.readDocument(piece);
        const shown = isStream ? meter.readEvents(piece) : piece;
        // Healthy servers leave out either the finish reason or [DONE], but never both.
        isWhole = isStream ? meter.isDone || meter.isFinished : parseJson(piece) !== undefined;
        // Half an event would swallow the error that is to follow it.
        if (!isWhole && !(isStream && endsEvent.test(piece.slice(-3)))) break;
        if (meter.isDone || !isStream) await this.end();
        if (shown) yield shown;
      }
      if (this.#isCutShort) throw shuttingDown;
      if (!isWhole) throw interrupted();
      await this.end();
    } catch (error) {
      await this.#fail(error);
    }
  }

  async #fail(error: unknown): Promise<never> {
    await this.end(asProxyError(error));
    throw this.#isCutShort ? shuttingDown : error;
  }

  async #finish(fault?: ProxyError): Promise<void> {
    const { record } = this;
    record.durationMs = this.#elapsed();
    if (fault) this.#report(fault);
    if (this.#call) {
      const { meter, model, settle } = this.#call;
      record.chargedTokens = tokensToCharge(this.#call, fault);
      if (model) record.model = model.name;
      if (meter.usage) Object.assign(record, usageRecord(meter.usage, model?.price));
      await settle(record.chargedTokens);
    }
    // A fault in the owner's logging must neither fail nor delay the reply.
    (async () => this.onEnd?.({ ...record }))().catch(() => {});
  }

  #report({ status, code, message, cause }: ProxyError): void {
    Object.assign(this.record, { status, code }, cause && { cause: oneLine(cause) });
    // A provider's refusal may quote the conversation, so its words stay out of the record.
    if (cause || /^(upstream|context)_/.test(code)) this.warn(code, cause ?? message);
  }

  #elapsed(): number {
    return Math.round((performance.now() - this.#startedAt) * 10) / 10;
  }
}

function tokensToCharge({ bounds, meter, model }: Call, fault?: ProxyError): number {
  const reported = meter.usage && meter.usage.input + meter.usage.output;
  // We aborted the call, and the provider may have gone on thinking or writing at the owner's cost.
  if (fault === abandoned || fault === shuttingDown || fault?.code === 'upstream_timeout') {
    return Math.max(reported ?? 0, bounds.input + bounds.output);
  }
  // Groq refuses a reply that it has already written, and a caller can bring that about at will.
  const wasWritten = /^(tool_use|json_validate)_failed$/.test(fault?.toJSON().error.upstream_code ?? '');
  if (wasWritten) return reported ?? bounds.input + bounds.output;
  if (!model) return 0;
  return reported ?? bounds.input + Math.min(bounds.output, meter.writtenBytes);
}

/** How long a shutdown waits for budgets to be settled after it has cut the last requests. Enough for a slow Redis. */
const settlingMs = 3000;

/** The requests that a shutdown has to wait for. */
export class OpenExchanges {
  isClosing = false;
  readonly #open = new Map<Exchange, Promise<unknown>>();

  /** An exchange is open until it is both answered and settled, which can come in either order. */
  track(exchange: Exchange, answer: () => Promise<Response>): Promise<Response> {
    const response = answer();
    // A preflight holds nothing, and is never settled.
    if (exchange.request.method === 'OPTIONS') return response;
    const over = Promise.allSettled([response, exchange.settled]).then(() => this.#open.delete(exchange));
    this.#open.set(exchange, over);
    return response;
  }

  countCalls(): number {
    return [...this.#open.keys()].filter((exchange) => exchange.isCalling).length;
  }

  async close(graceMs: number): Promise<void> {
    this.isClosing = true;
    const over = Promise.all(this.#open.values());
    await within(over, { timeoutMs: graceMs });
    for (const exchange of this.#open.keys()) exchange.cutShort();
    await within(over, { timeoutMs: settlingMs });
  }
}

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
