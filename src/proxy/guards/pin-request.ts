import { ProxyError } from '../proxy-error.js';

/** A Chat Completions body that is fit to send upstream. */
export interface PinnedRequest extends Record<string, unknown> {
  model: string;
}

/** Other fields are dropped: some multiply the bill (`n`), choose a model (`models`) or store data (`store`). */
const allowedFields = [
  'messages',
  'tools',
  'tool_choice',
  'parallel_tool_calls',
  'response_format',
  'stream',
  'stream_options',
  'temperature',
  'top_p',
  'frequency_penalty',
  'presence_penalty',
  'seed',
  'stop',
  'max_tokens',
  'max_completion_tokens',
];

const invalid = (message: string, param?: string) =>
  new ProxyError(400, 'invalid_request', message, { param });

/** Keeps the allowed fields, and swaps the alias for the provider's model name. */
export function pinRequest(body: unknown, models: ReadonlyMap<string, string>): PinnedRequest {
  if (typeof body !== 'object' || body === null || Array.isArray(body)) {
    throw invalid('The request body must be a JSON object.');
  }
  const fields = body as Record<string, unknown>;
  const alias = fields.model ?? 'default';
  const model = typeof alias === 'string' ? models.get(alias) : undefined;
  if (model === undefined) {
    const message = `The proxy has no such model. Its aliases are: ${[...models.keys()].join(', ')}.`;
    throw new ProxyError(400, 'unknown_model', message, { param: 'model' });
  }
  if (!Array.isArray(fields.messages) || fields.messages.length === 0) {
    throw invalid('`messages` must be an array of at least one message.', 'messages');
  }
  if (typeof (fields.stream ?? false) !== 'boolean')
    throw invalid('`stream` must be true or false.', 'stream');
  const tools = fields.tools ?? [];
  // Other types, such as web search, run at the provider and are billed to the owner.
  if (!Array.isArray(tools) || tools.some((tool) => tool?.type !== 'function')) {
    throw invalid('`tools` must be an array of tools whose type is "function".', 'tools');
  }

  const pinned: PinnedRequest = { model };
  for (const name of allowedFields) if (fields[name] !== undefined) pinned[name] = fields[name];
  return pinned;
}
