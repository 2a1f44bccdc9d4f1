import { isObject } from '../../../sdk/base/json.js';
import { overMinuteLimit } from '../../../shared/refusals.js';
import { offersNoReasoning, stripped, without } from '../../../shared/repair-request.js';
import type { Fields } from '../../guards/request-fields.js';
import type { Preset } from '../presets.js';
import { type CallerWrote, needsResponses, type UpstreamError } from '../upstream-error.js';
import { type ChatBody, reasoningFields, withInstruction } from './message.js';

/** How one model differs from its preset, as its refusals have shown. */
export interface Overrides extends Partial<Preset> {
  /** The largest cap that it takes. */
  ceiling?: number;
  /** Fields that it refuses. Those of several refusals add up. */
  dropped?: string[];
  /** Chat Completions takes its tools only with reasoning off. */
  toolsNeedNoReasoning?: boolean;
}

/** A change to a refused request, or to how it is fitted. Only a permanent one applies to later requests. */
export interface Adaptation {
  body?: ChatBody;
  overrides?: Overrides;
  isPermanent?: boolean;
  /** Tells the site owner what was changed. */
  warning: string;
}

/** One refused request. */
export interface Attempt {
  error: UpstreamError;
  /** As the caller gave it, with the cap that was sent. */
  body: ChatBody;
  sent: Fields;
  /** The owner's fields, in the terms of the API that was called. */
  extras: Fields;
  preset: Preset & Overrides;
  callerWrote: CallerWrote;
  /** The owner has not set `api`. */
  mayChangeApi: boolean;
  /** The previous refusal of the same request, if this is a retry. */
  earlier?: UpstreamError;
}

/** Finds a change that may get a refused request accepted. */
export function adapt(attempt: Attempt): Adaptation | undefined {
  const { error, body, callerWrote } = attempt;
  if (/tool_use_failed/.test(error.refusal.names)) return undefined;
  const change = lowerCap(error, body.max_tokens, callerWrote) ?? changeApi(attempt);
  if (change || error.code !== 'upstream_rejected') return change;
  return dropFields(attempt) ?? dropCacheSettings(attempt) ?? relaxRequest(attempt) ?? changeDialect(attempt);
}

/** Searches the caller's text, with escapes decoded, as a provider decodes arguments before it quotes them. */
export function callerTextSearch({ messages, max_tokens, stream_options, ...rest }: ChatBody): CallerWrote {
  let text: string | undefined;
  return (words) => {
    text ??= JSON.stringify([
      messages.map(({ role, ...message }) => Object.values(message)),
      Object.values(rest),
    ])
      .replace(/\\u(00[\da-f]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
      .replaceAll('\\', '');
    return words.test(text);
  };
}

/** Responses is tried first, since it keeps the model's reasoning. Many gateways lack it. */
function changeApi({ error, earlier, preset, callerWrote, mayChangeApi }: Attempt): Adaptation | undefined {
  const asksForResponses = (given?: UpstreamError) => needsResponses.test(given?.refusal.words ?? '');
  const { words, status, param } = (asksForResponses(earlier) && earlier ? earlier : error).refusal;
  const isPermanent = param === 'reasoning_effort' || !callerWrote(needsResponses);
  const noReasoning = (isProven: boolean): Adaptation | undefined =>
    offersNoReasoning.test(words)
      ? {
          overrides: { api: 'chat', toolsNeedNoReasoning: true },
          isPermanent: isPermanent && isProven,
          warning: 'reasoning was turned off, as Chat Completions takes its tools in no other way',
        }
      : undefined;

  if (preset.api === 'chat') {
    if (!asksForResponses(error)) return undefined;
    const warning = 'the Responses API was used, as the provider asked. Set `upstream.api` to responses';
    return mayChangeApi ? { overrides: { api: 'responses' }, isPermanent, warning } : noReasoning(true);
  }
  if (!mayChangeApi) return undefined;
  const isAbsent = error.code === 'upstream_not_found' || error.refusal.status === 501;
  if (asksForResponses(earlier)) {
    const isBarred = isAbsent || error.code === 'upstream_auth_failed';
    return isBarred || error.code === 'upstream_failed' ? noReasoning(isBarred) : undefined;
  }
  const lacksResponses = /api\.responses\.write|not supported (with|by|in) the responses api/i;
  const isRefused = lacksResponses.test(words) && (status !== 400 || !callerWrote(lacksResponses));
  if (!isRefused && !(isAbsent && !/model/i.test(words))) return undefined;
  const warning =
    'Chat Completions was used, as the Responses API is not on offer. Set `upstream.api` to chat';
  return { overrides: { api: 'chat' }, isPermanent: true, warning };
}

/** A refusal of the caller's own settings may be of their number or place, and says nothing of anyone else's. */
function dropCacheSettings({ error, body, preset, callerWrote }: Attempt): Adaptation | undefined {
  const { words, param } = error.refusal;
  const named = preset.cacheFields.filter((name) => `${words} ${param}`.includes(name));
  if (!named.length) return undefined;
  return {
    overrides: { cacheFields: preset.cacheFields.filter((name) => !named.includes(name)) },
    isPermanent: !/cache_/.test(JSON.stringify(body)) && !callerWrote(/cache_/),
    warning: `${named.join(' and ')} was refused, and left out`,
  };
}

function readRefusal({ refusal: { words, param = '', names } }: UpstreamError) {
  const said = `${words} ${param} ${names}`;
  return {
    said,
    refuses: (field: string) => unsupported.test(said) && new RegExp(`\\b${field}\\b`).test(said),
  };
}

/** Moves a forced tool or schema into the prompt, or drops stale reasoning. These are one caller's, so never permanent. */
function relaxRequest({ error, body }: Attempt): Adaptation | undefined {
  const { said, refuses } = readRefusal(error);
  const name = Object(body.tool_choice).function?.name;
  const isForced = body.tool_choice === 'required' || typeof name === 'string';
  if (isForced && /tool_choice/.test(said) && (unsupported.test(said) || /thinking/i.test(said))) {
    const wanted = name ? `the tool ${JSON.stringify(name)}` : 'one of the tools';
    return {
      body: withInstruction(without(body, ['tool_choice']), `Answer by calling ${wanted}.`),
      warning: 'a forced tool was asked for in the prompt',
    };
  }
  const schema = Object(body.response_format).json_schema?.schema;
  if (schema && (refuses('response_format') || refuses('json_schema'))) {
    const relaxed = { ...body, response_format: { type: 'json_object' } };
    return {
      body: withInstruction(relaxed, `Answer in JSON that fits this schema: ${JSON.stringify(schema)}`),
      warning: "a reply's schema was asked for in the prompt",
    };
  }

  const stale = /encrypted[ _]content|(invalid|corrupted)\W+(thought\W)?signature|reasoning input/i.test(
    said,
  );
  const opaque = ['reasoning_details', 'extra_content', 'thinking'].filter(
    (field) => stale || refuses(field),
  );
  const holds = (fields: object) => opaque.some((field) => field in fields);
  if (!body.messages.some((message) => holds(message) || message.tool_calls?.some(holds))) return undefined;
  const messages = body.messages.map((message) => stripped(message, stale ? reasoningFields : opaque));
  return { body: { ...body, messages }, warning: 'earlier reasoning was refused, and left out' };
}

/** Changes the dialect. The change is permanent, unless the refusal may only be quoting the caller's words. */
function changeDialect({ error, preset, callerWrote }: Attempt): Adaptation | undefined {
  const { said, refuses } = readRefusal(error);
  const changed = (overrides: Overrides, evidence: RegExp) => ({
    overrides,
    isPermanent: !callerWrote(evidence),
    warning: `the request was refused until \`upstream.dialect\` had ${JSON.stringify(without(overrides, ['demands']))}`,
  });

  // The other field may be ignored, which would lift the cap.
  const eitherCap = /max_(completion_)?tokens/;
  if (refuses(preset.capField) && (error.refusal.param === preset.capField || !callerWrote(eitherCap))) {
    const capField = preset.capField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
    return changed({ capField }, eitherCap);
  }
  if (
    /reasoning_content.{0,60}(passed back|missing|required)|(missing|must include).{0,20}reasoning_content/i.test(
      said,
    )
  )
    return changed({ reasoningField: 'reasoning_content', demands: 'reasoning' }, /reasoning/i);
  if (refuses('reasoning_content') || refuses('reasoning'))
    return changed({ reasoningField: 'none' }, /reasoning/i);
  const turns = /roles must alternate|role 'user' after role 'tool'/i;
  if (turns.test(said)) return changed({ strictTurns: true }, turns);
  if (/tool call id.{0,100}length (of )?9/i.test(said))
    return changed({ callIds: 'nine-characters' }, /tool call id/i);
  return undefined;
}

const unsupported =
  /unsupported|not support|n't support|deprecated|no longer (support|accept)|unknown (name|field|param|arg)|unrecogni[sz]ed|unexpected (keyword|field|param)|extra inputs|not (be )?(permitted|allowed|accepted|available)|unavailable|cannot (both )?be (used|set|specified)|may only be|only .{1,30} (allowed|supported)/i;

/** Of those, the words that refuse a field whatever its value and whatever else is sent. */
const refusedOutright =
  /unsupported (parameter|field)|(?<=['"`] )is deprecated|unknown (name|field|param|arg)|unrecogni[sz]ed|extra inputs|not support param/i;

/** Without these a request would mean something else, cost more or be stored. Some have remedies of their own. */
const essential =
  /^(model|messages|input|tools|tool_choice|response_format|text(\.format)?|stream|store|max_\w+|cache_control|prompt_cache_.*)$/;

/** These only tune a reply, so a visitor who tricks the proxy into leaving one out gains nothing. */
const tuning = /^(temperature|top_[pk]|min_p|seed|stop|\w+_penalty|parallel_tool_calls)$/;

/** The name of a field as any provider spells it, such as `presencePenalty`. */
const spelt = (name: string) => name.replace(/\W/g, '\\$&').replaceAll('_', '_?');

/** Leaves out each optional field that a refusal names, whether it is the caller's, the owner's or the proxy's. */
function dropFields({ error, body, sent, extras, callerWrote }: Attempt): Adaptation | undefined {
  const { words, names, param } = error.refusal;
  const said = `${words} ${names}`;
  if (!unsupported.test(said)) return undefined;
  const isCallers = (path: string) => path in body && !(path in extras) && path !== 'stream_options';
  // No caller can put a name in `param`, which is the provider's pointer into the request.
  const isProven = (path: string) => param === path || !callerWrote(new RegExp(spelt(path), 'i'));
  const isNamed = (path: string) => {
    if (param === path) return true;
    if (tuning.test(path)) return new RegExp(`\\b${spelt(path)}\\b`, 'i').test(words);
    if (/\bmessages\W+\d/.test(words)) return false;
    // An owner's field may be a plain word, such as `provider`, and may guard the owner's data.
    const start = /[_.]/.test(path) ? '\\b' : '(?<=[\'"`]|: |body\\.)';
    return new RegExp(`${start}${spelt(path)}\\b`).test(words) && (isProven(path) || !(path in extras));
  };

  const named = Object.entries(sent).flatMap(([name, value]) => {
    const inner = name in extras && isObject(value) ? Object.keys(value).map((key) => `${name}.${key}`) : [];
    const exact = inner.filter((path) => isNamed(path) && isProven(path));
    return exact.length ? exact : [name].filter(isNamed);
  });
  // Of two that cannot go together, the first stays.
  const dropped = named.filter((path) => !essential.test(path)).slice(/\bboth\b/.test(words) ? -1 : 0);
  if (!dropped.length) return undefined;

  const isOutright = refusedOutright.test(words) && !callerWrote(refusedOutright);
  const isPermanent = dropped.every((path) => isProven(path) && (isOutright || !isCallers(path)));
  return {
    overrides: { dropped },
    isPermanent,
    warning: `${dropped.join(' and ')} was refused, and left out`,
  };
}

/** With less room than this, a reply is not worth asking for. */
const smallestCap = 256;
const namesCap = /max_?(completion_|output_?|new_)?tokens/i;

/** Finds in a refusal a lower output cap that would be accepted. `cap` is the one that was sent. */
function lowerCap(error: UpstreamError, cap: number, callerWrote: CallerWrote): Adaptation | undefined {
  const { words } = error.refusal;
  const lowered = (ceiling: number, why: string, isPermanent = false) =>
    ceiling >= smallestCap && ceiling < cap
      ? {
          overrides: { ceiling },
          isPermanent,
          warning: `\`maxOutputTokens\` was lowered to ${ceiling}, to fit ${why}`,
        }
      : undefined;

  const over = error.code === 'upstream_rate_limited' && overMinuteLimit(words);
  if (over) {
    const why = `the plan's ${over.limit} tokens a minute`;
    // Such a cap fails whatever the prompt. Half of the limit leaves room for most, and for the next request.
    if (cap >= over.limit) return lowered(Math.floor(over.limit / 2), why, true);
    return lowered(cap - (over.requested - over.limit), why);
  }
  if (error.code === 'upstream_quota_exceeded')
    return lowered(
      Number(/can only afford (\d+)/.exec(words)?.[1]),
      "the account's credit, which is nearly spent",
    );
  if (error.code === 'context_length_exceeded') return lowered(roomLeft(words, cap), "the model's context");

  const isOwnLimit =
    error.code === 'upstream_rejected' &&
    namesCap.test(`${words} ${error.refusal.param}`) &&
    /large|range|less than|greater than|at most|maximum|exceed|<=/i.test(words) &&
    !/\b(inputs?|prompt)`? (tokens|length)/i.test(words);
  if (!isOwnLimit) return undefined;
  const exclusive = /\(exclusive\)/.test(words) ? 1 : 0;
  const numbers = (words.match(/(?<![\w.-])\d+(?![\w-])/g) ?? [])
    .map(Number)
    .filter((number) => number < cap);
  return lowered(Math.max(...numbers) - exclusive, "the model's own limit", !callerWrote(namesCap));
}

/** Some servers count the cap against the context, and say by how much the sum is over. */
function roomLeft(said: string, cap: number): number {
  const number = (pattern: RegExp) => Number(pattern.exec(said)?.[1]);
  const context = number(/(?:context length (?:is|of)|\d >|must be <=) (\d+)/);
  const input =
    number(/(\d+)(?: `?inputs?`? tokens| \+ \d)/) ||
    number(/requested (?:about |a total of )?(\d+) tokens/) - cap;
  return input > 0 ? context - input : 0;
}
