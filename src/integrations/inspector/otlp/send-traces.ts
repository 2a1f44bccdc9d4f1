import { AgentError, messageOf } from '../../../sdk/errors.js';
import type { Agent, AgentEvents, Connection, Session } from '../../../sdk/index.js';
import { type OptionRules, problemWith, rules } from '../../shared/option-rules.js';
import { OwnerHeaders } from '../../shared/owner-headers.js';
import { tellOwner } from '../../shared/tell-owner.js';
import { unlessAborted } from '../../shared/unless-aborted.js';
import { webUrl } from '../../shared/web-url.js';
import { traceSession } from '../trace/trace-session.js';
import { type OtlpOptions, requestOf, spansOf } from './to-otlp.js';

/** What `sendTraces` takes. */
export interface SendTracesOptions extends Omit<OtlpOptions, 'sessionId'> {
  /** The collector's whole OTLP/HTTP address, which usually ends in `/v1/traces`. */
  url: string | URL;
  /** A function is asked before each request, and once more with `refresh: true` if that gets a 401. */
  headers?: Connection['headers'];
  /** For each run's delivery. Default: 10,000. */
  timeoutMs?: number;
  /** Hears of each run that was not delivered, as `trace_not_sent`. Default: a console warning. */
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

const noHeaders = () => new Error('its headers are invalid, or their function threw or hung');

/** Browsers let a request outlive its page only while all such bodies come to under 64 KiB. */
const keepaliveBytes = 16_000;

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
  const { timeoutMs = 10_000, onError } = options;
  const url = webUrl(options.url) as URL;
  const headers = new OwnerHeaders(options.headers, timeoutMs, noHeaders);
  const underWay = new Map<string, Promise<void>>();
  /** Only a session's latest run can go on after its end. Of that, only what is new is sent again. */
  const delivered = new Map<string, Set<string>>();

  async function post(body: string, signal: AbortSignal): Promise<void> {
    const keepalive = new Blob([body]).size < keepaliveBytes;
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
      signal,
      keepalive,
    };
    // A redirect would carry the headers to an address that the owner did not name.
    const response = await headers.send(request, (whole) => fetch(url, { ...whole, redirect: 'error' }));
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
    await unlessAborted(post(JSON.stringify(requestOf(spans, options)), signal), signal).catch((error) => {
      throw signal.aborted ? new Error(`there was no answer in ${timeoutMs} ms`) : error;
    });
    if (status === 'failed' || status === 'limited') delivered.set(sessionId, new Set(all.map(keyOf)));
    else delivered.delete(sessionId);
  }

  // A session's own export begins at once, so closing the agent straight after a run loses nothing.
  const sessions = new Map<string, Session>();
  const stopOpening = agent.on('run-start', ({ sessionId }) => {
    agent.session(sessionId).then(
      (session) => sessions.set(sessionId, session),
      () => {},
    );
  });
  const stopListening = agent.on('run-end', (run) => {
    const exported = sessions.get(run.sessionId)?.export() ?? agent.exportSession(run.sessionId);
    sessions.delete(run.sessionId);
    const sending: Promise<void> = Promise.allSettled([exported, underWay.get(run.id)])
      .then(() => send(run, exported))
      .catch((cause) => {
        const why = messageOf(cause?.cause ?? cause);
        const message = `The trace of run ${run.id} was not sent to ${url.origin}${url.pathname}: ${why}.`;
        tellOwner(onError, new AgentError('trace_not_sent', message, { cause }));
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
