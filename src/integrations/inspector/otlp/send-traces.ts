import { AgentError, messageOf } from '../../../sdk/base/errors.js';
import { parseJson } from '../../../sdk/base/json.js';
import { backoff, pause, unlessAborted } from '../../../sdk/base/waiting.js';
import type { Agent, AgentEvents, Connection, Session } from '../../../sdk/index.js';
import { retryAfterMs } from '../../../shared/refusals.js';
import { notifyOwner, type OptionRules, problemWith, rules, webUrl } from '../../shared/option-rules.js';
import { OwnerHeaders, SentSecrets } from '../../shared/owner-headers.js';
import { bounded, readText } from '../../shared/read-reply.js';
import { traceSession } from '../trace/trace-session.js';
import { type OtlpOptions, type OtlpSpan, requestOf, spansOf } from './to-otlp.js';

/** What `sendTraces` takes. */
export interface SendTracesOptions extends Omit<OtlpOptions, 'sessionId'> {
  /** Required: the collector's whole OTLP/HTTP address. */
  url: string | URL;
  /** An object or a function. A function is called before each request, and again with `refresh: true` after a 401. */
  headers?: Connection['headers'];
  /** For one run, retries included. Default: 60,000. */
  timeoutMs?: number;
  /** Gets `trace_not_sent`. Default: a console warning. */
  onError?(error: AgentError): void;
}

const known: OptionRules<SendTracesOptions> = {
  url: rules.url,
  headers: rules.headers,
  timeoutMs: rules.milliseconds,
  onError: rules.callback,
  content: rules.flag,
  serviceName: rules.text,
  agentName: rules.text,
  providerName: rules.text,
};

/** How many runs may wait to be sent, and how many are remembered in case they go on. */
const maxRuns = 1000;

const keyOf = ({ spanId, endTimeUnixNano, status }: OtlpSpan): string =>
  `${spanId} ${endTimeUnixNano} ${status?.code}`;

/**
 * Posts each run that ends in this tab to a collector. A collector's fault never reaches the run.
 * Returns a function that stops this, and resolves once what was under way is over.
 */
export function sendTraces(agent: Agent, options: SendTracesOptions): () => Promise<void> {
  // Not `checkOptions`, whose import of the SDK would make `inspector.js` load the panel too.
  const problem =
    typeof agent?.exportSession === 'function'
      ? problemWith('options', options, known)
      : 'sendTraces needs an agent. Of an <agent-chat>, give its `agent`.';
  if (problem) throw new AgentError('invalid_option', problem);
  const { timeoutMs = 60_000, onError } = options;
  const url = webUrl(options.url) as URL;
  const collector = new Collector(url, options.headers, timeoutMs);
  const underWay = new Map<string, Promise<void>>();
  /** Only a session's latest run can go on after its end. Of that, only what is new is sent again. */
  const delivered = new Map<string, Set<string>>();

  // A session's own export begins at once, so closing the agent straight after a run loses nothing.
  const sessions = new Map<string, Session>();

  async function readSpans({ id, sessionId }: AgentEvents['run-end']): Promise<OtlpSpan[]> {
    if (underWay.size >= maxRuns) throw new Error(`${maxRuns} runs are already waiting to be sent`);
    const trace = traceSession(await (sessions.get(sessionId)?.export() ?? agent.exportSession(sessionId)));
    const run = trace.runs.find((run) => run.id === id);
    return run ? spansOf(run, trace.updatedAt, { ...options, sessionId }) : [];
  }

  async function send({ sessionId, status }: AgentEvents['run-end'], all: OtlpSpan[]): Promise<void> {
    const spans = all.filter((span) => !delivered.get(sessionId)?.has(keyOf(span)));
    if (!spans.length) return;
    const rejection = await collector.deliver(JSON.stringify(requestOf(spans, options)));
    delivered.delete(sessionId);
    if (status === 'failed' || status === 'limited') delivered.set(sessionId, new Set(all.map(keyOf)));
    if (delivered.size > maxRuns) delivered.delete(delivered.keys().next().value as string);
    if (rejection) throw new Error(rejection);
  }

  const stopOpening = agent.on('run-start', ({ sessionId }) => {
    agent.session(sessionId).then(
      (session) => sessions.set(sessionId, session),
      () => {},
    );
  });
  const stopListening = agent.on('run-end', (run) => {
    const spans = readSpans(run);
    sessions.delete(run.sessionId);
    const sending: Promise<void> = Promise.allSettled([spans, underWay.get(run.id)])
      .then(async () => send(run, await spans))
      .catch((cause) => {
        const message = `The trace of run ${run.id} was not sent to ${url.origin}${url.pathname}: ${messageOf(cause)}.`;
        notifyOwner(onError, new AgentError('trace_not_sent', message, { cause }));
      })
      .finally(() => underWay.get(run.id) === sending && underWay.delete(run.id));
    underWay.set(run.id, sending);
  });
  return async () => {
    stopOpening();
    stopListening();
    await Promise.all(underWay.values());
  };
}

/** OTLP forbids a retry after any other. */
const retryableStatuses = [429, 502, 503, 504];
const maxAttempts = 6;
const firstPauseMs = 500;
/** One faulty `Retry-After` must not silence a long-lived process. */
const maxRetryAfterMs = 3_600_000;
const maxHeldBytes = 16_000_000;
const maxReplyBytes = 64_000;
/** Browsers let a request outlive its page only while all such bodies come to under 64 KiB. */
const keepaliveBytes = 16_000;

const noHeaders = () => new Error('its headers are invalid, or their function threw or hung');

class TransientError extends Error {}

/** An OTLP/HTTP receiver, spoken to by the protocol's rules for retries and throttling. */
class Collector {
  readonly #headers: OwnerHeaders;
  readonly #secrets = new SentSecrets();
  #heldBytes = 0;
  /** When the latest `Retry-After` ends, on the monotonic clock. It holds for every request. */
  #throttledUntil = 0;

  constructor(
    private readonly url: URL,
    headers: Connection['headers'],
    private readonly timeoutMs: number,
  ) {
    this.#headers = new OwnerHeaders(headers, timeoutMs, noHeaders);
  }

  /** Throws if nothing was accepted. If only a part was, it gives the reason, and that body must not be sent again. */
  async deliver(json: string): Promise<string | undefined> {
    const body = new TextEncoder().encode(json);
    if (this.#heldBytes + body.length > maxHeldBytes)
      throw new Error(`with it, over ${maxHeldBytes / 1e6} MB would be waiting to be sent`);
    this.#heldBytes += body.length;
    return this.#postWithRetries(body).finally(() => {
      this.#heldBytes -= body.length;
    });
  }

  async #postWithRetries(body: Uint8Array<ArrayBuffer>): Promise<string | undefined> {
    const signal = AbortSignal.timeout(this.timeoutMs);
    const deadline = performance.now() + this.timeoutMs;
    let failure = new Error('it has asked for a pause that is longer than timeoutMs');
    for (let attempt = 0; attempt < maxAttempts; attempt++) {
      const backoffMs = attempt && backoff(firstPauseMs, attempt - 1);
      const earliest = performance.now() + backoffMs;
      // Another request may be throttled while this one waits.
      const dueAt = (): number => Math.max(earliest, this.#throttledUntil);
      while (dueAt() > performance.now()) {
        if (dueAt() >= deadline) throw failure;
        await pause(dueAt() - performance.now());
      }
      try {
        return await unlessAborted(this.#post(body, signal), signal);
      } catch (error) {
        if (signal.aborted) throw new Error(`there was no answer in ${this.timeoutMs} ms`);
        if (!(error instanceof TransientError)) throw error;
        failure = error;
      }
    }
    throw failure;
  }

  async #post(body: Uint8Array<ArrayBuffer>, signal: AbortSignal): Promise<string | undefined> {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body, signal };
    const keepalive = body.length < keepaliveBytes;
    // A redirect would carry the headers to an address that the owner did not name.
    const post = (whole: RequestInit): Promise<Response> =>
      fetch(this.url, { ...whole, keepalive, redirect: 'manual' }).catch((error) => {
        throw new TransientError(`it could not be reached (${error.cause?.code ?? error.message})`);
      });
    const response = await this.#headers.send(request, post, { secrets: this.#secrets });
    const { ok, status, headers } = response;
    const text = await readText(bounded(response, maxReplyBytes, Error)).catch(() => '');
    const { message, partialSuccess } = Object(parseJson(text));
    const { rejectedSpans, errorMessage } = Object(partialSuccess);
    const said = this.#secrets.hide(String((ok ? errorMessage : message) ?? ''));
    const reason = said && `, saying ${JSON.stringify(said.slice(0, 300))}`;
    const rejected = Number(rejectedSpans);
    if (ok) return rejected > 0 ? `it rejected ${rejected} of the spans${reason}` : undefined;
    if (status < 400) throw new Error('it answered with a redirect, which is not followed');
    if (!retryableStatuses.includes(status)) throw new Error(`it answered ${status}${reason}`);
    const waitMs = Math.min(retryAfterMs(headers), maxRetryAfterMs);
    this.#throttledUntil = Math.max(this.#throttledUntil, performance.now() + waitMs);
    throw new TransientError(`it answered ${status}${reason}`);
  }
}
