import * as z from 'zod/mini';
import { isObject, parseJson } from '../../sdk/base/json.js';
import { stripped } from '../../shared/repair-request.js';
import type { Fields, SanitizedRequest } from '../guards/request-fields.js';
import { cacheFields } from '../guards/sanitize.js';
import {
  amount,
  callback,
  check,
  checkedElsewhere,
  group,
  must,
  OptionError,
  text,
  webUrl,
} from '../option-error.js';
import { asProxyError, type ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import { createUpstream, type Model, type Reply, type Upstream } from './call.js';
import { choicesOf, eventsIn, listed, toEvent } from './events.js';
import { type FallbackOptions, type ModelOptions, providerNames, type UpstreamOptions } from './options.js';
import { presetFor } from './presets.js';
import { type ChatBody, reasoningFields } from './requests/message.js';
import { createTarget } from './target.js';
import { interrupted } from './upstream-error.js';

/** A model may be given by its name alone. */
export const inFull = <Given>(given: string | Given) => (typeof given === 'string' ? { name: given } : given);

/** Checks the setting called `option`, and makes a model for each of its aliases. */
export function createModels(
  option: 'models' | 'embeddingModels',
  aliases: Record<string, string | ModelOptions>,
  upstream: UpstreamOptions,
  warn: Warn,
): Map<string, Model> {
  const usual = open('upstream', upstream);
  const entries = Object.entries<string | ModelOptions>(isObject(aliases) ? aliases : {});
  if (!entries.length || entries.some(([, given]) => !given)) {
    throw new OptionError(
      option,
      "must give the provider's model name for at least one alias, such as default.",
    );
  }
  return new Map(
    entries.map(([alias, given]) => {
      const name = `${option}.${alias}`;
      const model: ModelOptions = inFull(given);
      check(name, option === 'models' ? chatModel : plainModel, model);
      const own = upstreamOf(name, model, usual);
      let call = createTarget(model, own, warn);
      if (model.fallback !== undefined) {
        const fallback = inFull(model.fallback);
        check(`${name}.fallback`, plainModel, fallback);
        const second = createTarget(fallback, upstreamOf(`${name}.fallback`, fallback, own), warn);
        call = withFallback(call, second, ({ cause, message }) =>
          warn('fallback_used', `${model.name} failed, so its fallback answered: ${cause ?? message}`),
        );
      }
      return [alias, { maxOutputTokens: model.maxOutputTokens, call }];
    }),
  );
}

function open(option: string, options: UpstreamOptions): Upstream {
  checkUpstream(option, options);
  return createUpstream(options);
}

function upstreamOf(option: string, model: FallbackOptions, usual: Upstream): Upstream {
  const upstream = model.upstream === undefined ? usual : open(`${option}.upstream`, model.upstream);
  checkBody(`${option}.body`, model.body, upstream.api);
  return upstream;
}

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
  upstream: checkedElsewhere,
  body: z.optional(body),
  price: z.optional(
    group({ input: rate, output: rate, cachedInput: z.optional(rate), cacheWrite: z.optional(rate) }),
  ),
};

/** Embeddings and fallbacks have no fallback: two models' vectors cannot be compared, and one retry is enough. */
const plainModel = group(model);
const chatModel = group({
  ...model,
  maxOutputTokens: z.optional(amount),
  fallback: checkedElsewhere,
});

/** Throws an `OptionError` for the first fault of the upstream whose setting is called `option`. */
function checkUpstream(option: string, given: UpstreamOptions): void {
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

function checkBody(option: string, fields: Fields | undefined, api: UpstreamOptions['api']): void {
  const reserved = api === 'responses' ? [...reservedFields, 'store'] : reservedFields;
  const name = Object.keys(fields ?? {}).find((key) => reserved.includes(key));
  if (name) throw new OptionError(option, `cannot set "${name}", which the proxy controls.`);
}

/**
 * Added to a fallback's reasoning, and sent back with it by the caller. The proxy holds no conversation, so
 * this is how it knows which of an alias's two models may see an earlier reply's reasoning.
 */
const mark = {
  type: 'reasoning.encrypted',
  id: 'fallback',
  index: -1,
  format: 'agent-chat-fallback',
  data: '',
};

/** A provider that sends this much before any output is passed on as it is. */
const longestPreamble = 64 * 1024;

/**
 * Asks `second` if `first` fails before any output. If both fail, the first one's error is reported,
 * unless the second timed out: that has to be charged for.
 */
function withFallback(
  first: Model['call'],
  second: Model['call'],
  onUsed: (error: ProxyError) => void,
): Model['call'] {
  return async (request, signal) => {
    try {
      return await awaitFirstOutput(await first(ownReasoning(request, false), signal));
    } catch (error) {
      if (signal.aborted) throw error;
      const reply = await second(ownReasoning(request, true), signal)
        .then(awaitFirstOutput)
        .catch((later) => Promise.reject(later?.code === 'upstream_timeout' ? later : error));
      onUsed(asProxyError(error));
      return { ...reply, pieces: markReasoning(reply) };
    }
  };
}

function ownReasoning({ route, body }: SanitizedRequest, isFallback: boolean): SanitizedRequest {
  const messages = (body as ChatBody).messages.map((message) => {
    const details = listed(message.reasoning_details);
    const own = details.filter(({ format }) => format !== mark.format);
    const isMarked = own.length < details.length;
    if (isMarked !== isFallback) return stripped(message, reasoningFields);
    return isMarked ? { ...message, reasoning_details: own } : message;
  });
  return { route, body: { ...body, messages } };
}

/** Resolves with the first output, which goes out at once with whatever came before it. */
async function awaitFirstOutput(reply: Reply): Promise<Reply> {
  let held = '';
  while (held.length < longestPreamble) {
    const { done, value } = await reply.pieces.next();
    if (done) throw interrupted();
    if (!reply.isStream) {
      if (parseJson(value) === undefined) throw interrupted();
      held = value;
      break;
    }
    const events = [...eventsIn(value)].filter(({ data }) => data);
    held += events.map(({ text }) => text).join('');
    if (events.some(({ data }) => data.startsWith('[DONE]') || choicesOf(parseJson(data)).some(isOutput)))
      break;
  }
  async function* pieces() {
    yield held;
    yield* reply.pieces;
  }
  return { ...reply, pieces: pieces() };
}

const isFilled = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

function isOutput({ delta, finish_reason: reason }: Fields): boolean {
  return (
    Boolean(reason) ||
    Object.entries(Object(delta)).some(([name, value]) => name !== 'role' && isFilled(value))
  );
}

function holdsReasoning(fields: Fields): boolean {
  return (
    reasoningFields.some((name) => isFilled(fields[name])) ||
    [...listed(fields.content), ...listed(fields.tool_calls)].some(holdsReasoning)
  );
}

async function* markReasoning({ isStream, pieces }: Reply): Reply['pieces'] {
  let isMarked = false;
  const add = ({ text, data }: { text: string; data: string }) => {
    const document = isMarked ? undefined : parseJson(data);
    const [choice] = choicesOf(document);
    const message = Object(choice?.delta ?? choice?.message);
    // Written out again, a long integer would be rounded.
    if (!holdsReasoning(message) || /[:,[]\s*-?\d{16}/.test(data)) return text;
    isMarked = true;
    message.reasoning_details = [mark, ...listed(message.reasoning_details)];
    return isStream ? toEvent(Object(document)) : JSON.stringify(document);
  };
  for await (const piece of pieces) {
    if (isMarked) yield piece;
    else yield isStream ? [...eventsIn(piece)].map(add).join('') : add({ text: piece, data: piece });
  }
}
