import { nextTask } from '../../../sdk/base/waiting.js';
import { ToolError } from '../../../sdk/index.js';
import { textOf } from './appearance.js';
import { asText, type Control, fold, quote, statesOf } from './field.js';
import { flatClosest, flatQuery } from './flat-tree.js';
import { announceText, focus, pressKey } from './gestures.js';
import { pageLocale } from './same-text.js';
import { ariaNumber, stepTo } from './steppers.js';

/** Each unit with what precedes it in ISO 8601, and how it is written there. */
const units = {
  year: ['', 'YYYY'],
  month: ['-', 'MM'],
  day: ['-', 'DD'],
  hour: ['T', 'HH'],
  minute: [':', 'MM'],
  second: [':', 'SS'],
} as const;
type Unit = keyof typeof units;
type Segments = Partial<Record<Unit | 'period', Element>>;

/** Tells the segments apart by their ranges, which are the same in every language. */
function identify(elements: Element[]): Segments | undefined {
  const left = new Set(elements);
  const take = (element?: Element): Element | undefined =>
    element && left.delete(element) ? element : undefined;
  const upTo = (least: number, most = least): Element | undefined =>
    take(
      [...left].find((element) => ariaNumber(element, 'max') >= least && ariaNumber(element, 'max') <= most),
    );
  const [minute, second] = [upTo(59), upTo(59)];
  const hour = minute && take(elements[elements.indexOf(minute) - 1]);
  const [year, day] = [upTo(2000, Infinity), upTo(28, 31)];
  const month = (year || day) && upTo(12);
  const period = hour && take([...left][0]);
  return !left.size && (month || hour) ? { year, month, day, hour, minute, second, period } : undefined;
}

function isAfternoon(period: Element): boolean {
  const parts = new Intl.DateTimeFormat(pageLocale(), { hour: 'numeric', hour12: true, timeZone: 'UTC' });
  const name = parts.formatToParts(15 * 3_600_000).find(({ type }) => type === 'dayPeriod')?.value ?? '';
  return ['pm', fold(name)].includes(fold(textOf(period)));
}

async function typeInto(segment: Element, keys: string[], signal: AbortSignal): Promise<void> {
  focus(segment);
  for (const key of keys) {
    await nextTask();
    signal.throwIfAborted();
    const data = key === 'Backspace' ? '' : key;
    pressKey(segment, key, () => {
      if (key === 'ArrowUp' || !(segment as HTMLElement).isContentEditable || !announceText(segment, data))
        return;
      // The text node is kept, since a framework may hold on to it.
      if (segment.firstChild instanceof Text) segment.firstChild.data = data;
      else segment.append(data);
      segment.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, data }));
    });
  }
  await nextTask();
}

/** A `group` of `spinbutton`s that make up a date or a time, or any one of them, as one field in ISO 8601. */
export function segmentedDate(element: Element): Control<string> | undefined {
  const group = flatClosest(element, '[role=group]');
  const elements = group ? flatQuery(group, '[role=spinbutton]:not(input)') : [];
  const segments = identify(elements);
  if (!group || !segments || flatClosest(elements[0] ?? null, '[role=group]') !== group) return undefined;
  const { period } = segments;
  const present = (Object.keys(units) as Unit[]).flatMap((unit) => {
    const segment = segments[unit];
    return segment ? { unit, segment, pattern: units[unit][1] } : [];
  });
  const write = (text: (part: (typeof present)[number]) => string): string =>
    present.map((part, index) => (index ? units[part.unit][0] : '') + text(part)).join('');
  const format = write(({ pattern }) => pattern);
  const read = (unit: Unit, segment: Element): number => {
    // An empty segment shows a placeholder, but may still name a value.
    const isEmpty = unit !== 'month' && !/\p{Nd}/u.test(textOf(segment));
    const number = isEmpty ? Number.NaN : ariaNumber(segment, 'now');
    return unit === 'hour' && period ? (number % 12) + (isAfternoon(period) ? 12 : 0) : number;
  };
  const isEmpty = present.every(({ unit, segment }) => unit === 'month' || Number.isNaN(read(unit, segment)));
  const states = [group, ...elements].map(statesOf);
  const some = (state: keyof (typeof states)[number]): boolean => states.some((each) => each[state]);
  return {
    field: {
      kind: segments.hour ? (segments.month ? 'datetime-local' : 'time') : 'date',
      value: isEmpty
        ? ''
        : write(({ unit, segment, pattern }) => {
            const number = read(unit, segment);
            return Number.isNaN(number) ? pattern : String(number).padStart(pattern.length, '0');
          }),
      format,
      parts: elements,
      disabled: some('disabled'),
      readOnly: some('readOnly'),
      required: some('required'),
      invalid: some('invalid'),
    },
    preview(value) {
      const text = asText(value).trim().replace(' ', 'T');
      const numbers = text.split(/\D/);
      const [year, month, day, hour, minute, second] = Object.keys(units).map(
        (name, index) =>
          numbers[present.findIndex(({ unit }) => unit === name)] ?? ['2000', '01', '01'][index] ?? '00',
      );
      const full = `${year}-${month}-${day}T${hour}:${minute}:${second}.000Z`;
      if (
        text &&
        (text.replace(/\d/g, '0') !== format.replace(/[YMDHS]/g, '0') || new Date(full).toJSON() !== full)
      )
        throw new ToolError(`This field takes a valid ${format}, not ${quote(value)}.`);
      return text;
    },
    async fill(text, signal) {
      if (!text) {
        for (const segment of elements) await typeInto(segment, Array(4).fill('Backspace'), signal);
        return;
      }
      const numbers = text.split(/\D/).map(Number);
      // The year and month come first, since they decide how many days there are.
      for (const [index, { unit, segment, pattern }] of present.entries()) {
        const number = numbers[index] ?? 0;
        const isOnClock = unit === 'hour' && period;
        const typed = isOnClock ? number % 12 || 12 : number;
        const isSet = (): boolean =>
          isOnClock ? read(unit, segment) % 12 === number % 12 : read(unit, segment) === number;
        await typeInto(segment, [...String(typed).padStart(pattern.length, '0')], signal);
        if (!isSet()) await stepTo(segment, typed, signal);
        if (!isOnClock) continue;
        // The first press fills an empty segment.
        await typeInto(period, ['ArrowUp'], signal);
        if (isAfternoon(period) !== number >= 12) await typeInto(period, ['ArrowUp'], signal);
      }
    },
  };
}
