import { isObject, type JsonObject } from '../../../sdk/base/json.js';
import { portableSchema } from '../../../shared/portable-schema.js';
import { without } from '../../../shared/repair-request.js';
import { type Fields, invalid } from '../../guards/pinned-request.js';
import type { Preset } from '../presets.js';
import { withCacheSettings, withoutCacheSettings } from './fit-cache.js';
import { fitMessages } from './fit-messages.js';
import { fitReasoning } from './fit-reasoning.js';
import { type ChatBody, type Tool, textOf } from './message.js';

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
