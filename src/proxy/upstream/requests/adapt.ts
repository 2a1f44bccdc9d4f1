import type { ProxyError } from '../../proxy-error.js';
import type { Preset } from '../presets.js';
import { type ChatBody, reasoningFields, stripped, withInstruction, without } from './message.js';

/** How one model differs from its preset. */
export interface Lesson extends Partial<Preset> {
  /** The largest cap that it takes. */
  ceiling?: number;
}

/** What to change after a refusal: the request itself, or how it is fitted. Only what `lasts` is for others too. */
export type Adaptation = { body: ChatBody } | { lesson: Lesson; lasts: boolean };

const unsupported =
  /unsupported|not support|n't support|unknown (name|field|param|arg)|unrecognized|extra inputs|not (permitted|allowed)|unavailable/i;
const samplingFields = ['temperature', 'top_p', 'frequency_penalty', 'presence_penalty', 'seed', 'stop'];

/** What a refusal has to say to teach each lesson. */
const evidence = {
  ceiling: /max_?(completion_|output_?|new_)?tokens/i,
  capField: /max_(completion_)?tokens/,
  refusedFields: /stream_options|include/,
  reasoningField: /reasoning/i,
  strictTurns: /roles must alternate|role 'user' after role 'tool'/i,
  callIds: /tool call id/i,
};

/** With less room than this, a reply is not worth asking for. */
const smallestCap = 256;

/** Reads a refusal of `body`, whose `max_tokens` is the cap that was sent, for a way round it. */
export function adapt(error: ProxyError, body: ChatBody, preset: Preset): Adaptation | undefined {
  const { code, message, param, upstream_code: theirs } = error.toJSON().error;
  if (theirs === 'tool_use_failed') return undefined;
  if (code === 'context_length_exceeded') {
    const cap = roomLeft(message, body.max_tokens);
    return cap >= smallestCap && cap < body.max_tokens
      ? { lesson: { ceiling: cap }, lasts: false }
      : undefined;
  }
  if (code !== 'upstream_rejected') return undefined;
  const said = `${message} ${param ?? ''} ${theirs ?? ''}`;
  const refuses = (field: string) => unsupported.test(said) && new RegExp(`\\b${field}\\b`).test(said);
  const eased = ease(body, said, refuses);
  if (eased) return { body: eased };

  // Providers quote what they refuse, so words that the caller wrote prove nothing about the model.
  const written = callersWords(body);
  const mayBeQuoted = (name: string) => Object(evidence)[name]?.test(written);
  // The other field may be ignored, which would lift the cap.
  const mayMoveCap = param === preset.capField || !mayBeQuoted('capField');
  const lesson = learn(
    body,
    preset,
    said,
    (field) => refuses(field) && (field !== preset.capField || mayMoveCap),
  );
  return lesson && { lesson, lasts: !Object.keys(lesson).some(mayBeQuoted) };
}

/** A request less the names that the proxy chose, with escapes read, as a provider reads those in arguments. */
function callersWords({ messages, max_tokens, stream_options, ...rest }: ChatBody): string {
  return JSON.stringify([messages.map(Object.values), rest])
    .replace(/\\u(00[\da-f]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replaceAll('\\', '');
}

/** The caller chose these values, so a refusal of them says nothing of anyone else's request. */
function ease(body: ChatBody, said: string, refuses: (field: string) => boolean): ChatBody | undefined {
  const refused = [...samplingFields, 'parallel_tool_calls'].filter((name) => name in body && refuses(name));
  if (refused.length) return without(body, refused);

  const name = Object(body.tool_choice).function?.name;
  const isForced = body.tool_choice === 'required' || typeof name === 'string';
  if (isForced && /tool_choice/.test(said) && (unsupported.test(said) || /thinking/i.test(said))) {
    const wanted = name ? `the tool ${JSON.stringify(name)}` : 'one of the tools';
    return withInstruction(without(body, ['tool_choice']), `Answer by calling ${wanted}.`);
  }
  const schema = Object(body.response_format).json_schema?.schema;
  if (schema && (refuses('response_format') || refuses('json_schema'))) {
    const eased = { ...body, response_format: { type: 'json_object' } };
    return withInstruction(eased, `Answer in JSON that fits this schema: ${JSON.stringify(schema)}`);
  }

  const stale = /encrypted[ _]content|(invalid|corrupted)\W+(thought\W)?signature/i.test(said);
  const opaque = ['reasoning_details', 'extra_content'].filter((field) => stale || refuses(field));
  const holds = (fields: object) => opaque.some((field) => field in fields);
  if (!body.messages.some((message) => holds(message) || message.tool_calls?.some(holds))) return undefined;
  return {
    ...body,
    messages: body.messages.map((message) => stripped(message, stale ? reasoningFields : opaque)),
  };
}

function learn(
  body: ChatBody,
  preset: Preset,
  said: string,
  refuses: (field: string) => boolean,
): Lesson | undefined {
  // A limit that depends on the prompt is not the model's own.
  if (evidence.ceiling.test(said) && !/\b(inputs?|prompt)`? (tokens|length)/i.test(said)) {
    const exclusive = /\(exclusive\)/.test(said) ? 1 : 0;
    const numbers = (said.match(/(?<![\w.-])\d+(?![\w-])/g) ?? []).map(
      (digits) => Number(digits) - exclusive,
    );
    const ceiling = Math.max(...numbers.filter((number) => number < body.max_tokens - exclusive));
    if (ceiling >= smallestCap && /large|range|less than|greater than|at most|maximum|exceed|<=/i.test(said))
      return { ceiling };
  }
  if (refuses(preset.capField)) {
    return { capField: preset.capField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' };
  }
  const field = ['stream_options', 'include'].find(
    (name) => refuses(name) && !preset.refusedFields.includes(name),
  );
  if (field) return { refusedFields: [...preset.refusedFields, field] };
  if (refuses('reasoning_content') || refuses('reasoning')) return { reasoningField: 'none' };
  if (/reasoning_content.{0,60}(passed back|missing)|missing.{0,20}reasoning_content/i.test(said)) {
    return { reasoningField: 'reasoning_content', demands: 'reasoning' };
  }
  if (evidence.strictTurns.test(said)) return { strictTurns: true };
  if (/tool call id.{0,100}length (of )?9/i.test(said)) return { callIds: 'nine-characters' };
  return undefined;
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
