import { Frame, Loop } from '../runtime/frames.js';
import { concatenate, optionalNumber, taint, toNumber, toText } from '../runtime/operators.js';
import { after, retryable, runSteps, type Steps, stepwise, tick } from '../runtime/pause.js';
import {
  bounds,
  checkCharacters,
  checkItems,
  spend,
  spendCharacters,
  spendOnReading,
  state,
} from '../runtime/state.js';
import { Callable, each, inspecting, type Method, mapOf, typeError } from '../runtime/values.js';
import { callBack } from './arrays.js';
import { compareTexts, formatNumber, optionsOf } from './intl.js';
import { endOf, type Match, Regex, toRegex } from './regex.js';

type Convert = (value: unknown) => unknown;

/** Runs the native methods on converted arguments. `charge` is called first, so it can refuse a huge result. */
function native(names: string, converts: Convert[], charge: (self: string, args: unknown[]) => void) {
  return each(names, (name) => {
    const method = Reflect.get(String.prototype, name) as (...args: unknown[]) => unknown;
    return inspecting((self: string, args) => {
      const given = converts.map((convert, index) => convert(args[index]));
      spend(12);
      charge(self, given);
      const result = method.apply(self, given);
      if (typeof result === 'string') checkCharacters(result.length);
      return result;
    });
  });
}

const whole = (self: string) => spendCharacters(self.length);
const searching = (self: string, [wanted]: unknown[]) =>
  spend((self.length >> 3) * (1 + ((wanted as string).length >> 4)));

function* findText(input: string, wanted: string, isAll: boolean): Steps<Match[]> {
  searching(input, [wanted]);
  const matches: Match[] = [];
  for (let index = input.indexOf(wanted); index >= 0; ) {
    yield tick(40);
    matches.push(Object.assign([wanted], { index, input, groups: undefined }));
    const from = index + (wanted.length || 1);
    index = isAll && from <= input.length ? input.indexOf(wanted, from) : -1;
  }
  return matches;
}

/** Fills in `$1`, `$&` and the like. */
function substitute(template: string, match: Match): string {
  spendCharacters(template.length);
  let length = 0;
  const partFor = (token: string, name: string | undefined): string => {
    if (name !== undefined) return match.groups ? ((match.groups[name] as string | undefined) ?? '') : token;
    if (token === '$$') return '$';
    if (token === '$&') return match[0] as string;
    if (token === '$`') return match.input.slice(0, match.index);
    if (token === "$'") return match.input.slice(endOf(match));
    const group = Number(token.slice(1));
    if (group > 0 && group < match.length) return match[group] ?? '';
    return token.length > 2 ? partFor(token.slice(0, 2), undefined) + token[2] : token;
  };
  return template.replace(/\$(?:[$&`']|\d\d?|<(\w{1,100})>)/g, (token, name) => {
    const part = partFor(token, name);
    length += part.length;
    checkCharacters(length);
    spend(20 + (part.length >> 2));
    return part;
  });
}

function* replace(input: string, [pattern, replacement]: unknown[], frame: Frame, isAll = false): Steps {
  const template = replacement instanceof Callable ? '' : toText(replacement);
  let matches: Match[];
  if (!(pattern instanceof Regex)) matches = yield* findText(input, toText(pattern), isAll);
  else if (pattern.isGlobal) matches = yield* pattern.findAll(input);
  else if (isAll) throw typeError('replaceAll must be called with a global RegExp');
  else matches = [pattern.exec(input)].filter((match) => match !== null);
  const loop = new Loop();
  let result = '';
  let position = 0;
  for (const match of matches) {
    yield tick(20);
    let part = substitute(template, match);
    if (replacement instanceof Callable) {
      const args = [...match, match.index, input, ...(match.groups ? [match.groups] : [])];
      const value = yield callBack(replacement, args, new Frame(frame, loop.index++, loop));
      part = (yield retryable(() => toText(value))) as string;
    }
    result = concatenate(result, input.slice(position, match.index) + part);
    position = endOf(match);
  }
  return concatenate(result, input.slice(position));
}

function* splitByRegex(input: string, regex: Regex): Steps {
  if (!input) return regex.find('', 0) ? [] : [''];
  const parts: unknown[] = [];
  let position = 0;
  for (const match of yield* regex.findAll(input)) {
    if (endOf(match) === position || match.index === input.length) continue;
    parts.push(input.slice(position, match.index), ...match.slice(1));
    position = endOf(match);
  }
  return [...parts, input.slice(position)];
}

function split(input: string, [separator, most]: unknown[]): unknown {
  const count = most === undefined ? Infinity : toNumber(most) >>> 0;
  const shorten = (parts: unknown[]) => parts.slice(0, count);
  if (separator instanceof Regex) return after(runSteps(splitByRegex(input, separator)), shorten);
  if (separator === undefined) return shorten([input]);
  const wanted = toText(separator);
  searching(input, [wanted]);
  const parts = input.split(wanted, bounds.items + 1);
  checkItems(parts.length);
  spend(15 + parts.length * 5);
  return shorten(parts);
}

export const stringMethods = mapOf<Method<string>>({
  ...native('at charAt charCodeAt codePointAt', [optionalNumber], spendOnReading),
  ...native('slice substring substr', [optionalNumber, optionalNumber], spendOnReading),
  ...native('startsWith endsWith', [toText, optionalNumber], (self, [wanted]) => {
    spendOnReading(self);
    whole(wanted as string);
  }),
  ...native('includes indexOf lastIndexOf', [toText, optionalNumber], searching),
  ...native('toLowerCase toUpperCase trim trimStart trimEnd', [], whole),
  ...native(
    'toLocaleLowerCase toLocaleUpperCase',
    [(locale) => toText(locale ?? state.host.locale)],
    (self) => spend(60 + self.length),
  ),
  ...native('padStart padEnd', [optionalNumber, (fill = ' ') => toText(fill)], (_, [length]) =>
    spendCharacters(Math.max(0, (length as number) || 0)),
  ),
  ...native('repeat', [optionalNumber], (self, [count]) =>
    spendCharacters(Math.max(0, self.length * (count as number) || 0)),
  ),
  ...native('normalize', [(form = 'NFC') => toText(form)], (self) => spend(20 + self.length * 2)),
  toLocaleString: (self: string) => self,
  concat: inspecting((self, args) => args.reduce(concatenate, self)),
  localeCompare: inspecting((self, [other, locale, options]) =>
    compareTexts(self, toText(other), locale, options),
  ),
  split: inspecting(split),
  replace: inspecting(stepwise(replace)),
  replaceAll: inspecting((self, args, frame) => runSteps(replace(self, args, frame, true))),
  search: inspecting((self, [pattern]) => toRegex(pattern).find(self, 0)?.index ?? -1),
  match: inspecting((self, [pattern]) => {
    const regex = pattern instanceof Regex ? pattern : toRegex(pattern);
    if (!regex.isGlobal) return regex.exec(self);
    return after(runSteps(regex.findAll(self)), (matches: Match[]) =>
      matches.length ? matches.map((match) => match[0]) : null,
    );
  }),
  matchAll: inspecting((self, [pattern]) => {
    if (pattern instanceof Regex && !pattern.isGlobal)
      throw typeError('matchAll must be called with a global RegExp');
    return runSteps(toRegex(pattern).findAll(self));
  }),
});

function digits(name: 'toFixed' | 'toPrecision' | 'toExponential' | 'toString'): Method<number> {
  return inspecting((self, [count]) => {
    const result = self[name](optionalNumber(count));
    spend(25 + result.length * 2);
    return Number.isNaN(self) ? taint(result) : result;
  });
}

export const numberMethods = mapOf<Method<number>>({
  ...each('toFixed toPrecision toExponential toString', digits),
  toLocaleString: inspecting((self: number, [locale, options]) =>
    formatNumber(self, locale, optionsOf(options)),
  ),
});
