import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { isObject } from '../../../sdk/base/json.js';
import { AgentError } from '../../../sdk/index.js';
import { oneLine } from '../split-documents.js';

/** What a file says of itself. */
export interface About {
  title?: string;
  url?: string;
  /** The mark by which it asks not to be published or searched. */
  hiddenBy?: string;
}

const fenced =
  /(?<!.)(?:-{3,}(\w*)[ \t]*\n(.*?)^(?:-{3,}|\.\.\.)|\+\+\+[ \t]*\n(.*?)^\+\+\+|(\{\s*"[^"\n]*"\s*:.*?\}))[ \t]*$/ms;
/** Tells front matter from text that starts with a rule. */
const startsWithField = /^(?:-{3,}\w*|\+\+\+)[ \t]*\n(?:[ \t]*(?:#.*)?\n)*[ \t]*["']?[\w.-]+["']? *[:=]/;

/** The marks of the common site generators, as `key: value`. */
const hidingMarks =
  /^(((is_?)?draft|private|unlisted|hidden|noindex): (true|yes|on|1)|(publish(ed)?|search): (false|no|off|0)|(status|visibility): (draft|private)|robots: .*noindex.*)$/i;

/** Splits off YAML, TOML or JSON front matter. What cannot be parsed throws, since it may mark a draft. */
export function readFrontMatter(file: string, path: string): About & { body: string } {
  // Generators put a comment above it.
  const source = file.replace(/^\s*<!--(?:(?!-->).){0,2000}-->(?=\s*(---|\+\+\+))/s, '').trimStart();
  const refuse = (cause: string) =>
    new AgentError('invalid_document', `${path} has front matter that cannot be read: ${cause}`);
  const [whole, language, yaml, toml, json] = fenced.exec(source) ?? [];
  const isMeant = startsWithField.test(source);
  if (!whole && isMeant) throw refuse(`it is not closed by a line of ${source.slice(0, 3)}.`);
  if (!whole || (json && /\.txt$/i.test(path))) return { body: source };
  if (language && !/^(ya?ml|toml|json)$/.test(language)) throw refuse('write it as YAML, TOML or JSON.');

  let fields: unknown;
  try {
    // The first line counts in the parsers' messages. The failsafe schema keeps a title such as 1.10 as it is written.
    const matter = `\n${yaml ?? toml ?? json}`;
    fields =
      toml !== undefined || language === 'toml'
        ? parseToml(matter)
        : (parseYaml(matter, { schema: 'failsafe', logLevel: 'error' }) ?? {});
  } catch (error) {
    const { message, line } = Object(error);
    if (isMeant || /^\s*draft *[:=]/im.test(whole))
      throw refuse(`${message.split(/:?\n/)[0]}${line ? ` at line ${line}` : ''}.`);
  }
  if (!isObject(fields)) return { body: source };

  const field = (name: string): string | undefined => {
    const value = Object.entries(fields).find(([key]) => key.toLowerCase() === name)?.[1];
    return (typeof value !== 'object' && oneLine(String(value ?? ''))) || undefined;
  };
  const isScheduled = Date.parse(String(fields.publishDate)) > Date.now();
  return {
    body: source.slice(whole.length),
    title: field('title'),
    url: field('url') ?? field('permalink'),
    hiddenBy: isScheduled ? 'for a later publishDate' : hidingMark(fields),
  };
}

/** A mark in any other group is about something else: `cover: { hidden: true }` hides a picture. */
function hidingMark(fields: object): string | undefined {
  const entries = Object.entries(fields).flatMap(([key, value]) =>
    /^(params|extra|meta(data)?|seo)$/i.test(key) && isObject(value) ? Object.entries(value) : [[key, value]],
  );
  return entries
    .flatMap(([key, value]) => (isObject(value) ? [] : `${key}: ${value}`))
    .find((mark) => hidingMarks.test(mark));
}
