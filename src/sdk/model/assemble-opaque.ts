import { isObject, type Json, type JsonObject, mapValues } from '../base/json.js';
import type { ModelMessage } from './model.js';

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
