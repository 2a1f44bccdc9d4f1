import type { DateRange } from './data/calendar.js';

const dollars = (options: Intl.NumberFormatOptions) => {
  const format = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', ...options });
  return (cents: number) => format.format(cents / 100);
};

/** $1,234.50 */
export const exactMoney = dollars({});
/** $1,235 */
export const money = dollars({ maximumFractionDigits: 0 });
/** $1.2K */
export const shortMoney = dollars({
  notation: 'compact',
  minimumFractionDigits: 0,
  maximumFractionDigits: 1,
});

export const count = (value: number) => value.toLocaleString('en-US');

export const signedPercent = (value: number) =>
  `${value > 0 ? '+' : value < 0 ? '−' : ''}${Math.abs(value).toFixed(1)}%`;

export const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

const dates = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat('en-US', { timeZone: 'UTC', ...options });
const days = dates({ dateStyle: 'medium' });
const longMonths = dates({ month: 'long', year: 'numeric' });
const shortMonths = dates({ month: 'short', year: '2-digit' });

export const dayName = (day: string) => days.format(new Date(day));
export const rangeName = ({ from, to }: DateRange) => days.formatRange(new Date(from), new Date(to));
export const monthName = (month: string) => longMonths.format(new Date(month));
export const shortMonthName = (month: string) => shortMonths.format(new Date(month)).replace(' ', ' ’');
