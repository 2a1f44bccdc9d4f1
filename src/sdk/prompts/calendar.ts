/** Today in a time zone, and the ranges that models get wrong when they work them out. */
export function describeToday(now: number, zone?: string): string {
  const format = new Intl.DateTimeFormat('en-US', {
    timeZone: zone,
    weekday: 'long',
    year: 'numeric',
    month: 'numeric',
    day: 'numeric',
  });
  const parts = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]));
  const month = Number(parts.month) - 1;
  const date = (month: number, day: number): string =>
    new Date(Date.UTC(Number(parts.year), month, day)).toISOString().slice(0, 10);
  const range = (first: number, months: number): string => `${date(first, 1)} to ${date(first + months, 0)}`;
  return [
    `Today: ${parts.weekday} ${date(month, Number(parts.day))} (${format.resolvedOptions().timeZone}).`,
    `This month: ${range(month, 1)}.`,
    `Last month: ${range(month - 1, 1)}.`,
    `This quarter: ${range(month - (month % 3), 3)}.`,
    `This year: ${range(0, 12)}.`,
  ].join(' ');
}
