import type { Matcher, RE2JS } from 're2js';
import { toText } from './operators.js';
import { cached, Fatal, limit, pass, spend } from './pass.js';
import { type Steps, tick } from './pause.js';
import { Fields, Instance, inspecting, type Method, table } from './values.js';

// Regular expressions, on an engine whose time is linear in the text.

export type Match = (string | undefined)[] & { index: number; input: string; groups: Fields | undefined };

function compile(source: string, flags: string): RE2JS {
  const engine = pass.regexEngine;
  if (!engine)
    throw new Fatal('unsupported_syntax', 'Write the pattern as a regular expression, such as /a+/.');
  // The native constructor only checks the syntax, and never runs the pattern.
  const checked = new RegExp(source, flags);
  // A counted repeat is compiled by copying, so its cost is known only afterwards.
  if (source.length > 2000) throw limit('A regular expression may have at most 2000 characters.');
  try {
    const program = engine.compile(engine.translateRegExp(checked));
    spend(program.programSize() * 300);
    return program;
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    throw new Fatal(
      'unsupported_syntax',
      `The regular expression /${source}/ cannot be used: lookahead, lookbehind, backreferences and repeats of over 1000 are not supported. Use capture groups, or text methods such as includes and toLocaleString.`,
    );
  }
}

export class Regex extends Instance {
  readonly kind = 'RegExp';
  readonly methods = regexMethods;
  private readonly program: RE2JS;
  private lastIndex = 0;

  constructor(
    readonly source: string,
    readonly flags: string,
  ) {
    super();
    spend(20 + source.length);
    this.program = cached(`/${source}/${flags}`, 5000 + source.length * 200, () => compile(source, flags));
  }

  get isGlobal(): boolean {
    return this.flags.includes('g');
  }

  override field(name: string): unknown {
    const { source, flags, lastIndex, isGlobal } = this;
    return table<unknown>({
      source,
      flags,
      lastIndex,
      global: isGlobal,
      ignoreCase: flags.includes('i'),
    }).get(name);
  }

  override text(): string {
    return `/${this.source}/${this.flags}`;
  }

  moveTo(index: number): void {
    const old = this.lastIndex;
    pass.undo?.push(() => {
      this.lastIndex = old;
    });
    this.lastIndex = Math.max(0, Math.trunc(index) || 0);
  }

  /** The first match at or after `from`. */
  find(input: string, from: number): Match | null {
    if (from > input.length) return null;
    const perCharacter = 4 + this.program.programSize();
    // A search cannot be stopped, so it must be affordable at its longest. What it did not read is given back.
    spend(150 + (input.length - from) * perCharacter);
    const matcher = this.program.matcher(input);
    if (!matcher.find(from) || (this.flags.includes('y') && matcher.start() !== from)) return null;
    spend(-(input.length - matcher.end()) * (perCharacter - 1 / 16));
    return this.matchOf(matcher, input);
  }

  private matchOf(matcher: Matcher, input: string): Match {
    const parts = Array.from(
      { length: matcher.groupCount() + 1 },
      (_, index) => matcher.group(index) ?? undefined,
    );
    const names = Object.entries(this.program.namedGroups());
    const groups = names.length ? new Fields() : undefined;
    for (const [name, index] of names) (groups as Fields)[name] = parts[index];
    return Object.assign(parts, { index: matcher.start(), input, groups });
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

const regexMethods: ReadonlyMap<string, Method<never>> = table<Method<Regex>>({
  exec: inspecting((regex, [input]) => regex.exec(toText(input))),
  test: inspecting((regex, [input]) => regex.exec(toText(input)) !== null),
});
