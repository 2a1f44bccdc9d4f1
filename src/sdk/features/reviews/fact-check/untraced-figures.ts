import type { Json } from '../../../base/json.js';
import { blankDates, blankIds, blankMarkup, toAscii } from './blank-out.js';
import { fallAround } from './direction.js';
import { indexSources, type SourceIndex } from './index-sources.js';
import { type Reading, readNumbers, type WrittenNumber } from './read-numbers.js';

const hedge =
  /(?:\b(?:about|around|roughly|approximately|approx\.|nearly|almost)|(?<![\d~])~|[≈约近])[*_ ]*$/i;

/**
 * The figures and ids in a Markdown answer that no source accounts for, in order, each as
 * `answer.slice(start, end)`. It does no sums, and does not know what a figure is said to measure.
 */
export function untracedFigures(
  answer: string,
  sources: Json[],
): { text: string; start: number; end: number }[] {
  const prose = blankDates(blankMarkup(toAscii(answer)));
  if (!/\d/.test(prose)) return [];
  const index = indexSources(sources);
  const untraced: { start: number; end: number }[] = [];
  const text = blankIds(prose, (id, start) => {
    // As in "A-1002-related".
    const stem = id.replace(/(?<=\d)-[a-z]{5,20}$/, '');
    if (!index.ids.has(id) && !index.ids.has(stem)) untraced.push({ start, end: start + id.length });
  });
  for (const number of readNumbers(text)) {
    if (!isTraced(number, text, index)) untraced.push(number);
  }
  return untraced
    .sort((a, b) => a.start - b.start)
    .map(({ start, end }) => ({ text: answer.slice(start, end), start, end }));
}

function isTraced(number: WrittenNumber, text: string, index: SourceIndex): boolean {
  const { start, end, digits, unit, readings } = number;
  const isBare = unit === 'plain' && end - start === digits.length;
  if (isBare && /^\d{4}$/.test(digits) && index.years.has(Number(digits))) return true;
  const isHedged = hedge.test(text.slice(Math.max(0, start - 20), start));
  // One bare digit is a count, which any ratio or rating nearby would otherwise round to.
  const isExact = isBare && (text[start - 1] === '#' || (digits.length === 1 && !isHedged));
  return signsOf(number, text).some((sign) =>
    readings.some((reading) => {
      const { size, step } = reading;
      const rounding = isExact ? 0 : (isHedged ? hedgedStep(reading) : step) / 2;
      const margin = rounding + size * Number.EPSILON * 2;
      return index.has(unit, sign * size - margin, sign * size + margin);
    }),
  );
}

/** After "about", closing zeros are rounding too, but two digits always count: about 100 is 95 to 105. */
function hedgedStep({ size, step }: Reading): number {
  if (step < 1) return step;
  let wider = step;
  while (size % (wider * 10) === 0 && size >= wider * 100) wider *= 10;
  return wider;
}

function signsOf({ sign, start, end, unit }: WrittenNumber, text: string): number[] {
  if (sign) return [sign === '-' ? -1 : 1];
  const fall = fallAround(text, start, end);
  if (fall === 'none') return [1];
  return fall === 'fall' && unit === 'percent' ? [-1] : [1, -1];
}
