import { format } from '@cfworker/json-schema';
import type { JsonObject } from '../base/json.js';
import { LazyPart } from '../base/lazy-part.js';

// The validator runs `pattern` on the native engine, which can backtrack for ever, and its own expression for
// `format: 'url'` does so on ordinary addresses. Its table of formats is the one place that takes a function.

export const regexEngine = new LazyPart('regular expressions', () => import('./regex-engine.js'));

const affordableSteps = 1e7;
const prefix = 'agent-chat ';

/** Set during `unlessCostly`. Elsewhere, a costly match runs natively until RE2 has loaded. */
let waiting: { needsEngine: boolean } | undefined;

/** Runs a check. Returns undefined if it met a costly pattern, and must run again once `regexEngine` has loaded. */
export function unlessCostly<Result>(check: () => Result): Result | undefined {
  const attempt = { needsEngine: false };
  waiting = attempt;
  try {
    const result = check();
    return attempt.needsEngine ? undefined : result;
  } finally {
    waiting = undefined;
  }
}

const isTime = (text: string): boolean =>
  /^([01]\d|2[0-3]):[0-5]\d(:([0-5]\d|60)(\.\d+)?)?(z|[+-]([01]\d|2[0-3])(:?[0-5]\d)?)?$/i.test(text);

export const isDate = (text: string): boolean => !!format.date?.(text);
export const isDateTime = (text: string): boolean =>
  isDate(text.slice(0, 10)) && /^.{10}[t ]/i.test(text) && isTime(text.slice(11));

const duration = /^-?P(?!$)(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(?!$)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?$/;

/** Times are read as ISO 8601 has them and as Python and Java write them: the zone and the seconds may be left out. */
const ownFormats = new Map<unknown, (text: string) => boolean>([
  ['url', isUrl],
  ['time', isTime],
  ['date-time', isDateTime],
  ['duration', (text) => duration.test(text)],
]);

/** Replaces `pattern` and `format` with one custom format that checks both. Call it on the validator's own copy. */
export function guardPatterns(schema: JsonObject): void {
  const { format: name } = schema;
  const pattern = schema.pattern as string | undefined;
  const own = ownFormats.get(name);
  if (pattern === undefined && !own) return;
  const isKnown = typeof name === 'string' && Object.hasOwn(format, name);
  const words = [isKnown && `format "${name}"`, pattern !== undefined && `pattern /${pattern}/`];
  const key = prefix + words.filter(Boolean).join(' and ');
  const hasFormat = own ?? (isKnown ? format[name] : undefined);
  const matches = pattern === undefined ? undefined : matcherOf(pattern);
  format[key] ??= (text) => hasFormat?.(text) !== false && matches?.(text) !== false;
  delete schema.pattern;
  schema.format = key;
}

/** Rewords an error about a custom format, so that it names the pattern or format that the schema had. */
export const withOriginalFormat = (message: string): string =>
  message.replace(RegExp(`format "${prefix}(.*)"$`, 's'), '$1');

/** The library's meaning of `url`: a public host, by name or by number. */
function isUrl(text: string): boolean {
  try {
    const { hostname } = new URL(text);
    const isPublic = /^[\d.]+$/.test(hostname)
      ? format.url?.(`http://${hostname}`)
      : /\.[a-z][\w-]+$/.test(hostname);
    return !!isPublic && /^(https?|ftp):\/\/\S+$/i.test(text);
  } catch {
    return false;
  }
}

function matcherOf(source: string): (text: string) => boolean {
  const native = RegExp(source, 'u');
  const bare = source.replace(/\\[pPu]\{[^}]*\}|\\.|\[(\\.|[^\\\]])*\]|(?<=\()\?/gs, 'x');
  const repeatsGroup = /\)[*+{]/.test(bare);
  if (repeatsGroup) regexEngine.prefetch();
  const count = (parts: RegExp): number => bare.match(parts)?.length ?? 0;
  // Each repeat may end anywhere in the text, and so may the search for a start.
  const degree = count(/[*+]|,\d*\}/g) + Number(!bare.startsWith('^') || bare.includes('|'));
  const branches = 2 ** count(/[?|]/g);
  let linear: ((text: string) => boolean) | undefined;
  return (text) => {
    const isCheap =
      !repeatsGroup && branches * text.length ** degree < Math.max(affordableSteps, 100 * text.length);
    if (isCheap) return native.test(text);
    linear ??= compileLinear(native);
    if (linear || !waiting) return linear ? linear(text) : native.test(text);
    waiting.needsEngine = true;
    return true;
  };
}

/** Undefined until RE2 has loaded. RE2 has no lookaround or backreferences, so such patterns stay native. */
function compileLinear(native: RegExp): ((text: string) => boolean) | undefined {
  const engine = regexEngine.loaded?.RE2JS;
  try {
    const program = engine?.compile(engine.translateRegExp(native));
    return program && ((text) => program.matcher(text).find());
  } catch {
    return (text) => native.test(text);
  }
}
