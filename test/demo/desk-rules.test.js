import { expect, test } from 'vitest';
import { admitCase, quoteRefund } from '../../demo/desk/rules.ts';

const today = '2024-03-04';
const item = (name, priceCents, isRefunded) => ({ name, priceCents, settled: isRefunded && 'refunded' });
const order = (fields) => ({
  id: 'TG-1',
  placedOn: '2024-02-20',
  deliveredOn: '2024-03-01',
  items: [item('Lamp', 1010), item('Tray', 2020)],
  ...fields,
});
const quote = (fields, items) => quoteRefund({ orders: [order(fields)], today }, { orderId: 'TG-1', items });

test.each([
  ['today', '2024-03-04', undefined],
  ['7 days ago, across a leap day', '2024-02-26', undefined],
  ['8 days ago', '2024-02-25', 'window_closed'],
  ['tomorrow', '2024-03-05', 'not_delivered'],
  ['never', undefined, 'not_delivered'],
])('delivered %s', (_, deliveredOn, refused) => {
  expect(quote({ deliveredOn }).refused).toBe(refused);
});

test('an id is read without regard to case or spaces around it', () => {
  expect(quoteRefund({ orders: [order()], today }, { orderId: ' tg-1 ' }).orderId).toBe('TG-1');
});

test('a full refund is for whatever has not been refunded', () => {
  expect(quote()).toMatchObject({ items: ['Lamp', 'Tray'], amountCents: 3030 });
  const items = [item('Lamp', 1010, true), item('Tray', 2020)];
  expect(quote({ items })).toMatchObject({ items: ['Tray'], amountCents: 2020 });
  expect(quote({ items }, ['Lamp', 'Tray']).refused).toBe('already_refunded');
  expect(quote({ items: [item('Lamp', 1010, true)] }).refused).toBe('already_refunded');
});

test('a partial refund is for named items, each counted once', () => {
  expect(quote({}, ['Tray', 'Tray'])).toMatchObject({ items: ['Tray'], amountCents: 2020 });
  for (const names of [[], ['Sofa'], ['Lamp', 'Sofa']]) expect(quote({}, names).refused).toBe('unknown_item');
});

test.each([
  [0, 100_000, false],
  [0, 100_001, true],
  [60_000, 40_000, false],
  [60_000, 40_001, true],
])('with %i cents refunded before, %i more needs a supervisor: %s', (before, now, needsSupervisor) => {
  const items = [item('Earlier', before, true), item('Now', now), item('Kept', 500_000)];
  expect(quote({ items }, ['Now'])).toMatchObject({ amountCents: now, needsSupervisor });
});

test('an order that has been to a supervisor stays with one', () => {
  expect(quote({ review: { status: 'waiting' } }, ['Lamp']).refused).toBe('under_review');
  expect(quote({ review: { status: 'rejected' } }, ['Lamp']).needsSupervisor).toBe(true);
});

test('an exchange needs the window, and a complaint only ownership', () => {
  const admit = (kind, fields) => admitCase({ orders: [order(fields)], today }, { orderId: 'TG-1', kind });
  expect(admit('exchange').items).toEqual(['Lamp', 'Tray']);
  expect(admit('exchange', { deliveredOn: '2024-02-25' }).refused).toBe('window_closed');
  expect(admit('complaint', { deliveredOn: '2024-02-25' }).orderId).toBe('TG-1');
  expect(admit('complaint', { id: 'TG-2' }).refused).toBe('not_yours');
});
