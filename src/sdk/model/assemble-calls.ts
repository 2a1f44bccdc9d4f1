import {
  isObject,
  type Json,
  type JsonObject,
  mapValues,
  parseJson,
  quoteUnsafeIntegers,
} from '../base/json.js';
import type { ModelMessage } from './model.js';

export interface WireCall {
  id: string;
  name: string;
  arguments: string;
  index?: Json;
  /** The provider's own data, such as a thought signature, which it wants back unchanged. */
  extra?: Json;
  /** Its arguments came as an object, with an integer that whoever parsed them may have rounded. */
  isRounded?: boolean;
}

/**
 * Adds one entry of a delta's `tool_calls`. Providers disagree about `index` and `id`: either may be
 * missing, shared between calls, or change within one, so neither is trusted alone.
 * Returns the entry's piece of the arguments.
 */
export function mergeCall(calls: WireCall[], entry: Json): string {
  if (!isObject(entry)) return '';
  const fields = isObject(entry.function) ? entry.function : {};
  const id = String(entry.id ?? '');
  const name = String(fields.name ?? '');
  const piece =
    typeof fields.arguments === 'string'
      ? fields.arguments
      : fields.arguments
        ? JSON.stringify(fields.arguments)
        : '';
  const index = entry.index ?? undefined;

  const sameId = (call: WireCall): boolean => !!id && call.id === id;
  const sameIndex = (call: WireCall): boolean => index === undefined || call.index === index;
  const known = calls.findLast((call) => sameId(call) && sameIndex(call)) ?? calls.findLast(sameId);
  let call = known ?? calls.findLast(sameIndex);
  const isComplete = !!name && !!call && isJson(call.arguments);
  if (known && isComplete && known.name === name && known.arguments === piece) {
    known.extra ??= entry.extra_content ?? undefined;
    return piece;
  }

  const hasNewId = !!id && !known;
  const startsAnother =
    (isComplete && (hasNewId || !sameIndex(call as WireCall) || piece.trimStart().startsWith('{'))) ||
    (hasNewId && !!name && !!call?.name && call.name !== name);
  if (!call || startsAnother) {
    call = { id, name, arguments: '', index };
    calls.push(call);
  }
  call.id ||= id;
  call.name ||= name;
  call.arguments += piece;
  if (typeof fields.arguments !== 'string' && quoteUnsafeIntegers(piece) !== piece) call.isRounded = true;
  call.extra = mergeExtra(call.extra, entry.extra_content);
  return piece;
}

/** Some providers repeat the name with every piece, so most of these are settled by their last character. */
const isJson = (text: string): boolean =>
  /[}\]]/.test(text.trimEnd().slice(-1)) && parseJson(text) !== undefined;

/** Leaves out entries that never became a call. A signature that came in one belongs to the call before it. */
export function realCalls(calls: WireCall[]): WireCall[] {
  const real: WireCall[] = [];
  for (const call of calls) {
    const last = real.at(-1);
    if (call.name || call.arguments.trim()) real.push(call);
    else if (last) last.extra ??= call.extra;
  }
  return real;
}

/** Marks the entries of `reasoning_details` that came as thinking parts of the content, as Mistral's do. */
export const thinkingFormat = 'thinking-part';

/** Turns stored thinking back into parts of the content, for a provider that sent it in that form. */
export function withThinkingParts(message: ModelMessage): ModelMessage {
  const details = (message.reasoning_details ?? []) as JsonObject[];
  const others = details.filter(({ format }) => format !== thinkingFormat);
  if (others.length === details.length) return message;
  const content = details
    .filter(({ format }) => format === thinkingFormat)
    .map(({ text, signature }): object => ({
      type: 'thinking',
      thinking: [{ type: 'text', text }],
      signature,
    }));
  if (message.content) content.push({ type: 'text', text: message.content });
  return { ...message, content, reasoning_details: others.length ? others : undefined } as ModelMessage;
}

/** Joins two deltas' `extra_content`, each of which may bring part of it. */
export function mergeExtra(known: Json | undefined, more: Json | undefined): Json | undefined {
  if (!isObject(known) || !isObject(more)) return more ?? known;
  const merge = (value: Json, key: string): Json =>
    Object.hasOwn(known, key) ? (mergeExtra(known[key], value) as Json) : value;
  return { ...known, ...mapValues(more, merge) };
}

/**
 * Adds one entry of a delta's `reasoning_details`. Text and summaries come in pieces, with the signature
 * last. Every other kind comes whole, and is kept as it is.
 */
export function mergeDetail(details: JsonObject[], entry: Json): void {
  if (!isObject(entry)) return;
  const last = details.at(-1);
  const field = /^reasoning\.(text|summary)$/.exec(String(entry.type))?.[1];
  const agrees = (key: string): boolean =>
    (last?.[key] ?? entry[key]) === (entry[key] ?? last?.[key]) || (last?.[key] ?? entry[key]) == null;
  if (!field || !last || !['type', 'index', 'id'].every(agrees) || (last.signature && entry[field])) {
    details.push({ ...entry });
    return;
  }
  const news = Object.entries(entry).filter(([, value]) => value !== null && value !== '');
  details[details.length - 1] = {
    ...last,
    ...Object.fromEntries(news),
    [field]: `${last[field] ?? ''}${entry[field] ?? ''}`,
  };
}
