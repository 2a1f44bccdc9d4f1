import type { Receipt, RunState } from '../../sdk/index.js';

/** A run's writes by their tools' titles. Arguments and causes are not the caller's to see. */
type TaskReceipt = Record<keyof Receipt, string[]>;

const headings: Record<keyof Receipt, string> = {
  changed: 'Changed',
  notChanged: 'Not changed',
  unknown: 'May have happened',
};

/** Nothing while the run goes on, nor if it completed with every write made. */
export function receiptOf({ status, receipt }: RunState): TaskReceipt | undefined {
  const titles = (list: keyof Receipt): string[] => receipt?.[list].map(({ title }) => title) ?? [];
  const whole = { changed: titles('changed'), notChanged: titles('notChanged'), unknown: titles('unknown') };
  const isOwed =
    status === 'completed'
      ? whole.notChanged.length + whole.unknown.length
      : /^(stopped|limited|failed)$/.test(status);
  return isOwed ? whole : undefined;
}

export function wordReceipt(receipt: TaskReceipt): string {
  const sentences = Object.entries(receipt).flatMap(([list, titles]) => {
    const counts = new Map<string, number>();
    for (const title of titles) counts.set(title, (counts.get(title) ?? 0) + 1);
    const items = [...counts].map(([title, count]) => (count > 1 ? `${title} × ${count}` : title));
    return items.length ? `${headings[list as keyof Receipt]}: ${items.join(', ')}.` : [];
  });
  return sentences.join(' ') || 'Nothing was changed.';
}
