import { isObject } from '../../../sdk/base/json.js';
import type { Json } from '../../../sdk/index.js';
import type { Span } from '../trace/span.js';

type Value = string | number | boolean | string[] | { doubleValue: number } | undefined;
export type Attributes = Record<string, Value>;

export interface KeyValue {
  key: string;
  value: Json;
}

/** In OTLP/JSON a 64-bit integer is a string. */
export function encodeAttributes(attributes: Attributes): KeyValue[] {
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
export const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, '\uFFFD');

/** The span's name and the attributes that hold no content. `agent` is the one that does the work. */
export function nameAndAttributes(
  span: Span,
  agent: string | undefined,
): { name: string; attributes: Attributes } {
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
export function content({ kind, title, input, output, finishReason, status }: Span): Attributes {
  const json = (value: unknown): string | undefined => JSON.stringify(value);
  const titled = { 'agent_chat.title': title };
  if (kind === 'tool') {
    return { ...titled, 'gen_ai.tool.call.arguments': json(input), 'gen_ai.tool.call.result': json(output) };
  }
  if (kind !== 'model' && kind !== 'run' && kind !== 'agent') {
    return { ...titled, 'agent_chat.input': json(input), 'agent_chat.output': json(output) };
  }
  const asked = kind === 'agent' ? { task: input ?? null } : input;
  const said = kind === 'agent' && output !== undefined ? { text: output } : output;
  const finish_reason = finishReason ?? (status === 'succeeded' ? 'stop' : 'error');
  return {
    ...titled,
    'gen_ai.input.messages': json(inputMessages(asked)),
    'gen_ai.output.messages': isObject(said)
      ? json([{ role: 'assistant', parts: outputParts(said), finish_reason }])
      : undefined,
  };
}

const part = (type: string, value: Json | undefined): Json[] =>
  value === undefined ? [] : [{ type, content: typeof value === 'string' ? value : JSON.stringify(value) }];

const objectsIn = (list: Json | undefined) =>
  Array.isArray(list) ? list.filter((item): item is Record<string, Json> => isObject(item)) : [];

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

function outputParts({ reasoning, text, calls }: Record<string, Json>): unknown[] {
  return [
    ...part('reasoning', reasoning),
    ...part('text', text),
    ...objectsIn(calls).map(({ id, tool, args }) => ({ type: 'tool_call', id, name: tool, arguments: args })),
  ];
}
