// Days are `YYYY-MM-DD` and months `YYYY-MM`: both sort as text, and neither has a time zone.

/** Both ends are included. */
export interface DateRange {
  from: string;
  to: string;
}

/** A range that knows what to be compared with. */
export interface Span extends DateRange {
  /** It is set against the same days this many months earlier. With none, against the days just before it. */
  months?: number;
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

/** The same days, some months earlier, of a range that starts with a month. One that ends with its month still does. */
export function monthsEarlier({ from, to }: DateRange, months: number): DateRange {
  const lastDay = monthRange(addMonths(to, -months)).to;
  const sameDay = addMonths(to, -months) + to.slice(7);
  return {
    from: `${addMonths(from, -months)}-01`,
    to: endsItsMonth(to) || sameDay > lastDay ? lastDay : sameDay,
  };
}

/** As many days, ending on the day before the range. */
export const daysBefore = ({ from, to }: DateRange): DateRange => ({
  from: addDays(from, dayNumber(from) - dayNumber(to) - 1),
  to: addDays(from, -1),
});

/** How many calendar months a range stands for: whole ones, or the start of one. Any other range is only days. */
export function calendarMonths({ from, to }: DateRange): number | undefined {
  const months = monthNumber(to) - monthNumber(from) + 1;
  return from.endsWith('-01') && (months === 1 || endsItsMonth(to)) ? months : undefined;
}

const endsItsMonth = (day: string) => day === monthRange(monthOf(day)).to;

const twoDigits = (value: number) => String(value).padStart(2, '0');
