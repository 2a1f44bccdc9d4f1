import { type Fields, invalid, isFields } from '../../guards/pinned-request.js';
import type { Preset } from '../presets.js';
import { fitMessages } from './fit-messages.js';
import { fitReasoning } from './fit-reasoning.js';
import { type ChatBody, type Tool, textOf, withInstruction, without } from './message.js';
import { portableSchema } from './portable-schema.js';

/** Rewriting takes time in which nobody else is served. */
const maxPortableCharacters = 250_000;

/** What both APIs need done to a request. */
export function fitRequest(given: ChatBody, preset: Preset): ChatBody {
  const empty = Object.keys(given).filter((name) => Array.isArray(given[name]) && !given[name].length);
  const body = without(given, [...empty, ...preset.refusedFields]);
  const format = Object(body.response_format);
  // JSON mode is refused unless the prompt has the word in it.
  const lacksWord =
    format.type === 'json_object' && !body.messages.some(({ content }) => /json/i.test(textOf(content)));
  const { messages } = lacksWord ? withInstruction(body, 'Answer in JSON.') : body;
  body.messages = fitMessages(messages, preset);

  if (preset.schemas === 'full') return body;
  if (JSON.stringify([body.tools, format]).length > maxPortableCharacters)
    throw invalid(
      `For this model, tools and schemas may have ${maxPortableCharacters} characters in all.`,
      'tools',
    );
  if (body.tools) body.tools = body.tools.map(portableTool);
  if (isFields(format.json_schema?.schema)) {
    const schema = portableSchema(format.json_schema.schema);
    body.response_format = { ...format, json_schema: { ...without(format.json_schema, ['strict']), schema } };
  }
  return body;
}

/** `strict` goes too: it needs `additionalProperties`, which is not portable. */
function portableTool({ type, function: { strict: _, parameters, ...rest } }: Tool): Tool {
  return {
    type,
    function: { ...rest, ...(isFields(parameters) && { parameters: portableSchema(parameters) }) },
  };
}

/** A Chat Completions body, with exactly one cap field. */
export function chatRequest(given: ChatBody, preset: Preset): Fields {
  const { max_tokens: cap, messages, ...rest } = fitRequest(given, preset);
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
    const mergeable = name === 'text' && isFields(value);
    if (value === null) delete whole[name];
    else if (value !== undefined) whole[name] = mergeable ? { ...Object(whole[name]), ...value } : value;
  }
  return whole.tools ? whole : without(whole, ['tool_choice', 'parallel_tool_calls']);
}
