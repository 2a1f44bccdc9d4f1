import { isObject, type Json, type JsonObject } from '../../../sdk/base/json.js';
import type { Span, Trace } from '../trace/span.js';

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
  const spans = trace.runs.flatMap((run) => spansOf(run, trace.updatedAt, options));
  return requestOf(spans, options);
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

  const add = (span: Span, parentSpanId: string | undefined, name: string, attributes: Attributes) => {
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
    if (hasContent) Object.assign(attributes, { 'agent_chat.title': span.title }, content(span));
    const id = add(span, parent, name, attributes);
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

type Value = string | number | boolean | string[] | { doubleValue: number } | undefined;
type Attributes = Record<string, Value>;

interface KeyValue {
  key: string;
  value: Json;
}

/** In OTLP/JSON a 64-bit integer is a string. */
function encodeAttributes(attributes: Attributes): KeyValue[] {
  const encode = (value: NonNullable<Value>): Json => {
    if (typeof value === 'string') return { stringValue: wellFormed(value) };
    if (typeof value === 'boolean') return { boolValue: value };
    if (Array.isArray(value)) return { arrayValue: { values: value.map(encode) } };
    if (typeof value === 'object') return value;
    return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  };
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: encode(value) },
  );
}

/** Half a surrogate pair is not UTF-8, and a collector may refuse the whole request for one. */
const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, '\uFFFD');

/** The span's name and the attributes that hold no content. `agent` is the one that does the work. */
function nameAndAttributes(span: Span, agent: string | undefined): { name: string; attributes: Attributes } {
  const { kind, name, usage } = span;
  const common: Attributes = {
    'agent_chat.span.kind': kind,
    'agent_chat.status': span.status,
    'agent_chat.attempt': span.attempt,
    'agent_chat.background': span.background,
    'agent_chat.replaced': span.replaced,
  };
  const operation = (operation: string, target: string | undefined, attributes: Attributes) => ({
    name: target ? `${operation} ${target}` : operation,
    attributes: { 'gen_ai.operation.name': operation, 'gen_ai.agent.name': agent, ...attributes, ...common },
  });
  // Sums have names of their own, or a backend that adds up `gen_ai.usage` would count each token twice.
  const spending = (prefix: string): Attributes => ({
    [`${prefix}.tokens`]: usage.tokens,
    [`${prefix}.cost`]: usage.cost && { doubleValue: usage.cost.amount },
    'agent_chat.currency': usage.cost?.currency,
  });
  if (kind === 'run' || kind === 'agent')
    return operation('invoke_agent', agent, spending('agent_chat.total'));
  if (kind === 'workflow') return operation('invoke_workflow', name, { 'gen_ai.workflow.name': name });
  if (kind === 'model') {
    const alias = name === 'model' ? undefined : name;
    const isSplit = usage.inputTokens + usage.outputTokens > 0;
    return operation('chat', alias, {
      'gen_ai.request.model': alias,
      'gen_ai.response.model': span.model,
      'gen_ai.response.finish_reasons': span.finishReason ? [span.finishReason] : undefined,
      'gen_ai.usage.input_tokens': isSplit ? usage.inputTokens : undefined,
      'gen_ai.usage.cache_read.input_tokens': usage.cachedInputTokens,
      'gen_ai.usage.output_tokens': isSplit ? usage.outputTokens : undefined,
      ...spending('agent_chat.usage'),
    });
  }
  if (kind === 'tool') {
    const tool = { 'gen_ai.tool.name': name, 'gen_ai.tool.call.id': span.callId };
    return span.attempt
      ? operation('execute_tool', name, { ...tool, 'gen_ai.tool.type': 'function' })
      : { name: `settle_call ${name}`, attributes: { ...tool, ...common } };
  }
  return { name: { plan: 'run_plan', step: 'run_step', wait: `wait ${name}` }[kind], attributes: common };
}

/** Everything that a person, a model or a tool wrote. */
function content({ kind, input, output, finishReason, status }: Span): Attributes {
  const json = JSON.stringify;
  if (kind === 'tool')
    return { 'gen_ai.tool.call.arguments': json(input), 'gen_ai.tool.call.result': json(output) };
  if (kind !== 'model' && kind !== 'run' && kind !== 'agent')
    return { 'agent_chat.input': json(input), 'agent_chat.output': json(output) };
  const asked = kind === 'agent' ? { task: input ?? null } : input;
  const said = kind === 'agent' && output !== undefined ? { text: output } : output;
  const finish_reason = finishReason ?? (status === 'succeeded' ? 'stop' : 'error');
  return {
    'gen_ai.input.messages': json(inputMessages(asked)),
    'gen_ai.output.messages': isObject(said)
      ? json([{ role: 'assistant', parts: outputParts(said), finish_reason }])
      : undefined,
  };
}

const part = (type: string, value: Json | undefined): Json[] =>
  value === undefined ? [] : [{ type, content: typeof value === 'string' ? value : JSON.stringify(value) }];

const objectsIn = (list: Json | undefined) => (Array.isArray(list) ? list.filter(isObject) : []);

function inputMessages(input: Json | undefined): object[] | undefined {
  if (!isObject(input)) return undefined;
  const words = part('text', input.message ?? input.task ?? input.feedback);
  return [
    ...objectsIn(input.results).map(({ id, ...response }) => ({
      role: 'tool',
      parts: [{ type: 'tool_call_response', id, response }],
    })),
    ...(words.length ? [{ role: 'user', parts: words }] : []),
  ];
}

function outputParts({ reasoning, text, calls }: JsonObject): unknown[] {
  return [
    ...part('reasoning', reasoning),
    ...part('text', text),
    ...objectsIn(calls).map(({ id, tool, args }) => ({ type: 'tool_call', id, name: tool, arguments: args })),
  ];
}
