import {
  dateFormat,
  dayText,
  formatter,
  fromWall,
  type Options,
  offsetAt,
  timeText,
  wallOf,
} from '../runtime/locale.js';
import { join, taint, toNumber, toPrimitive, toText } from '../runtime/operators.js';
import { inspect } from '../runtime/pause.js';
import { cached, spend, state } from '../runtime/state.js';
import {
  BuiltInObject,
  inspecting,
  isPrimitive,
  itemsOf,
  type Method,
  mapOf,
  objectOf,
  type Run,
  ScriptObject,
  typeError,
} from '../runtime/values.js';

// `Intl` and `Date`, in the run's locale and time zone unless the script names others.

export function optionsOf(value: unknown): Options {
  if (!(value instanceof ScriptObject)) return {};
  const keys = Object.keys(value);
  spend(60 + keys.length * 40);
  const plain = (option: unknown) => (isPrimitive(option) ? option : toText(option));
  return Object.fromEntries(keys.map((key) => [key, plain(inspect(value[key]))]));
}

/** A script's `locale` argument, which is one name or a list of them. */
const localeOf = (value: unknown): string => (value === undefined ? '' : toText(value));

export function formatNumber(value: number, locale: unknown, options: Options): string {
  spend(100);
  const text = formatter(Intl.NumberFormat, localeOf(locale), options).format(value);
  return Number.isNaN(value) ? taint(text) : text;
}

export function compareTexts(left: string, right: string, locale?: unknown, options?: unknown): number {
  spend(6 + ((left.length + right.length) >> 3));
  const collator =
    locale === undefined && options === undefined
      ? cached('collator', 0, () => new Intl.Collator(state.host.locale))
      : formatter(Intl.Collator, localeOf(locale), optionsOf(options));
  return collator.compare(left, right);
}

function partsOf(parts: object[]): ScriptObject[] {
  spend(500 + parts.length * 50);
  return parts.map(objectOf);
}

/** The methods of what `new Intl.…(locale, options)` gives. */
const formatters: Record<string, (locale: string, options: Options) => Record<string, Run>> = {
  Collator(locale, options) {
    const collator = formatter(Intl.Collator, locale, options);
    return {
      compare([first, second]) {
        const [left, right] = [toText(first), toText(second)];
        spend(10 + ((left.length + right.length) >> 3));
        return collator.compare(left, right);
      },
    };
  },
  DateTimeFormat(locale, options) {
    const format = dateFormat(locale, options);
    return {
      format([time = state.host.now]) {
        spend(300);
        return format.format(toNumber(time));
      },
      formatToParts: ([time = state.host.now]) => partsOf(format.formatToParts(toNumber(time))),
    };
  },
  ListFormat(locale, options) {
    const format = formatter(Intl.ListFormat, locale, options);
    return {
      format([list]) {
        const items = itemsOf(list);
        // The native method copies the text so far for each item.
        spend(200 + (join(items, ', ').length * items.length) / 64);
        return format.format(items.map((item) => toText(item)));
      },
    };
  },
  NumberFormat(locale, options) {
    const format = formatter(Intl.NumberFormat, locale, options);
    return {
      format: ([value]) => formatNumber(toNumber(value), locale, options),
      formatToParts: ([value]) => partsOf(format.formatToParts(toNumber(value))),
    };
  },
};

export function newFormatter(kind: string, [locale, options]: unknown[]): BuiltInObject {
  const runs = Object.entries(formatters[kind]?.(localeOf(locale), optionsOf(options)) ?? {});
  const methods = runs.map(([name, run]) => [name, inspecting((_, ...call) => run(...call))] as const);
  spend(100);
  return new BuiltInObject(kind, new Map(methods));
}

export function parseDate(given: string): number {
  spend(30);
  if (given.length > 200) return Number.NaN;
  if (/^\d{4}(-\d\d){0,2}$|\dZ$/i.test(given)) return Date.parse(given);
  const text = given.trim();
  // JavaScript takes the month to come first, and most of the world writes the day first.
  const [, first, second] = /^(\d\d?)[./-](\d\d?)[./-]\d\d/.exec(text) ?? [];
  if (Number(first) !== Number(second) && Number(second) <= 12)
    throw typeError(
      `"${text}" does not say which is the day. Split it, and use new Date(year, month - 1, day).`,
    );
  const hasZone = /\b(Z|UTC?|GMT|[ECMP][SD]T)\b|\dZ$|:\d\d(\.\d+)?\s*([AP]M\s*)?[+-]\d/i.test(text);
  if (hasZone) return Date.parse(text);
  return fromWall(Date.parse(/\dT\d/i.test(text) ? `${text}Z` : `${text} UTC`));
}

export const utcTime = (args: unknown[]): number => Date.UTC(...(args.slice(0, 7).map(toNumber) as [number]));

export function newDate(args: unknown[]): Date {
  spend(15);
  if (args.length === 0) return new Date(state.host.now);
  if (args.length > 1) return new Date(fromWall(utcTime(args)));
  const value = toPrimitive(args[0]);
  return new Date(typeof value === 'string' ? parseDate(value) : Number(value));
}

function textMethod(write: (date: Date, args: unknown[]) => string): Method<Date> {
  return inspecting((date, args) => {
    spend(350);
    return Number.isNaN(date.getTime()) ? taint('Invalid Date') : write(date, args);
  });
}

const dayFields = ['year', 'month', 'day'];
const timeFields = ['hour', 'minute', 'second'];

/** Shows `defaults` unless the options choose among them. */
function localeText(defaults: string[]): Method<Date> {
  const choices = [...defaults, 'dateStyle', 'timeStyle', ...(defaults.includes('day') ? ['weekday'] : [])];
  return textMethod((date, [locale, given]) => {
    const options = optionsOf(given);
    if (choices.every((name) => options[name] === undefined))
      for (const name of defaults) options[name] = 'numeric';
    // Engines give a plain space here, where `Intl` may give a narrow one.
    return dateFormat(localeOf(locale), options).format(date).replaceAll('\u202f', ' ');
  });
}

function setTime(date: Date, time: number): number {
  const old = date.getTime();
  state.undo?.push(() => date.setTime(old));
  return date.setTime(time);
}

function callNative(date: Date, name: string, args: unknown[] = []): number {
  spend(15);
  return Reflect.apply(Reflect.get(Date.prototype, name), date, args.slice(0, 4).map(toNumber));
}

function isoText(date: Date): string {
  spend(100);
  return date.toISOString();
}

export const dateMethods = mapOf<Method<Date>>({
  getTime: (date) => date.getTime(),
  valueOf: (date: Date) => date.getTime(),
  setTime: inspecting((date, [time]) => setTime(date, toNumber(time))),
  getTimezoneOffset: (date) => 0 - offsetAt(date.getTime()) / 60_000,
  toISOString: isoText,
  toJSON: (date) => (Number.isNaN(date.getTime()) ? null : isoText(date)),
  toUTCString: textMethod((date) => date.toUTCString()),
  toDateString: textMethod(dayText),
  toTimeString: textMethod(timeText),
  toLocaleString: localeText([...dayFields, ...timeFields]),
  toLocaleDateString: localeText(dayFields),
  toLocaleTimeString: localeText(timeFields),
});

for (const part of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds']) {
  const [get, set] = [`getUTC${part}`, `setUTC${part}`];
  dateMethods.set(get, (date) => callNative(date, get));
  dateMethods.set(`get${part}`, (date) => callNative(wallOf(date), get));
  if (part === 'Day') continue;
  const setUtc: Method<Date> = (date, args) => setTime(date, callNative(new Date(date), set, args));
  const setLocal: Method<Date> = (date, args) => setTime(date, fromWall(callNative(wallOf(date), set, args)));
  dateMethods.set(set, inspecting(setUtc)).set(`set${part}`, inspecting(setLocal));
}
