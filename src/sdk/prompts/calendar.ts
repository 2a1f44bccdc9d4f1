type Range = { from: string; to: string };
type Calendar = { today: string; thisMonth: Range; lastMonth: Range; thisQuarter: Range; thisYear: Range };

/** Today in a time zone, and the ranges that models get wrong when they work them out. A script has it as `calendar`. */
export function calendarOf(now: number, timeZone?: string): Calendar {
  const format = new Intl.DateTimeFormat('en-US', {
    timeZone,
    year: 'numeric',
    month: 'numeric',
    day: 'numeric',
  });
  const parts = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]));
  const month = Number(parts.month) - 1;
  const date = (month: number, day: number): string =>
    new Date(Date.UTC(Number(parts.year), month, day)).toISOString().slice(0, 10);
  const range = (first: number, months: number): Range => ({
    from: date(first, 1),
    to: date(first + months, 0),
  });
  return {
    today: date(month, Number(parts.day)),
    thisMonth: range(month, 1),
    lastMonth: range(month - 1, 1),
    thisQuarter: range(month - (month % 3), 3),
    thisYear: range(0, 12),
  };
}

export function describeToday(now: number, timeZone?: string, withRanges = true): string {
  const { today, thisMonth, lastMonth, thisQuarter, thisYear } = calendarOf(now, timeZone);
  const weekday = new Intl.DateTimeFormat('en-US', { timeZone, weekday: 'long' });
  const words = ({ from, to }: Range): string => `${from} to ${to}`;
  const day = `Today: ${weekday.format(now)} ${today} (${weekday.resolvedOptions().timeZone}).`;
  if (!withRanges) return day;
  return [
    day,
    `This month: ${words(thisMonth)}.`,
    `Last month: ${words(lastMonth)}.`,
    `This quarter: ${words(thisQuarter)}.`,
    `This year: ${words(thisYear)}.`,
  ].join(' ');
}

const periodArgument =
  /"format":"date|"\w*(?:date|time|from|since|until|after|start|period|range|month|quarter|year)\w*":\{/i;

/** Whether a direct call of a tool with this input schema may need the ranges. */
export const takesPeriod = (schema: object): boolean => periodArgument.test(JSON.stringify(schema));
