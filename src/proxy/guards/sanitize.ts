import { isObject } from '../../sdk/base/json.js';
import { pick } from '../../shared/repair-request.js';
import { type Fields, invalid, type SanitizedRequest } from './request-fields.js';

/** Other fields are dropped: some multiply the bill (`n`), choose a model (`models`) or store data (`store`). */
const allowedFields = [
  'tool_choice',
  'parallel_tool_calls',
  'response_format',
  'stream',
  'temperature',
  'top_p',
  'frequency_penalty',
  'presence_penalty',
  'seed',
  'stop',
];

/** The last four are what providers want back of an earlier reply. */
const messageFields = [
  'role',
  'name',
  'tool_calls',
  'tool_call_id',
  'reasoning',
  'reasoning_content',
  'reasoning_details',
  'extra_content',
];
const roles = ['system', 'developer', 'user', 'assistant', 'tool'];

/** Keeps the allowed fields of a Chat Completions body, caps its output and adds the owner's prompt. */
export function sanitizeChat(
  given: Fields,
  maxOutputTokens: number,
  systemPrompt?: string,
): SanitizedRequest {
  if (!Array.isArray(given.messages) || given.messages.length === 0) {
    throw invalid('`messages` must be an array of at least one message.', 'messages');
  }
  if (typeof (given.stream ?? false) !== 'boolean')
    throw invalid('`stream` must be true or false.', 'stream');
  const asked = given.max_completion_tokens ?? given.max_tokens ?? maxOutputTokens;
  // Some servers read -1 or 0 as "no limit".
  if (!Number.isInteger(asked) || Number(asked) < 1) {
    throw invalid('`max_tokens` must be a whole number of at least 1.', 'max_tokens');
  }

  const messages = given.messages.map(sanitizeMessage);
  const body = {
    messages: systemPrompt ? [{ role: 'system', content: systemPrompt }, ...messages] : messages,
    ...(given.tools != null && { tools: sanitizeTools(given.tools) }),
    ...pick(given, allowedFields),
    ...sanitizeCache(given, 'request'),
    max_tokens: Math.min(Number(asked), maxOutputTokens),
    ...(given.stream === true && { stream_options: { include_usage: true } }),
  };
  return { route: 'chat', body };
}

/** Other types, such as web search, run at the provider and are billed to the owner. */
function sanitizeTools(tools: unknown): Fields[] {
  if (!Array.isArray(tools) || tools.some((tool) => tool?.type !== 'function' || !isObject(tool.function))) {
    throw invalid('`tools` must be an array of tools whose type is "function".', 'tools');
  }
  const fields = ['name', 'description', 'parameters', 'strict'];
  return tools.map((tool) => ({
    type: 'function',
    function: pick(tool.function, fields),
    ...sanitizeCache(tool, 'tool'),
  }));
}

function sanitizeMessage(message: unknown): Fields {
  if (!isObject(message) || !roles.includes(message.role as string)) {
    throw invalid(`Each message needs a \`role\`: ${roles.join(', ')}.`, 'messages');
  }
  const { content = null, tool_calls: calls } = message;
  if (calls != null && !(Array.isArray(calls) && calls.every((call) => isObject(Object(call).function)))) {
    throw invalid("A message's `tool_calls` must be an array of function calls.", 'messages');
  }
  const fields = { ...pick(message, messageFields), ...sanitizeCache(message, 'message') };
  if (content === null || typeof content === 'string') return { ...fields, content };
  const parts = [content].flat();
  const isThinking = (part: unknown) => message.role === 'assistant' && Object(part).type === 'thinking';
  const thinking = parts.filter(isThinking).map(sanitizeThinking);
  return {
    ...fields,
    content: parts.filter((part) => !isThinking(part)).map(sanitizePart),
    ...(thinking.length > 0 && { thinking }),
  };
}

/** Mistral's reasoning. It is kept apart from the content until it is known whether the target model takes it. */
function sanitizeThinking(part: unknown): Fields {
  const { thinking, signature } = Object(part);
  const texts = [thinking].flat().filter((piece) => typeof piece?.text === 'string');
  return {
    type: 'thinking',
    thinking: texts.map(({ text }) => ({ type: 'text', text })),
    ...(typeof signature === 'string' && { signature }),
  };
}

/** An address would have the provider, which may be on the owner's own network, fetch whatever it names. */
function sanitizePart(part: unknown): Fields {
  const { type, text, image_url: image } = Object(part);
  const cache = sanitizeCache(Object(part), 'part');
  if (type === 'text' && typeof text === 'string') return { type, text, ...cache };
  if (type === 'image_url' && typeof image?.url === 'string' && image.url.startsWith('data:image/')) {
    return { type, image_url: pick(image, ['url', 'detail']), ...cache };
  }
  throw invalid("A message's `content` may hold only text, and images as data: URLs.", 'messages');
}

const maxInputs = 256;

/** Keeps the allowed fields of an embeddings body. */
export function sanitizeEmbeddings(given: Fields): SanitizedRequest {
  const inputs = Array.isArray(given.input) ? given.input : [given.input];
  if (
    !inputs.length ||
    inputs.length > maxInputs ||
    inputs.some((text) => typeof text !== 'string' || !text)
  ) {
    throw invalid(`\`input\` must be some text, or an array of 1 to ${maxInputs} texts.`, 'input');
  }
  return { route: 'embeddings', body: pick(given, ['input', 'dimensions', 'encoding_format']) };
}

/** The form of each cache setting: a text, or an object of texts. Nothing else can ride along in one. */
const forms: Record<string, RegExp | Record<string, RegExp>> = {
  cache_control: { type: /^ephemeral$/, ttl: /^\d{1,4}[smh]$/ },
  prompt_cache_breakpoint: { mode: /^explicit$/ },
  prompt_cache_key: /^.{1,64}$/s,
  prompt_cache_options: { mode: /^(im|ex)plicit$/, ttl: /^\d{1,4}[smh]$/ },
  prompt_cache_retention: /^(in[_-]memory|\d{1,4}[smh])$/,
};

export const cacheFields = Object.keys(forms);

const places = {
  request: ['cache_control', 'prompt_cache_key', 'prompt_cache_options', 'prompt_cache_retention'],
  message: ['cache_control'],
  tool: ['cache_control'],
  part: ['cache_control', 'prompt_cache_breakpoint'],
};

/** The cache settings that `holder` has, of those that belong in its place. */
function sanitizeCache(holder: Fields, place: keyof typeof places): Fields {
  const given = Object.entries(pick(holder, places[place]));
  return Object.fromEntries(
    given.map(([name, value]) => [name, checkedSetting(value, forms[name] ?? {}, name)]),
  );
}

function checkedSetting(value: unknown, form: (typeof forms)[string], name: string): unknown {
  if (form instanceof RegExp) {
    if (typeof value === 'string' && form.test(value)) return value;
    throw invalid(`\`${name}\` must be text that matches ${form}.`, name);
  }
  if (!isObject(value)) throw invalid(`\`${name}\` must be an object.`, name);
  const known = Object.entries(form).filter(([key]) => value[key] != null);
  return Object.fromEntries(
    known.map(([key, inner]) => [key, checkedSetting(value[key], inner, `${name}.${key}`)]),
  );
}
