import { createHash } from 'node:crypto';
import { isObject, type JsonObject, parseJson } from '../../../sdk/base/json.js';
import { portableSchema } from '../../../shared/portable-schema.js';
import { fitCallIds, pick, stripped, without } from '../../../shared/repair-request.js';
import { type Fields, invalid } from '../../guards/request-fields.js';
import { cacheFields } from '../../guards/sanitize.js';
import { listed } from '../events.js';
import type { Preset } from '../presets.js';
import { itemFormat } from '../responses/output.js';
import {
  type Call,
  type ChatBody,
  joinedIfPlain,
  type Message,
  type Part,
  partsOf,
  reasoningFields,
  type Tool,
  textOf,
} from './message.js';

/** Rewriting takes time in which nobody else is served. */
const maxPortableCharacters = 250_000;

/** What both APIs need done to a request. */
export function fitRequest(given: ChatBody, preset: Preset, model: string): ChatBody {
  const empty = Object.keys(given).filter((name) => Array.isArray(given[name]) && !given[name].length);
  const body = withoutCacheSettings(without(given, [...empty, ...preset.refusedFields]), preset);
  // JSON mode is refused unless the prompt has the word. Later messages do not count, or one could change the start.
  const lacksWord =
    Object(body.response_format).type === 'json_object' &&
    !body.messages
      .slice(0, body.messages.findIndex(({ role }) => role === 'user') + 1)
      .some(({ content }) => /json/i.test(textOf(content)));
  const instruction = lacksWord ? [{ role: 'system' as const, content: 'Answer in JSON.' }] : [];
  body.messages = fitMessages([...instruction, ...body.messages], preset);
  if (body.tools && preset.ordersArguments) body.tools = body.tools.map(withOrder);
  const fitted = preset.schemas === 'full' ? body : withPortableSchemas(body);
  return without(withCacheSettings(fitted, preset, model), preset.refusedFields);
}

/**
 * llama.cpp lets a model write the required arguments, and then the optional ones, only in their declared order.
 * One that is passed over cannot be written later, and is lost without an error. So the model is told the order.
 */
function withOrder(tool: Tool): Tool {
  const { description, parameters } = tool.function;
  const names = Object.keys(Object(parameters?.properties));
  const required = new Set([parameters?.required].flat());
  const optional = names.filter((name) => !required.has(name));
  const order = [...names.filter((name) => required.has(name)), ...optional];
  if (optional.length < 2 && order.join() === names.join()) return tool;
  const note = `Write arguments in this order: ${order.join(', ')}.`;
  return {
    ...tool,
    function: { ...tool.function, description: description ? `${description} ${note}` : note },
  };
}

function withPortableSchemas({ ...body }: ChatBody): ChatBody {
  const format = Object(body.response_format);
  if (JSON.stringify([body.tools, format]).length > maxPortableCharacters)
    throw invalid(
      `For this model, tools and schemas may have ${maxPortableCharacters} characters in all.`,
      'tools',
    );
  if (body.tools) body.tools = body.tools.map(portableTool);
  if (isObject(format.json_schema?.schema)) {
    const schema = portableCopy(format.json_schema.schema);
    body.response_format = { ...format, json_schema: { ...without(format.json_schema, ['strict']), schema } };
  }
  return body;
}

function portableCopy(schema: Fields): Fields {
  const copy = portableSchema(schema as JsonObject);
  if (!copy) throw invalid('A schema nests allOf, anyOf or $ref too deeply for this model.', 'tools');
  return copy;
}

/** `strict` goes too: it needs `additionalProperties`, which is not portable. */
function portableTool({ function: { strict: _, parameters, ...rest }, ...tool }: Tool): Tool {
  return {
    ...tool,
    function: { ...rest, ...(isObject(parameters) && { parameters: portableCopy(parameters) }) },
  };
}

/** A Chat Completions body, with exactly one cap field. */
export function chatRequest({ max_tokens: cap, messages, ...rest }: ChatBody, preset: Preset): Fields {
  return {
    messages: messages.map((message) => fitReasoning(message, preset)),
    ...rest,
    [preset.capField]: cap,
  };
}

/** Lays the owner's fields over a body. `null` removes one. `text` is merged, as it holds the caller's format. */
export function withExtras(body: Fields, extras: Fields): Fields {
  const whole = { ...body };
  for (const [name, value] of Object.entries(extras)) {
    const mergeable = name === 'text' && isObject(value);
    if (value === null) delete whole[name];
    else if (value !== undefined) whole[name] = mergeable ? { ...Object(whole[name]), ...value } : value;
  }
  return whole.tools ? whole : without(whole, ['tool_choice', 'parallel_tool_calls']);
}

const marker = { cache_control: { type: 'ephemeral' } };

/** Leaves out the cache settings that a provider does not take, wherever they are. */
function withoutCacheSettings(body: ChatBody, preset: Preset): ChatBody {
  const refused = cacheFields.filter((name) => !preset.cacheFields.includes(name));
  const strip = <Given extends object>(fields: Given) => without(fields, refused);
  return {
    ...strip(body),
    messages: body.messages.map(({ content, ...message }) => ({
      ...strip(message),
      content: Array.isArray(content) ? content.map(strip) : content,
    })),
    ...(body.tools && { tools: body.tools.map(strip) }),
  };
}

/**
 * Adds the key or the markers without which a provider caches badly or not at all, unless the caller gave its own.
 * They depend only on the start of a conversation, so that each request stays a prefix of the next.
 */
function withCacheSettings(body: ChatBody, preset: Preset, model: string): ChatBody {
  const { messages, tools = [] } = body;
  const adds = (field: string) => preset.addsToCache === field && preset.cacheFields.includes(field);
  if (adds('prompt_cache_key') && !body.prompt_cache_key) {
    const start = messages.slice(0, messages[0]?.role === 'system' ? 2 : 1);
    return {
      ...body,
      prompt_cache_key: createHash('sha256').update(JSON.stringify(start)).digest('hex').slice(0, 32),
    };
  }
  if (!adds('cache_control') || !/claude|qwen/i.test(model)) return body;
  const holders = [body, ...tools, ...messages, ...messages.flatMap(({ content }) => partsOf(content))];
  if (holders.some((holder) => Object(holder).cache_control)) return body;

  // The system prompt's marker serves every visitor. Claude moves the request's own along with the conversation.
  const marked = messages.map(({ content: text, ...message }, at) => ({
    ...message,
    content:
      !at && message.role === 'system' && typeof text === 'string'
        ? [{ type: 'text' as const, text, ...marker }]
        : text,
  }));
  return { ...body, messages: marked, ...(/claude/i.test(model) && marker) };
}

/** One leading system message, nothing empty, and calls and turns in a form that the provider takes. */
function fitMessages(given: Message[], preset: Preset): Message[] {
  const isSystem = ({ role }: Message) => role === 'system' || role === 'developer';
  const firstTurn = given.findIndex((message) => !isSystem(message));
  const leads = (message: Message, at: number) =>
    isSystem(message) && (!preset.takesLaterSystem || firstTurn < 0 || at < firstTurn);
  const leading = given.filter(leads);
  const prompt = leading
    .flatMap(({ content }) => partsOf(content))
    .filter((part) => part.type === 'text' && part.text.trim());
  const marker = pick(leading.at(-1) ?? {}, ['cache_control']);
  const refused = preset.refusedFields.flatMap((name) => /^messages\.(.+)/.exec(name)?.[1] ?? []);
  const tidied = given
    .filter((message, at) => !leads(message, at))
    .flatMap((message) => tidy(without(message, refused)));
  const turns = fitCallIds(preset.strictTurns ? alternate(tidied) : tidied, preset.callIds);
  if (prompt.length) return [{ role: 'system', content: joinedIfPlain(prompt), ...marker }, ...turns];
  if (!turns.length) throw invalid('Every message is empty.', 'messages');
  return turns;
}

function tidy({ tool_calls: given, ...message }: Message): Message[] {
  const parts = partsOf(message.content).filter((part) => part.type !== 'text' || part.text.trim());
  if (message.role === 'user') {
    return parts.length
      ? [{ ...message, content: Array.isArray(message.content) ? parts : message.content }]
      : [];
  }
  const content = joinedIfPlain(parts);
  if (message.role === 'tool') return [{ ...message, content: content || '(no output)' }];
  if (given?.length) return [{ ...message, content: content || null, tool_calls: given.map(tidyCall) }];
  return content ? [{ ...message, content }] : [];
}

/** Strict servers parse the arguments of every earlier call, so one broken string would fail every later request. */
function tidyCall({ id, function: { name, arguments: given }, extra_content }: Call): Call {
  const text = typeof given === 'string' ? given : JSON.stringify(given ?? {});
  const call = { name, arguments: isObject(parseJson(text)) ? text : '{}' };
  return { id, type: 'function', function: call, ...(extra_content != null && { extra_content }) };
}

function alternate(messages: Message[]): Message[] {
  const turns: Message[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (last?.role === 'tool' && message.role === 'user')
      turns.push({ role: 'assistant', content: 'Noted.' });
    if (last?.role !== message.role || last.role === 'tool' || last.tool_calls) turns.push(message);
    else turns[turns.length - 1] = { ...message, content: joined(last.content, message.content) };
  }
  return turns;
}

function joined(first: Message['content'], second: Message['content']): Message['content'] {
  if (!Array.isArray(first) && !Array.isArray(second)) return second ? `${first}\n\n${second}` : first;
  // `tidy` made every list here, so the first can grow in place. Copying it each time would be quadratic.
  const parts = partsOf(first);
  for (const part of partsOf(second)) parts.push(part);
  return parts;
}

/** What Google says to send with a call that Gemini did not make. */
const unsigned = { google: { thought_signature: 'skip_thought_signature_validator' } };

/** Gives a provider the earlier reasoning that it wants, in its own field, and none that it refuses. */
function fitReasoning(given: Message, { reasoningField, signatureFields, demands }: Preset): Message {
  if (given.role !== 'assistant') return stripped(given, reasoningFields);
  const keepsExtra = signatureFields.includes('extra_content');
  const message = stripped(
    given,
    reasoningFields.filter((name) => name !== 'extra_content' || !keepsExtra),
  );

  const source = ['reasoning_content', 'reasoning'].find(
    (name) => typeof given[name] === 'string' && given[name],
  );
  const field = reasoningField === 'as-given' ? source : reasoningField;
  // DeepSeek takes an empty text for a missing one.
  const text = (source && given[source]) || (demands === 'reasoning' && ' ');
  if (field && field !== 'none' && text) message[field] = text;
  if (given.thinking && signatureFields.includes('thinking'))
    message.content = [...(given.thinking as Part[]), ...partsOf(message.content)];

  const details = listed(given.reasoning_details).filter(({ format }) => format !== itemFormat);
  if (details.length && signatureFields.includes('reasoning_details')) message.reasoning_details = details;

  const [first] = message.tool_calls ?? [];
  if (first && keepsExtra && demands === 'signature') first.extra_content ??= unsigned;
  return message;
}
