import { isObject, type Json, parseJson } from '../../../base/json.js';
import { blankAddresses, blankDates, blankIds, toAscii } from './blank-out.js';
import { fallAround, namesFall } from './direction.js';
import { readNumbers, type Unit } from './read-numbers.js';

export interface SourceIndex {
  /** In lower case. */
  ids: Set<string>;
  years: Set<number>;
  /** Whether a source has a value from `low` to `high` that may be written in this unit. */
  has(unit: Unit, low: number, high: number): boolean;
}

/** What a key says of the numbers under it. */
interface Hint {
  cents?: boolean;
  percent?: boolean;
  /** A whole number is read as a ratio only under a key such as `rate` or `share`. */
  ratio?: boolean;
  fall?: boolean;
}

function hintOf(key: string): Hint {
  const words = key
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
  return {
    cents: /(?<!\bper )\bcents?\b/.test(words),
    percent: /\b(?:per ?cent(?:age)?|pct)\b|%/.test(words),
    ratio: /\b(?:rat(?:e|io)|share|fraction|growth|change|margin|progress)s?\b|率|比/.test(words),
    fall: namesFall(words),
  };
}

/** Reads the sources once, without recursion, so that neither their size nor their depth matters. */
export function indexSources(sources: Json[]): SourceIndex {
  const ids = new Set<string>();
  const years = new Set<number>();
  const values: Record<Unit, number[]> = { plain: [], money: [], percent: [] };
  const hints = new Map<string, Hint>();

  function addBare(value: number, { cents, percent, ratio, fall }: Hint): void {
    const isWhole = Number.isInteger(value);
    values.plain.push(value);
    if (isWhole && Math.abs(value) >= 1e15) ids.add(String(value));
    if (cents && isWhole) {
      values.plain.push(value / 100);
      values.money.push(value / 100);
    } else if (!cents) {
      if (!percent) values.money.push(value);
      values.percent.push(value);
      // A count of 3 is no ground for "300%".
      if (!percent && (ratio || !isWhole)) values.percent.push(value * 100);
    }
    if (fall && value > 0) addBare(-value, { cents, percent, ratio });
  }

  function addText(raw: string, hint: Hint): void {
    const ascii = toAscii(raw);
    if (!/\d/.test(ascii)) return;
    const undated = blankDates(ascii, (year) => years.add(year));
    const text = blankAddresses(blankIds(undated, (id) => ids.add(id)));
    for (const { start, end, sign, unit, readings } of readNumbers(text)) {
      const value = (readings[0]?.size ?? 0) * (sign === '-' ? -1 : 1);
      if (unit === 'percent') {
        values.percent.push(value);
        values.plain.push(value, value / 100);
        if (!sign && (hint.fall || fallAround(text, start, end) !== 'none')) values.percent.push(-value);
      } else if (unit === 'plain' && end - start === text.length) addBare(value, hint);
      else {
        // Prose says when it means a percentage.
        values.plain.push(value);
        values.money.push(value);
        if (text[end - 1] === 'm' && readings[1]) values.plain.push(readings[1].size);
      }
    }
  }

  const waiting = sources.map((source): [Json, Hint] => [source, {}]);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [value, hint] = next;
    if (typeof value === 'number') addBare(value, hint);
    else if (typeof value === 'string') {
      const data = /^\s*[[{]\s*["[{\d-]/.test(value) ? parseJson(value) : undefined;
      if (data === undefined) addText(value, hint);
      else waiting.push([data, hint]);
    } else if (Array.isArray(value)) {
      values.plain.push(value.length);
      for (const item of value) waiting.push([item, hint]);
    } else if (isObject(value)) {
      for (const [key, item] of Object.entries(value)) {
        let own = hints.get(key);
        if (!own) {
          own = hintOf(key);
          hints.set(key, own);
          addText(key, {});
        }
        waiting.push([item, hint.cents ? { ...own, cents: true } : own]);
      }
    }
  }

  const sorted: Partial<Record<Unit, Float64Array>> = {};
  return {
    ids,
    years,
    has(unit, low, high) {
      sorted[unit] ??= Float64Array.from(values[unit]).sort();
      return firstFrom(sorted[unit], low) <= high;
    },
  };
}

/** The least value that is not below `low`, or NaN, with which every comparison fails. */
function firstFrom(sorted: Float64Array, low: number): number {
  let from = 0;
  for (let to = sorted.length; from < to; ) {
    const middle = (from + to) >>> 1;
    if ((sorted[middle] as number) < low) from = middle + 1;
    else to = middle;
  }
  return sorted[from] ?? Number.NaN;
}
