import type {
  FunctionTool,
  ResponseCreateParamsBase,
  ResponseFormatTextConfig,
  ResponseInputContent,
  ResponseInputItem,
} from 'openai/resources/responses/responses';
import { pick, without } from '../../../shared/repair-request.js';
import { type Fields, invalid } from '../../guards/request-fields.js';
import { cacheFields } from '../../guards/sanitize.js';
import { listed } from '../events.js';
import type { Preset } from '../presets.js';
import { type ChatBody, type Message, type Part, type Tool, textOf } from '../requests/message.js';
import { type ReplayedItem, toItems } from './output.js';

type Item = ResponseInputItem | ReplayedItem;

const sharedFields = ['stream', 'temperature', 'top_p', 'parallel_tool_calls', ...cacheFields];

/** A Responses body that stores nothing and refers to nothing stored. That API has no `stop`, `seed` or penalties. */
export function responsesRequest(body: ChatBody, preset: Preset): Fields {
  const settings: ResponseCreateParamsBase = {
    max_output_tokens: body.max_tokens,
    store: false,
    ...(!preset.refusedFields.includes('include') && { include: ['reasoning.encrypted_content'] }),
    ...(body.tools && { tools: body.tools.map(toTool) }),
    ...(body.tool_choice !== undefined && { tool_choice: toChoice(body.tool_choice) }),
    ...(body.response_format !== undefined && { text: { format: toFormat(body.response_format) } }),
  };
  const input = body.messages.flatMap(toInput);
  return { input, ...settings, ...pick(body, sharedFields) };
}

/** The owner's fields, which may have been written for Chat Completions, in the terms of this API. */
export function responsesExtras({
  reasoning_effort: effort,
  verbosity,
  response_format: format,
  ...rest
}: Fields): Fields {
  const text = { ...pick({ verbosity }, ['verbosity']), ...Object(format && { format: toFormat(format) }) };
  return {
    ...without(rest, ['stop', 'seed', 'frequency_penalty', 'presence_penalty']),
    ...(effort != null && { reasoning: { effort, ...Object(rest.reasoning) } }),
    ...(Object.keys(text).length > 0 && { text: { ...text, ...Object(rest.text) } }),
  };
}

function toInput({ role, content, ...message }: Message): Item[] {
  const given = Array.isArray(content) ? content.map(toPart) : (content ?? '');
  if (role === 'tool')
    return [{ type: 'function_call_output', call_id: message.tool_call_id ?? '', output: given }];
  if (role !== 'assistant') return [{ role, content: given }];
  const calls = (message.tool_calls ?? []).map(
    ({ id, function: call }): Item => ({ type: 'function_call', call_id: id, ...call }),
  );
  return [...toItems(message.reasoning_details, textOf(content)), ...calls];
}

function toPart(part: Part): ResponseInputContent {
  const marker = pick<unknown>(part, ['prompt_cache_breakpoint']);
  if (part.type === 'text') return { type: 'input_text', text: part.text, ...marker };
  return {
    type: 'input_image',
    image_url: part.image_url.url,
    detail: part.image_url.detail ?? 'auto',
    ...marker,
  };
}

/** This API is strict unless told otherwise, and would make every optional argument required. */
function toTool({ function: tool }: Tool): FunctionTool {
  const { parameters = { type: 'object', properties: {} }, strict = false } = tool;
  return { type: 'function', ...tool, parameters, strict };
}

/** Other choices name tools that run at the provider. */
function toChoice(choice: unknown): NonNullable<ResponseCreateParamsBase['tool_choice']> {
  if (choice === 'auto' || choice === 'none' || choice === 'required') return choice;
  const named = (tool: unknown) => ({ type: 'function' as const, name: Object(tool).function?.name });
  const { type, allowed_tools: allowed } = Object(choice);
  if (type === 'function') return named(choice);
  if (type === 'allowed_tools')
    return { type, mode: allowed?.mode, tools: listed(allowed?.tools).map(named) };
  throw invalid('`tool_choice` must be "auto", "none", "required", or name functions.', 'tool_choice');
}

function toFormat(format: unknown): ResponseFormatTextConfig {
  const { type, json_schema: given } = Object(format);
  if (type === 'text' || type === 'json_object') return { type };
  if (type !== 'json_schema') {
    throw invalid(
      'The type of `response_format` must be text, json_object or json_schema.',
      'response_format',
    );
  }
  const { name, description, schema, strict } = Object(given);
  return { type, name, description, schema, strict: strict ?? false };
}
