import { describe, expect, test } from 'vitest';
import { createDashboardView } from '../../demo/site/dashboard-view.js';
import { generateOrders } from '../../demo/site/data/generate-orders.js';
import { incidentsOf } from '../../demo/site/data/incidents.js';
import { createSalesStore } from '../../demo/site/data/sales-store.js';
import { createSalesTools } from '../../demo/site/tools/sales-tools.js';

describe.each([
  ['2026-12-25', '2026-11'],
  ['2026-12-31', '2026-11'],
  ['2027-01-01', '2026-12'],
  ['2027-02-28', '2027-01'],
  ['2027-03-31', '2027-02'],
  ['2027-08-15', '2027-07'],
  ['2028-02-29', '2028-01'],
  ['2028-03-01', '2028-02'],
  ['2033-06-30', '2033-05'],
])('on %s', (today, lastMonth) => {
  const store = createSalesStore({ today });
  const tools = createSalesTools(store, createDashboardView());
  const call = (name, args = {}) => tools.find((tool) => tool.name === name).execute(args, {});
  const planted = incidentsOf(lastMonth);

  test('the scan finds what was planted last month, and nothing else', () => {
    const { month, rows } = call('findAnomalies');
    expect(month).toBe(lastMonth);
    expect(rows.map(({ kind, name }) => `${kind}: ${name}`).sort()).toEqual([
      `productNoSales: ${planted.unsoldProduct}`,
      `regionOrdersDrop: ${planted.slumpingRegion}`,
      `repRefundRate: ${planted.refundingRep}`,
      `repSalesDrop: ${planted.stalledRep}`,
    ]);
  });

  test('the region that fell most leads to the stalled rep', () => {
    const [{ region }] = call('rankSales', { sort: 'fellMost' });
    expect(region).toBe(planted.slumpingRegion);
    expect(call('rankSales', { groupBy: 'rep', sort: 'weakest', region })[0].name).toBe(planted.stalledRep);
  });

  test('three damaged orders wait for a refund', () => {
    expect(call('getOrders', { status: 'damaged' })).toHaveLength(3);
  });

  test('the orders cover 18 months up to today, in whole cents, under unique ids', () => {
    const orders = store.orders();
    expect(new Set(orders.map((order) => order.date.slice(0, 7))).size).toBe(18);
    expect([orders[0].date, orders.at(-1).date]).toEqual([store.firstDay, today]);
    expect(orders.every((order) => Number.isInteger(order.amountCents) && order.amountCents > 0)).toBe(true);
    expect(new Set(orders.map((order) => order.id)).size).toBe(orders.length);
  });
});

test('as the year turns, past orders stay as they were, and only recent statuses move on', () => {
  const past = (today) =>
    generateOrders(today)
      .filter(({ date }) => date >= '2025-08-01' && date <= '2026-12-31')
      .map((order) => (order.date < '2026-12-10' ? order : { ...order, status: undefined }));
  expect(past('2027-01-20')).toEqual(past('2026-12-31'));
});
