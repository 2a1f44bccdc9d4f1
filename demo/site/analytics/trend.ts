import { addMonths, monthOf } from '../data/calendar.js';
import type { SalesStore } from '../data/sales-store.js';

/** Up to `count` months that have ended, oldest first. The current month would read as a collapse. */
export function completeMonths(store: SalesStore, count: number): string[] {
  return Array.from({ length: count }, (_, index) => addMonths(store.today, index - count)).filter(
    (month) => month >= monthOf(store.firstDay),
  );
}
