import type { Span, Trace } from '../trace/span.js';
import {
  type Attributes,
  content,
  encodeAttributes,
  type KeyValue,
  nameAndAttributes,
  wellFormed,
} from './attributes.js';

/** What goes into the spans besides the trace itself. */
export interface OtlpOptions {
  /** Adds messages, scripts, arguments, results and error texts. Default: false. */
  content?: boolean;
  /** `service.name`. Default: `agent-chat`. */
  serviceName?: string;
  /** `gen_ai.agent.name`. */
  agentName?: string;
  /** `gen_ai.provider.name`. The page cannot know it behind a proxy. Default: `openai`. */
  providerName?: string;
  /** `gen_ai.conversation.id`. An export does not hold its session's id. */
  sessionId?: string;
}

export interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  attributes: KeyValue[];
  status?: { code: number; message?: string };
}

/** The JSON body of a request to a collector's `/v1/traces`. */
export interface OtlpRequest {
  resourceSpans: {
    resource: { attributes: KeyValue[] };
    scopeSpans: { scope: { name: string }; spans: OtlpSpan[] }[];
  }[];
}

const [internal, client] = [1, 3];
const errorCode = 2;
const errors = ['failed', 'limited', 'interrupted', 'unknown'];

/** Writes a trace as OTLP/JSON, one OpenTelemetry trace for each run. The same trace always gives the same output. */
export function toOtlp(trace: Trace, options: OtlpOptions = {}): OtlpRequest {
  return requestOf(
    trace.runs.flatMap((run) => spansOf(run, trace.updatedAt, options)),
    options,
  );
}

export function requestOf(spans: OtlpSpan[], { serviceName = 'agent-chat' }: OtlpOptions): OtlpRequest {
  const resource = { attributes: encodeAttributes({ 'service.name': serviceName }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'agent-chat' }, spans }] }] };
}

/** OTLP has no open span, so unfinished work ends at `lastAt` and says what it is in `agent_chat.status`. */
export function spansOf(run: Span, lastAt: number, options: OtlpOptions): OtlpSpan[] {
  const hasContent = options.content === true;
  const traceId = hash(`trace ${run.id}`) + hash(`${run.id} trace`);
  const spans: OtlpSpan[] = [];

  const add = (
    span: Span,
    parentSpanId: string | undefined,
    name: string,
    attributes: Attributes,
  ): string => {
    const spanId = hash(`${run.id} ${span.id}`);
    const isError = errors.includes(span.status);
    const message = hasContent && span.error?.message;
    spans.push({
      traceId,
      spanId,
      ...(parentSpanId && { parentSpanId }),
      name: wellFormed(name),
      kind: span.kind === 'model' ? client : internal,
      startTimeUnixNano: nanoseconds(span.startedAt),
      endTimeUnixNano: nanoseconds(span.endedAt ?? Math.max(lastAt, span.startedAt)),
      attributes: encodeAttributes({
        ...attributes,
        'gen_ai.provider.name': span.kind === 'model' ? (options.providerName ?? 'openai') : undefined,
        'gen_ai.conversation.id': options.sessionId,
        'agent_chat.run.id': run.id,
        'error.type': isError ? (span.error?.code ?? span.status) : undefined,
      }),
      ...(isError && { status: { code: errorCode, ...(message && { message: wellFormed(message) }) } }),
    });
    return spanId;
  };

  // By the convention, `plan` is the writing of a plan, and holds the model call that did it.
  const addPlanning = (model: Span, plan: Span, parent: string, agent: string | undefined): string => {
    // Only an accepted plan has `steps`, though a script that calls nothing has none in them.
    const isRejected = plan.status === 'failed' && !Object(plan.output).steps;
    const status = isRejected ? 'failed' : 'succeeded';
    const planning: Span = { ...model, id: `${model.id}/plan`, kind: 'plan', status, error: plan.error };
    const attributes = { 'gen_ai.operation.name': 'plan', 'gen_ai.agent.name': agent };
    return add(planning, parent, agent ? `plan ${agent}` : 'plan', attributes);
  };

  const visit = (span: Span, parent: string | undefined, outer: string | undefined): void => {
    const agent = span.kind === 'agent' ? span.name : outer;
    const { name, attributes } = nameAndAttributes(span, agent);
    const id = add(span, parent, name, { ...attributes, ...(hasContent && content(span)) });
    const plans = new Map(span.children.map((child) => [child.plannedBy, child]));
    for (const child of span.children) {
      const plan = plans.get(child.id);
      visit(child, plan ? addPlanning(child, plan, id, agent) : id, agent);
    }
  };
  visit(run, undefined, options.agentName);
  return spans;
}

/** Kept within what 64 bits hold, whatever an imported file says. */
function nanoseconds(ms: number): string {
  return String(BigInt(Math.min(Math.max(Math.round(ms), 0), 9e12)) * 1_000_000n);
}

/** 64-bit FNV-1a. A run's id is random already, so this has only to give it the right shape. */
function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text))
    value = BigInt.asUintN(64, (value ^ BigInt(byte)) * 0x100000001b3n);
  return (value || 1n).toString(16).padStart(16, '0');
}
