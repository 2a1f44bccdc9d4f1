import { AgentError, messageOf } from '../../../sdk/base/errors.js';
import type { Agent, AgentEvents, Connection, Session } from '../../../sdk/index.js';
import { notifyOwner, type OptionRules, problemWith, rules, webUrl } from '../../shared/option-rules.js';
import { traceSession } from '../trace/trace-session.js';
import { Collector } from './collector.js';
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
