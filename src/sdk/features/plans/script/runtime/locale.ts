import { cached, spend, state } from './state.js';

// The run's recorded locale and time zone, which a script uses whatever the device's are.
// A "wall" time is one whose UTC fields are the fields of the local time.

export type Options = Record<string, unknown>;

/** A cached `Intl` formatter. `locales` is a list with commas, or empty for the run's own locale. */
export function formatter<Made>(
  Type: new (locales: string[], options: Options) => Made,
  locales: string,
  options: Options,
): Made {
  const key = `${Type.name} ${locales} ${JSON.stringify(options)}`;
  spend(30 + key.length);
  // The last locale is the fallback for one that the browser lacks, such as "default".
  const create = () => new Type([...locales.split(',').filter(Boolean), state.host.locale], options);
  return cached(key, 30_000, create);
}

export const dateFormat = (locales: string, options: Options): Intl.DateTimeFormat =>
  formatter(Intl.DateTimeFormat, locales, { ...options, timeZone: options.timeZone ?? state.host.timeZone });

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
export function offsetAt(time: number): number {
  if (!Number.isFinite(time)) return Number.NaN;
  spend(12);
  const atStartOf = (index: number) => cached(index, 0, () => exactOffset(index * week));
  const index = Math.floor(time / week);
  const offset = atStartOf(index);
  return offset === atStartOf(index + 1) ? offset : exactOffset(time);
}

export const wallOf = (date: Date): Date => new Date(date.getTime() + offsetAt(date.getTime()));

/** As in JavaScript, a time that is skipped or repeated by a clock change takes the offset from before it. */
export function fromWall(wall: number): number {
  const before = offsetAt(wall - day);
  const later = offsetAt(wall + day);
  const isLater = before !== later && offsetAt(wall - before) !== before && offsetAt(wall - later) === later;
  return wall - (isLater ? later : before);
}

export function dayText(date: Date): string {
  const [weekday, dayOfMonth, month, year] = wallOf(date).toUTCString().split(/,? /);
  return `${weekday} ${month} ${dayOfMonth} ${year}`;
}

export function timeText(date: Date): string {
  spend(1000);
  const offset = offsetAt(date.getTime());
  const digits = new Date(Math.abs(offset)).toISOString().slice(11, 16).replace(':', '');
  const zone = dateFormat('en-US', { timeZoneName: 'long' }).formatToParts(date).at(-1)?.value;
  return `${wallOf(date).toUTCString().slice(-12, -4)} GMT${offset < 0 ? '-' : '+'}${digits} (${zone})`;
}

export const dateText = (date: Date): string =>
  Number.isNaN(date.getTime()) ? 'Invalid Date' : `${dayText(date)} ${timeText(date)}`;
