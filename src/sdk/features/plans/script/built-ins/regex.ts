import type { RE2JS } from 're2js';
import { toText } from '../runtime/operators.js';
import { type Steps, tick } from '../runtime/pause.js';
import { cached, limitError, rememberProperty, spend, state, unsupportedError } from '../runtime/state.js';
import { BuiltInObject, inspecting, type Method, mapOf, objectOf, ScriptObject } from '../runtime/values.js';

// Regular expressions, on RE2, whose time is linear in the text.

export type Match = (string | undefined)[] & {
  index: number;
  input: string;
  groups: ScriptObject | undefined;
};

/** Gives the first match at or after `from`. */
type Search = (input: string, from: number) => Match | null;

/** Common patterns for thousands separators and accents, which RE2 lacks. They run natively, in quadratic time at worst. */
const idioms = new Set([
  String.raw`\B(?=(\d{3})+(?!\d))`,
  String.raw`\B(?=(?:\d{3})+(?!\d))`,
  String.raw`(\d)(?=(\d{3})+(?!\d))`,
  String.raw`\d(?=(\d{3})+\.)`,
  String.raw`\p{Diacritic}`,
]);

function nativeSearch({ source, flags }: RegExp): Search {
  const regex = new RegExp(source, `${flags.replace(/[dgy]/g, '')}g`);
  return (input, from) => {
    const length = input.length - from;
    spend(50 + (source.includes('(?=') ? length ** 2 / 8 : length / 8));
    regex.lastIndex = from;
    return regex.exec(input) as Match | null;
  };
}

/** Counts what the engine reads, since a search may read far past the match that it finds. */
class CountedText extends String {
  reads = 0;

  constructor(private readonly text: string) {
    super(text);
  }

  override charCodeAt(index: number): number {
    this.reads++;
    return this.text.charCodeAt(index);
  }

  override indexOf(wanted: string, from = 0): number {
    const index = this.text.indexOf(wanted, from);
    this.reads += ((index < 0 ? this.text.length : index) - from) / 64;
    return index;
  }
}

function linearSearch(program: RE2JS): Search {
  const perCharacter = 6 + program.programSize();
  const names = Object.entries(program.namedGroups());
  return (input, from) => {
    const length = input.length - from;
    // A search cannot be stopped, so its worst case is charged first. What it did not read is refunded.
    spend(250 + length * perCharacter);
    const counted = length > 200 ? new CountedText(input) : undefined;
    const matcher = program.matcher((counted ?? input) as string);
    if (!matcher.find(from)) return null;
    const parts = Array.from(
      { length: matcher.groupCount() + 1 },
      (_, index) => matcher.group(index) ?? undefined,
    );
    if (counted) spend(Math.min(0, counted.reads - length) * perCharacter);
    const groups = names.length ? new ScriptObject() : undefined;
    for (const [name, index] of names) (groups as ScriptObject)[name] = parts[index];
    return Object.assign(parts, { index: matcher.start(), input, groups });
  };
}

function compile(source: string, flags: string): Search {
  const engine = state.regexEngine;
  if (!engine) throw unsupportedError('Write the pattern as a regular expression, such as /a+/.');
  if (source.length > 2000) throw limitError('A regular expression may have at most 2000 characters.');
  // The native constructor checks the syntax.
  const checked = new RegExp(source, flags);
  if (idioms.has(source)) return nativeSearch(checked);
  let program: RE2JS;
  try {
    program = engine.compile(engine.translateRegExp(checked));
  } catch {
    throw unsupportedError(
      `The regular expression /${source}/ cannot be used. Lookahead, lookbehind, backreferences, rare \\p{…} classes and repeats of over 1000 are not supported. Use capture groups, or text methods such as includes.`,
    );
  }
  // A counted repeat is compiled by copying, so its cost is known only now.
  spend(program.programSize() * 300);
  return linearSearch(program);
}

export class Regex extends BuiltInObject {
  private readonly search: Search;
  private lastIndex = 0;

  constructor(
    readonly source: string,
    readonly flags: string,
  ) {
    super('RegExp', regexMethods);
    spend(20 + source.length);
    this.search = cached(`/${source}/${flags}`, 5000 + source.length * 200, () => compile(source, flags));
  }

  get isGlobal(): boolean {
    return this.flags.includes('g');
  }

  override field(name: string): unknown {
    const { source, flags, lastIndex, isGlobal: global } = this;
    return objectOf({ source, flags, lastIndex, global, ignoreCase: flags.includes('i') })[name];
  }

  override text(): string {
    return `/${this.source}/${this.flags}`;
  }

  moveTo(index: number): void {
    rememberProperty(this, 'lastIndex');
    this.lastIndex = Math.max(0, Math.trunc(index) || 0);
  }

  find(input: string, from: number): Match | null {
    const match = from > input.length ? null : this.search(input, from);
    return this.flags.includes('y') && match?.index !== from ? null : match;
  }

  exec(input: string): Match | null {
    if (!/[gy]/.test(this.flags)) return this.find(input, 0);
    const match = this.find(input, this.lastIndex);
    this.moveTo(match ? endOf(match) : 0);
    return match;
  }

  *findAll(input: string): Steps<Match[]> {
    const matches: Match[] = [];
    for (let match = this.find(input, 0); match; ) {
      matches.push(match);
      yield tick(20);
      const step = match[0] ? 0 : (input.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
      match = this.find(input, endOf(match) + step);
    }
    return matches;
  }
}

export const endOf = (match: Match): number => match.index + (match[0] as string).length;

export function toRegex(pattern: unknown, flags?: unknown): Regex {
  const given = flags === undefined ? undefined : toText(flags);
  if (pattern instanceof Regex) return new Regex(pattern.source, given ?? pattern.flags);
  return new Regex(pattern === undefined ? '(?:)' : toText(pattern), given ?? '');
}

export const regexMethods = mapOf<Method<Regex>>({
  exec: inspecting((regex, [input]) => regex.exec(toText(input))),
  test: inspecting((regex, [input]) => regex.exec(toText(input)) !== null),
});
