import { offersNoReasoning, stripped, without } from '../../../shared/repair-request.js';
import type { Fields } from '../../guards/pinned-request.js';
import type { Preset } from '../presets.js';
import { needsResponses } from '../set-up-faults.js';
import type { CallerWrote, UpstreamError } from '../upstream-error.js';
import { dropFields, unsupported } from './drop-fields.js';
import { lowerCap } from './lower-cap.js';
import { type ChatBody, reasoningFields, withInstruction } from './message.js';

/** How one model differs from its preset. */
export interface Lesson extends Partial<Preset> {
  /** The largest cap that it takes. */
  ceiling?: number;
  /** Fields that it refuses. Those of several lessons add up. */
  dropped?: string[];
  /** Chat Completions takes its tools only with reasoning off. */
  toolsNeedNoReasoning?: boolean;
}

/** What to change after a refusal: the request itself, or how it is fitted. Only what `lasts` is for others too. */
export interface Adaptation {
  body?: ChatBody;
  lesson?: Lesson;
  lasts?: boolean;
  /** For the owner. */
  told: string;
}

/** One refused request. */
export interface Attempt {
  error: UpstreamError;
  /** As the caller gave it, with the cap that was sent. */
  body: ChatBody;
  sent: Fields;
  /** The owner's fields, in the terms of the API that was called. */
  extras: Fields;
  preset: Preset & Lesson;
  callerWrote: CallerWrote;
  /** The owner has not set `api`. */
  mayChangeApi: boolean;
  /** This request's refusal before this one. */
  earlier?: UpstreamError | undefined;
}

/** Reads a refusal for a way round it. */
export function adapt(attempt: Attempt): Adaptation | undefined {
  const { error, body, callerWrote } = attempt;
  if (/tool_use_failed/.test(error.refusal.names)) return undefined;
  const change = lowerCap(error, body.max_tokens, callerWrote) ?? changeApi(attempt);
  if (change || error.code !== 'upstream_rejected') return change;
  return dropFields(attempt) ?? dropCacheSettings(attempt) ?? ease(attempt) ?? learn(attempt);
}

/** Searches a request less the names that the proxy chose, with escapes read, as a provider reads those in arguments. */
export function searchOf({ messages, max_tokens, stream_options, ...rest }: ChatBody): CallerWrote {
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
  const lasts = param === 'reasoning_effort' || !callerWrote(needsResponses);
  const noReasoning = (isProven: boolean): Adaptation | undefined =>
    offersNoReasoning.test(words)
      ? {
          lesson: { api: 'chat', toolsNeedNoReasoning: true },
          lasts: lasts && isProven,
          told: 'reasoning was turned off, as Chat Completions takes its tools in no other way',
        }
      : undefined;

  if (preset.api === 'chat') {
    if (!asksForResponses(error)) return undefined;
    const told = 'the Responses API was used, as the provider asked. Set `upstream.api` to responses';
    return mayChangeApi ? { lesson: { api: 'responses' }, lasts, told } : noReasoning(true);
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
  const told = 'Chat Completions was used, as the Responses API is not on offer. Set `upstream.api` to chat';
  return { lesson: { api: 'chat' }, lasts: true, told };
}

/** A refusal of the caller's own settings may be of their number or place, and says nothing of anyone else's. */
function dropCacheSettings({ error, body, preset, callerWrote }: Attempt): Adaptation | undefined {
  const { words, param } = error.refusal;
  const named = preset.cacheFields.filter((name) => `${words} ${param}`.includes(name));
  if (!named.length) return undefined;
  return {
    lesson: { cacheFields: preset.cacheFields.filter((name) => !named.includes(name)) },
    lasts: !/cache_/.test(JSON.stringify(body)) && !callerWrote(/cache_/),
    told: `${named.join(' and ')} was refused, and left out`,
  };
}

function reading({ refusal: { words, param = '', names } }: UpstreamError) {
  const said = `${words} ${param} ${names}`;
  return {
    said,
    refuses: (field: string) => unsupported.test(said) && new RegExp(`\\b${field}\\b`).test(said),
  };
}

/** The caller chose these values, so a refusal of them says nothing of anyone else's request. */
function ease({ error, body }: Attempt): Adaptation | undefined {
  const { said, refuses } = reading(error);
  const name = Object(body.tool_choice).function?.name;
  const isForced = body.tool_choice === 'required' || typeof name === 'string';
  if (isForced && /tool_choice/.test(said) && (unsupported.test(said) || /thinking/i.test(said))) {
    const wanted = name ? `the tool ${JSON.stringify(name)}` : 'one of the tools';
    return {
      body: withInstruction(without(body, ['tool_choice']), `Answer by calling ${wanted}.`),
      told: 'a forced tool was asked for in the prompt',
    };
  }
  const schema = Object(body.response_format).json_schema?.schema;
  if (schema && (refuses('response_format') || refuses('json_schema'))) {
    const eased = { ...body, response_format: { type: 'json_object' } };
    return {
      body: withInstruction(eased, `Answer in JSON that fits this schema: ${JSON.stringify(schema)}`),
      told: "a reply's schema was asked for in the prompt",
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
  return { body: { ...body, messages }, told: 'earlier reasoning was refused, and left out' };
}

/** The lessons that change the dialect. Each lasts unless the caller wrote the words that it rests on. */
function learn({ error, preset, callerWrote }: Attempt): Adaptation | undefined {
  const { said, refuses } = reading(error);
  const taught = (lesson: Lesson, evidence: RegExp) => ({
    lesson,
    lasts: !callerWrote(evidence),
    told: `the request was refused until \`upstream.dialect\` had ${JSON.stringify(without(lesson, ['demands']))}`,
  });

  // The other field may be ignored, which would lift the cap.
  const eitherCap = /max_(completion_)?tokens/;
  if (refuses(preset.capField) && (error.refusal.param === preset.capField || !callerWrote(eitherCap))) {
    const capField = preset.capField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
    return taught({ capField }, eitherCap);
  }
  if (
    /reasoning_content.{0,60}(passed back|missing|required)|(missing|must include).{0,20}reasoning_content/i.test(
      said,
    )
  )
    return taught({ reasoningField: 'reasoning_content', demands: 'reasoning' }, /reasoning/i);
  if (refuses('reasoning_content') || refuses('reasoning'))
    return taught({ reasoningField: 'none' }, /reasoning/i);
  const turns = /roles must alternate|role 'user' after role 'tool'/i;
  if (turns.test(said)) return taught({ strictTurns: true }, turns);
  if (/tool call id.{0,100}length (of )?9/i.test(said))
    return taught({ callIds: 'nine-characters' }, /tool call id/i);
  return undefined;
}
