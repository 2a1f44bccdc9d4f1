import * as z from 'zod/mini';
import { addMonths, localDay } from './calendar.js';
import type { Order } from './catalog.js';
import { generateOrders, monthsOfData } from './generate-orders.js';
import { type KeyValueStorage, memoryStorage, savedValue } from './saved-value.js';

/** Stands in for the backend that a real dashboard would call. */
export interface SalesStore {
  /** By the clock, so it moves on while a page stays open. */
  readonly today: string;
  /** The first day that has data. */
  readonly firstDay: string;
  /** Oldest first, with this account's refunds applied. */
  orders(): readonly Order[];
  /** The idempotency key under which this account refunded the order, if it did. */
  refundKey(orderId: string): string | undefined;
  /** Throws, having changed nothing, if the refund cannot be saved. */
  recordRefund(orderId: string, idempotencyKey: string): void;
  clearRefunds(): void;
}

export function createSalesStore({
  today: fixedDay,
  storage = memoryStorage(),
  onChange,
}: {
  /** In place of the clock. */
  today?: string;
  storage?: KeyValueStorage;
  onChange?: () => void;
} = {}): SalesStore {
  const today = () => fixedDay ?? localDay();
  let latest: { day: string; orders: Order[] } | undefined;
  function generated() {
    const day = today();
    if (latest?.day !== day) latest = { day, orders: generateOrders(day) };
    return latest.orders;
  }
  const refunds = savedValue(storage, 'refunds', z.record(z.string(), z.string()), {});
  const save = (keys: Record<string, string>) => {
    refunds.write(keys);
    onChange?.();
  };

  return {
    get today() {
      return today();
    },
    get firstDay() {
      return `${addMonths(today(), 1 - monthsOfData)}-01`;
    },
    orders() {
      const refunded = new Set(Object.keys(refunds.read()));
      if (refunded.size === 0) return generated();
      return generated().map((order) => (refunded.has(order.id) ? { ...order, status: 'refunded' } : order));
    },
    refundKey: (orderId) => refunds.read()[orderId],
    recordRefund: (orderId, idempotencyKey) => save({ ...refunds.read(), [orderId]: idempotencyKey }),
    clearRefunds: () => save({}),
  };
}
