import * as z from 'zod/mini';
import { isObject } from '../../sdk/base/json.js';
import type { Fields } from '../guards/request-fields.js';
import { cacheFields } from '../guards/sanitize.js';
import { amount, callback, check, group, must, OptionError, text, webUrl } from '../option-error.js';
import { providerNames, type UpstreamOptions } from './options.js';
import { presetFor } from './presets.js';

/** Each chooses the model, lifts or multiplies the cap, or replaces what the guards have read. */
const reservedFields = [
  ...['model', 'models', 'messages', 'input', 'tools', 'stream', 'stream_options'],
  ...['max_tokens', 'max_completion_tokens', 'max_output_tokens', 'max_new_tokens', 'n_predict'],
  ...['n', 'n_cmpl', 'best_of', 'previous_response_id', 'conversation', 'background'],
];
const transportHeaders =
  /^(host|connection|content-(length|type|encoding)|transfer-encoding|upgrade|expect)$/i;

const oneOf = (...values: string[]) =>
  must<string>(`be one of: ${values.join(', ')}.`, (value) => values.includes(value));
const listOf = (item: z.ZodMiniType) => z.array(item, 'must be a list.');
const isHeaderName = (name: unknown) =>
  typeof name === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(name) && !transportHeaders.test(name);
const optionalGroup = (shape: Record<string, z.ZodMiniType>) => z.partial(group(shape));

function isJson(value: unknown): boolean {
  try {
    return isObject(value) && Boolean(JSON.stringify(value));
  } catch {
    return false;
  }
}

const body = must('be an object of JSON fields.', isJson);

const upstream = optionalGroup({
  provider: oneOf(...providerNames),
  baseURL: must('be an http(s) URL, such as https://api.openai.com/v1.', webUrl),
  apiKey: must(
    'be ASCII text with no spaces or line breaks in it.',
    (key) => typeof key === 'string' && /^[!-~]*$/.test(key.trim()),
  ),
  api: oneOf('chat', 'responses'),
  headers: must(
    'map header names, other than those of the connection and content, to one line of ASCII text each.',
    (headers) =>
      isObject(headers) &&
      !(Symbol.iterator in headers) &&
      Object.entries(headers).every(
        ([name, value]) => isHeaderName(name) && typeof value === 'string' && /^[ -~]*$/.test(value),
      ),
  ),
  body,
  dialect: optionalGroup({
    keyHeader: must('be a header name.', isHeaderName),
    capField: oneOf('max_tokens', 'max_completion_tokens'),
    refusedFields: listOf(
      must<string>(
        'name an optional field. The model, the messages and the cap are always sent.',
        (name) => typeof name === 'string' && (name === 'stream_options' || !reservedFields.includes(name)),
      ),
    ),
    reasoningField: oneOf('reasoning_content', 'reasoning', 'as-given', 'none'),
    signatureFields: listOf(oneOf('reasoning_details', 'extra_content', 'thinking')),
    cacheFields: listOf(oneOf(...cacheFields)),
    callIds: oneOf('any', 'plain', 'nine-characters'),
    strictTurns: z.boolean('must be true or false.'),
    schemas: oneOf('full', 'portable'),
  }),
  timeoutMs: amount,
  fetch: callback,
});

const rate = must<number>('be a number, 0 or more.', (value) => Number.isFinite(value) && value >= 0);
const model = {
  name: text,
  upstream: z.optional(z.unknown()),
  body: z.optional(body),
  price: z.optional(
    group({ input: rate, output: rate, cachedInput: z.optional(rate), cacheWrite: z.optional(rate) }),
  ),
};

/** Embeddings and fallbacks have no fallback: two models' vectors cannot be compared, and one retry is enough. */
export const plainModel = group(model);
export const chatModel = group({
  ...model,
  maxOutputTokens: z.optional(amount),
  fallback: z.optional(z.unknown()),
});

/** Throws an `OptionError` for the first fault of the upstream whose setting is called `option`. */
export function checkUpstream(option: string, given: UpstreamOptions): void {
  check(option, upstream, given);
  const url = webUrl(given.baseURL ?? presetFor(given).baseURL);
  const wrongUrl = (problem: string) => new OptionError(`${option}.baseURL`, problem);
  if (!url) {
    throw wrongUrl(
      given.provider === 'azure'
        ? 'must be given for Azure, such as https://<resource>.openai.azure.com/openai/v1.'
        : 'must be an http(s) URL, such as https://api.openai.com/v1, unless a provider is named.',
    );
  }
  if (url.username || url.password || url.search || url.hash) {
    throw wrongUrl('must hold no credentials, query or fragment.');
  }
  const route = /\/(chat\/completions|responses|embeddings)(?=\/?$)/.exec(url.pathname)?.[0];
  if (route) throw wrongUrl(`must leave out ${route}, which the proxy adds.`);
  checkBody(`${option}.body`, given.body, given.api);
}

export function checkBody(option: string, fields: Fields | undefined, api: UpstreamOptions['api']): void {
  const reserved = api === 'responses' ? [...reservedFields, 'store'] : reservedFields;
  const name = Object.keys(fields ?? {}).find((key) => reserved.includes(key));
  if (name) throw new OptionError(option, `cannot set "${name}", which the proxy controls.`);
}
