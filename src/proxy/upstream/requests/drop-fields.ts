import { isObject } from '../../../sdk/base/json.js';
import { without } from '../../../shared/repair-request.js';
import type { Fields } from '../../guards/pinned-request.js';
import type { Adaptation, Attempt } from './adapt.js';

export const unsupported =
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
export function dropFields({ error, body, sent, extras, callerWrote }: Attempt): Adaptation | undefined {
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
  const lasts = dropped.every((path) => isProven(path) && (isOutright || !isCallers(path)));
  return { lesson: { dropped }, lasts, told: `${dropped.join(' and ')} was refused, and left out` };
}

/** A body without the fields at these paths, which are one or two names long. */
export function withoutPaths(body: Fields, paths: readonly string[]): Fields {
  const rest = without(body, paths);
  for (const [name = '', inner] of paths.map((path) => path.split('.'))) {
    if (inner && isObject(rest[name])) rest[name] = without(rest[name], [inner]);
  }
  return rest;
}
