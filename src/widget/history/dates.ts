const dayMs = 86_400_000;

/** Gives a function that says when something was: a time today, "yesterday", or a date. */
export function dateWriter(locale: string, now = new Date()): (time: number) => string {
  const midnightOf = (date: Date) => new Date(date).setHours(0, 0, 0, 0);
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  const clock = new Intl.DateTimeFormat(locale, { timeStyle: 'short' });
  const day = new Intl.DateTimeFormat(locale, { dateStyle: 'medium' });
  return (time) => {
    const date = new Date(time);
    if (Number.isNaN(date.getTime())) return '';
    // Rounded, because a day on which the clocks change is an hour off.
    const days = Math.round((midnightOf(date) - midnightOf(now)) / dayMs);
    return days === 0 || days === -1
      ? `${relative.format(days, 'day')} ${clock.format(date)}`
      : day.format(date);
  };
}
