// Days are `YYYY-MM-DD` and months `YYYY-MM`: both sort as text, and neither has a time zone.

/** Both ends are included. */
export interface DateRange {
  from: string;
  to: string;
}

const millisecondsPerDay = 86_400_000;

/** Days since 1 January 1970. */
export const dayNumber = (day: string) => Date.parse(day) / millisecondsPerDay;

export const addDays = (day: string, days: number) =>
  new Date((dayNumber(day) + days) * millisecondsPerDay).toISOString().slice(0, 10);

export const monthOf = (day: string) => day.slice(0, 7);

/** Months since year 0. Takes a month or a day. */
export const monthNumber = (month: string) => Number(month.slice(0, 4)) * 12 + Number(month.slice(5, 7)) - 1;

export function addMonths(month: string, months: number): string {
  const number = monthNumber(month) + months;
  return `${String(Math.floor(number / 12)).padStart(4, '0')}-${twoDigits((number % 12) + 1)}`;
}

export const monthRange = (month: string): DateRange => ({
  from: `${month}-01`,
  to: addDays(`${addMonths(month, 1)}-01`, -1),
});

/** The days in both. With none, `from` is after `to`. */
export const overlap = (one: DateRange, other: DateRange): DateRange => ({
  from: [one.from, other.from].sort()[1] as string,
  to: [one.to, other.to].sort()[0] as string,
});

/** False for a day that no calendar has, such as 30 February. */
export const isDay = (text: string) =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && addDays(text, 0) === text;

/** The date on this device's clock. */
export const localDay = (now = new Date()) =>
  `${now.getFullYear()}-${twoDigits(now.getMonth() + 1)}-${twoDigits(now.getDate())}`;

/** The same days of other months. A range that ends with its month still does. */
function shiftMonths({ from, to }: DateRange, months: number): DateRange {
  const lastDay = monthRange(addMonths(to, months)).to;
  const sameDay = addMonths(to, months) + to.slice(7);
  const endsItsMonth = to === monthRange(monthOf(to)).to;
  return {
    from: addMonths(from, months) + from.slice(7),
    to: endsItsMonth || sameDay > lastDay ? lastDay : sameDay,
  };
}

/** The range to compare with. Part of a month meets the same part of an earlier one, never a whole one. */
export function previousRange(range: DateRange): DateRange {
  const { from, to } = range;
  if (from.endsWith('-01')) return shiftMonths(range, monthNumber(from) - monthNumber(to) - 1);
  return { from: addDays(from, dayNumber(from) - dayNumber(to) - 1), to: addDays(from, -1) };
}

const twoDigits = (value: number) => String(value).padStart(2, '0');
