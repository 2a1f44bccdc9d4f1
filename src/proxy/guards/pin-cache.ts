import { isObject } from '../../sdk/base/json.js';
import { pick } from '../../shared/repair-request.js';
import { type Fields, invalid } from './pinned-request.js';

/** The form of each cache setting: a text, or an object of texts. Nothing else can ride along in one. */
const forms: Record<string, RegExp | Record<string, RegExp>> = {
  cache_control: { type: /^ephemeral$/, ttl: /^\d{1,4}[smh]$/ },
  prompt_cache_breakpoint: { mode: /^explicit$/ },
  prompt_cache_key: /^.{1,64}$/s,
  prompt_cache_options: { mode: /^(im|ex)plicit$/, ttl: /^\d{1,4}[smh]$/ },
  prompt_cache_retention: /^(in[_-]memory|\d{1,4}[smh])$/,
};

export const cacheFields = Object.keys(forms);

const places = {
  request: ['cache_control', 'prompt_cache_key', 'prompt_cache_options', 'prompt_cache_retention'],
  message: ['cache_control'],
  tool: ['cache_control'],
  part: ['cache_control', 'prompt_cache_breakpoint'],
};

/** The cache settings that `holder` has, of those that belong in its place. */
export function pinCache(holder: Fields, place: keyof typeof places): Fields {
  const given = Object.entries(pick(holder, places[place]));
  return Object.fromEntries(given.map(([name, value]) => [name, pinned(value, forms[name] ?? {}, name)]));
}

function pinned(value: unknown, form: (typeof forms)[string], name: string): unknown {
  if (form instanceof RegExp) {
    if (typeof value === 'string' && form.test(value)) return value;
    throw invalid(`\`${name}\` must be text that matches ${form}.`, name);
  }
  if (!isObject(value)) throw invalid(`\`${name}\` must be an object.`, name);
  const known = Object.entries(form).filter(([key]) => value[key] != null);
  return Object.fromEntries(known.map(([key, inner]) => [key, pinned(value[key], inner, `${name}.${key}`)]));
}
