import { spoil, toNumber, toPrimitive } from '../runtime/operators.js';
import { cached, pass, spend } from '../runtime/state.js';
import { inspecting, type Method, typeError } from '../runtime/values.js';
import { dateFormat, optionsOf } from './intl.js';

// Dates in the run's time zone, whatever the device's is. A "wall" time is one whose UTC fields are the local ones.

const day = 86_400_000;
const week = 7 * day;
const latest = 8.64e15;

function exactOffset(time: number): number {
  spend(600);
  const format = dateFormat('en-US', { timeZoneName: 'longOffset' });
  const text = format.format(Math.max(-latest, Math.min(latest, time)));
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT([+−-])(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
  return (sign === '+' ? 1000 : -1000) * (+hours * 3600 + +minutes * 60 + +seconds) || 0;
}

/** Asking `Intl` is slow, so a week that starts and ends with one offset is taken to keep it. */
function offsetAt(time: number): number {
  if (!Number.isFinite(time)) return Number.NaN;
  spend(12);
  const atStartOf = (index: number) => cached(index, 0, () => exactOffset(index * week));
  const index = Math.floor(time / week);
  const offset = atStartOf(index);
  return offset === atStartOf(index + 1) ? offset : exactOffset(time);
}

const wallOf = (time: number): Date => new Date(time + offsetAt(time));

/** As in JavaScript, a time that is skipped or repeated by a clock change takes the offset from before it. */
function fromWall(wall: number): number {
  const before = offsetAt(wall - day);
  const later = offsetAt(wall + day);
  const isLater = before !== later && offsetAt(wall - before) !== before && offsetAt(wall - later) === later;
  return wall - (isLater ? later : before);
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
  if (args.length === 0) return new Date(pass.host.now);
  if (args.length > 1) return new Date(fromWall(utcTime(args)));
  const value = toPrimitive(args[0]);
  return new Date(typeof value === 'string' ? parseDate(value) : Number(value));
}

function dayText(date: Date): string {
  const [weekday, dayOfMonth, month, year] = wallOf(date.getTime()).toUTCString().split(/,? /);
  return `${weekday} ${month} ${dayOfMonth} ${year}`;
}

function timeText(date: Date): string {
  spend(1000);
  const offset = offsetAt(date.getTime());
  const digits = new Date(Math.abs(offset)).toISOString().slice(11, 16).replace(':', '');
  const zone = dateFormat('en-US', { timeZoneName: 'long' }).formatToParts(date).at(-1)?.value;
  return `${wallOf(date.getTime()).toUTCString().slice(-12, -4)} GMT${offset < 0 ? '-' : '+'}${digits} (${zone})`;
}

export const dateText = (date: Date): string =>
  Number.isNaN(date.getTime()) ? 'Invalid Date' : `${dayText(date)} ${timeText(date)}`;

function writing(write: (date: Date, args: unknown[]) => string): Method<Date> {
  return inspecting((date, args) => {
    spend(350);
    return Number.isNaN(date.getTime()) ? spoil('Invalid Date') : write(date, args);
  });
}

const dayFields = ['year', 'month', 'day'];
const timeFields = ['hour', 'minute', 'second'];

/** Shows `defaults` unless the options choose among them. */
function localeText(defaults: string[]): Method<Date> {
  const choices = [...defaults, 'dateStyle', 'timeStyle', ...(defaults.includes('day') ? ['weekday'] : [])];
  return writing((date, [locale, given]) => {
    const options = optionsOf(given);
    if (choices.every((name) => options[name] === undefined))
      for (const name of defaults) options[name] = 'numeric';
    // Engines give a plain space here, where `Intl` may give a narrow one.
    return dateFormat(locale, options).format(date).replaceAll('\u202f', ' ');
  });
}

function setTime(date: Date, time: number): number {
  const old = date.getTime();
  pass.undo?.push(() => date.setTime(old));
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
  ...'FullYear Month Date Day Hours Minutes Seconds Milliseconds'.split(' ').flatMap(partMethods),
  ['getTime', (date) => date.getTime()],
  ['valueOf', (date) => date.getTime()],
  ['setTime', inspecting((date, [time]) => setTime(date, toNumber(time)))],
  ['getTimezoneOffset', (date) => 0 - offsetAt(date.getTime()) / 60_000],
  ['toISOString', isoText],
  ['toJSON', (date) => (Number.isNaN(date.getTime()) ? null : isoText(date))],
  ['toUTCString', writing((date) => date.toUTCString())],
  ['toDateString', writing(dayText)],
  ['toTimeString', writing(timeText)],
  ['toLocaleString', localeText([...dayFields, ...timeFields])],
  ['toLocaleDateString', localeText(dayFields)],
  ['toLocaleTimeString', localeText(timeFields)],
]);
