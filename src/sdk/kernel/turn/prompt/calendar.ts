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

/** Such as `Today: Friday 2027-01-01, 14:05 GMT+01:00 (Europe/Berlin).` */
export function describeNow(now: number, timeZone?: string): string {
  const weekday = new Intl.DateTimeFormat('en-US', { timeZone, weekday: 'long' });
  const time = new Date(now).toLocaleTimeString('en-GB', {
    timeZone,
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'longOffset',
  });
  const { today } = calendarOf(now, timeZone);
  return `Today: ${weekday.format(now)} ${today}, ${time} (${weekday.resolvedOptions().timeZone}).`;
}

export function describeRanges(now: number, timeZone?: string): string {
  const { thisMonth, lastMonth, thisQuarter, thisYear } = calendarOf(now, timeZone);
  const words = ({ from, to }: Range): string => `${from} to ${to}`;
  return `This month: ${words(thisMonth)}. Last month: ${words(lastMonth)}. This quarter: ${words(thisQuarter)}. This year: ${words(thisYear)}.`;
}

export function describeToday(now: number, timeZone?: string): string {
  return `${describeNow(now, timeZone)} ${describeRanges(now, timeZone)}`;
}

const periodArgument =
  /"format":"date|"\w*(?:date|time|from|since|until|after|start|period|range|month|quarter|year)\w*":\{/i;

/** Whether a direct call of a tool with this input schema may need the ranges. */
export const takesPeriod = (schema: object): boolean => periodArgument.test(JSON.stringify(schema));
