import { isObject, type Json, type JsonObject, mapValues } from '../json.js';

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
