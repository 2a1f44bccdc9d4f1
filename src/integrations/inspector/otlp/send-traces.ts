import { AgentError, messageOf } from '../../../sdk/errors.js';
import type { Agent, AgentEvents } from '../../../sdk/index.js';
import { traceSession } from '../trace/trace-session.js';
import { type OtlpOptions, requestOf, spansOf } from './to-otlp.js';

type HeaderList = Record<string, string>;

export interface SendTracesOptions extends Omit<OtlpOptions, 'sessionId'> {
  /** The collector's whole OTLP/HTTP address, which usually ends in `/v1/traces`. */
  url: string | URL;
  headers?: HeaderList | (() => HeaderList | Promise<HeaderList>);
  /** For each request. Default: 10,000. */
  timeoutMs?: number;
  /** Hears of each run that was not delivered, as `trace_not_sent`. Default: `console.warn`. */
  onError?: (error: AgentError) => void;
}

/** Browsers let a request outlive its page only while all such bodies come to under 64 KiB. */
const keepaliveBytes = 16_000;

/**
 * Posts each run that ends in this tab to a collector. A collector's fault never reaches the run.
 * Returns a function that stops this, and resolves once what was under way is over.
 */
export function sendTraces(agent: Agent, options: SendTracesOptions): () => Promise<void> {
  const { headers, timeoutMs = 10_000, onError = console.warn } = options ?? {};
  const url = collectorAt(options?.url);
  if (!(Number.isInteger(timeoutMs) && timeoutMs > 0 && timeoutMs < 2 ** 31)) {
    throw new AgentError('invalid_option', 'timeoutMs must be a positive whole number.');
  }
  const underWay = new Map<string, Promise<void>>();
  /** Only a session's latest run can go on after its end. Of that, only what is new is sent again. */
  const delivered = new Map<string, Set<string>>();

  async function post(body: string, signal: AbortSignal): Promise<void> {
    const given = new Headers(typeof headers === 'function' ? await headers() : headers);
    given.set('content-type', 'application/json');
    const keepalive = new Blob([body]).size < keepaliveBytes;
    // A redirect would carry the headers to an address that the owner did not name.
    const response = await fetch(url, {
      method: 'POST',
      headers: given,
      body,
      signal,
      keepalive,
      redirect: 'error',
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`it answered ${response.status}`);
  }

  async function send(
    { id, sessionId, status }: AgentEvents['run-end'],
    exported: ReturnType<Agent['exportSession']>,
  ) {
    const trace = traceSession(await exported);
    const run = trace.runs.find((run) => run.id === id);
    const all = run ? spansOf(run, trace.updatedAt, { ...options, sessionId }) : [];
    const keyOf = ({ spanId, endTimeUnixNano, status }: (typeof all)[number]) =>
      `${spanId} ${endTimeUnixNano} ${status?.code}`;
    const spans = all.filter((span) => !delivered.get(sessionId)?.has(keyOf(span)));
    if (!spans.length) return;
    const signal = AbortSignal.timeout(timeoutMs);
    const late = new Promise((_, reject) =>
      signal.addEventListener('abort', () => reject(new Error(`there was no answer in ${timeoutMs} ms`))),
    );
    await Promise.race([late, post(JSON.stringify(requestOf(spans, options)), signal)]);
    if (status === 'failed' || status === 'limited') delivered.set(sessionId, new Set(all.map(keyOf)));
    else delivered.delete(sessionId);
  }

  const stopListening = agent.on('run-end', (run) => {
    // Asked for at once, so that closing the agent straight after the run loses nothing.
    const exported = agent.exportSession(run.sessionId);
    const sending: Promise<void> = Promise.allSettled([exported, underWay.get(run.id)])
      .then(() => send(run, exported))
      .catch((cause) => {
        const why = messageOf(cause?.cause ?? cause);
        const message = `The trace of run ${run.id} was not sent to ${url.origin}${url.pathname}: ${why}.`;
        onError(new AgentError('trace_not_sent', message, { cause }));
      })
      .catch(console.error)
      .finally(() => underWay.get(run.id) === sending && underWay.delete(run.id));
    underWay.set(run.id, sending);
  });
  return async () => {
    stopListening();
    await Promise.all(underWay.values());
  };
}

function collectorAt(given: string | URL | undefined): URL {
  const base = globalThis.location?.href;
  const url = given && URL.canParse(given, base) ? new URL(given, base) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new AgentError(
    'invalid_option',
    "url must be the collector's HTTP address, with any credentials in headers.",
  );
}
