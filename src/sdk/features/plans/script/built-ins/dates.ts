import { dateParts } from '../global-names.js';
import { dateFormat, dayText, fromWall, offsetAt, timeText, wallOf } from '../runtime/locale.js';
import { taint, toNumber, toPrimitive } from '../runtime/operators.js';
import { spend, state } from '../runtime/state.js';
import { inspecting, type Method, typeError } from '../runtime/values.js';
import { localeOf, optionsOf } from './intl.js';

// `Date` and its methods, in the run's time zone.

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

function partMethods(part: string): [string, Method<Date>][] {
  const [get, set] = [`getUTC${part}`, `setUTC${part}`];
  const getters: [string, Method<Date>][] = [
    [get, (date) => callNative(date, get)],
    [`get${part}`, (date) => callNative(wallOf(date.getTime()), get)],
  ];
  if (part === 'Day') return getters;
  return [
    ...getters,
    [set, inspecting((date, args) => setTime(date, callNative(new Date(date), set, args)))],
    [
      `set${part}`,
      inspecting((date, args) => setTime(date, fromWall(callNative(wallOf(date.getTime()), set, args)))),
    ],
  ];
}

function isoText(date: Date): string {
  spend(100);
  return date.toISOString();
}

export const dateMethods = new Map<string, Method<Date>>([
  ...[...dateParts, 'Day'].flatMap(partMethods),
  ['getTime', (date) => date.getTime()],
  ['valueOf', (date) => date.getTime()],
  ['setTime', inspecting((date, [time]) => setTime(date, toNumber(time)))],
  ['getTimezoneOffset', (date) => 0 - offsetAt(date.getTime()) / 60_000],
  ['toISOString', isoText],
  ['toJSON', (date) => (Number.isNaN(date.getTime()) ? null : isoText(date))],
  ['toUTCString', textMethod((date) => date.toUTCString())],
  ['toDateString', textMethod(dayText)],
  ['toTimeString', textMethod(timeText)],
  ['toLocaleString', localeText([...dayFields, ...timeFields])],
  ['toLocaleDateString', localeText(dayFields)],
  ['toLocaleTimeString', localeText(timeFields)],
]);
