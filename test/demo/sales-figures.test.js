import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { chartData } from '../../demo/site/analytics/chart-data.js';
import { createDashboardView } from '../../demo/site/dashboard-view.js';
import { createSalesStore } from '../../demo/site/data/sales-store.js';
import { createSalesTools } from '../../demo/site/tools/sales-tools.js';

// Expected figures are worked out here from the raw orders, with none of the site's analytics.
const dollars = (cents) => cents / 100;
const sum = (orders) => orders.reduce((cents, order) => cents + order.amountCents, 0);
const revenue = (orders) => sum(orders.filter((order) => order.status !== 'refunded'));
const growth = (now, before) => expect.closeTo((revenue(now) / revenue(before) - 1) * 100, 0.99);

function dashboard(today = '2026-03-17') {
  const store = createSalesStore({ today });
  const view = createDashboardView();
  const tools = createSalesTools(store, view);
  return {
    store,
    view,
    call: (name, args = {}) => tools.find((tool) => tool.name === name).execute(args, {}),
    raw: (from, to, only = {}) =>
      store
        .orders()
        .filter(({ date }) => date >= from && date <= to)
        .filter((order) => Object.entries(only).every(([key, value]) => order[key] === value)),
  };
}

const { call, raw } = dashboard();
const month = (name, only) => raw(`${name}-01`, `${name}-31`, only);

describe('rankSales', () => {
  test.each([
    ['region', 4],
    ['rep', 16],
    ['product', 9],
    ['customer', 84],
  ])('totals last month by %s', (groupBy, members) => {
    const rows = call('rankSales', { groupBy, region: 'all' });
    expect(rows).toHaveLength(members);
    for (const row of rows) {
      const now = month('2026-02', { [groupBy]: row.name });
      const before = month('2026-01', { [groupBy]: row.name });
      const refunds = now.filter((order) => order.status === 'refunded').length;
      expect(row).toMatchObject({
        revenue: dollars(revenue(now)),
        [groupBy]: row.name,
        orders: now.length,
        units: now.reduce((units, order) => units + (order.status === 'refunded' ? 0 : order.units), 0),
        changePercent: revenue(before) ? growth(now, before) : null,
        refundPercent: expect.closeTo(now.length && (refunds / now.length) * 100, 0.99),
      });
    }
  });

  const now = (rep) => month('2026-02', { rep });
  const ratio = (rep) => revenue(now(rep)) / revenue(month('2026-01', { rep }));
  test.each([
    ['best', (rep) => -revenue(now(rep))],
    ['weakest', (rep) => revenue(now(rep))],
    ['fellMost', ratio],
    ['grewMost', (rep) => -ratio(rep)],
    ['mostRefunds', (rep) => -month('2026-02', { rep, status: 'refunded' }).length / now(rep).length],
  ])('sorts one region’s reps by %s', (sort, key) => {
    const team = new Set(month('2026-02', { region: 'East' }).map((order) => order.rep));
    const rows = call('rankSales', { groupBy: 'rep', region: 'East', sort });
    expect(rows.map((row) => key(row.name))).toEqual([...team].map(key).sort((a, b) => a - b));
  });

  test.each([
    [
      'a month under way with the same days of the one before',
      '2026-03-01',
      '2026-03-31',
      '2026-02-01',
      '2026-02-17',
    ],
    ['a whole short month with a whole long one', '2026-02-01', '2026-02-28', '2026-01-01', '2026-01-31'],
    ['a quarter with the quarter before', '2025-10-01', '2025-12-31', '2025-07-01', '2025-09-30'],
    ['a week with the week before', '2026-03-02', '2026-03-08', '2026-02-23', '2026-03-01'],
  ])('compares %s', (_, from, to, earlierFrom, earlierTo) => {
    const only = { region: 'West' };
    const [row] = call('rankSales', { from, to, ...only });
    expect(row.changePercent).toEqual(growth(raw(from, to, only), raw(earlierFrom, earlierTo, only)));
  });

  test.each([
    ['2026-03-02', { period: 'last30Days' }, '2026-02-01', '2026-01-02 to 2026-01-31'],
    ['2026-03-02', { from: '2026-02-01', to: '2026-03-02' }, '2026-02-01', '2026-01-02 to 2026-01-31'],
    ['2026-03-30', { period: 'last30Days' }, '2026-03-01', '2026-01-30 to 2026-02-28'],
    ['2026-03-31', { period: 'last90Days' }, '2026-01-01', '2025-10-03 to 2025-12-31'],
    ['2026-03-30', { period: 'thisMonth' }, '2026-03-01', '2026-02-01 to 2026-02-28'],
    ['2026-05-17', { period: 'thisQuarter' }, '2026-04-01', '2026-01-01 to 2026-02-17'],
    ['2026-05-17', { from: '2026-04-01', to: '2026-06-30' }, '2026-04-01', '2026-01-01 to 2026-02-17'],
    ['2026-03-17', { period: 'thisYear' }, '2026-01-01', '2025-01-01 to 2025-03-17'],
  ])('on %s, %j says which days it covered and compared', (today, args, from, comparedWith) => {
    const { call, raw } = dashboard(today);
    const only = { region: 'West' };
    const changePercent = growth(raw(from, today, only), raw(...comparedWith.split(' to '), only));
    expect(call('rankSales', { ...args, ...only })).toMatchObject([
      { from, to: today, comparedWith, changePercent },
    ]);
  });

  test('makes no comparison with a period that the data only partly covers', () => {
    const rows = call('rankSales', { from: '2025-01-01', to: '2025-12-31' });
    expect(rows.map((row) => row.changePercent)).toEqual([null, null, null, null]);
  });

  test('lists months oldest first, and sets the one under way against the same days', () => {
    const only = { region: 'West' };
    const soFar = (name) => raw(`${name}-01`, `${name}-17`, only);
    const expected = (name, now, before) => ({
      name,
      revenue: dollars(revenue(now)),
      changePercent: growth(now, before),
    });
    expect(call('rankSales', { groupBy: 'month', period: 'thisYear', ...only })).toMatchObject([
      expected('2026-01', month('2026-01', only), month('2025-12', only)),
      expected('2026-02', month('2026-02', only), month('2026-01', only)),
      expected('2026-03-01 to 2026-03-17', soFar('2026-03'), soFar('2026-02')),
    ]);
  });

  test('starts the months where the data starts, with nothing to compare', () => {
    const rows = call('rankSales', { groupBy: 'month', period: 'all' });
    expect(rows).toHaveLength(18);
    expect(rows[0]).toMatchObject({ month: '2024-10', changePercent: null });
  });
});

describe('getOrders', () => {
  const { call, raw } = dashboard('2026-05-17');

  test.each([
    [{ product: 'task chairs' }, '2000-01-01', '2026-05-17', { product: 'Task Chair' }],
    [{ customer: 'heron labs' }, '2000-01-01', '2026-05-17', { customer: 'Heron Labs' }],
    [
      { rep: 'maya', status: 'delivered', to: '2026-01-31' },
      '2026-01-01',
      '2026-01-31',
      { rep: 'Maya Okada', status: 'delivered' },
    ],
    [{ period: 'all', region: 'all', status: 'all', rep: 'all', product: '' }, '2000-01-01', '2026-05-17'],
    [{ period: 'thisQuarter' }, '2026-04-01', '2026-05-17'],
    [{ period: 'thisYear', to: '2026-02-10' }, '2026-01-01', '2026-02-10'],
    [{ period: 'lastMonth', from: '2026-04-20' }, '2026-04-20', '2026-04-30'],
    [{}, '2000-01-01', '2026-05-17'],
  ])('lists every match of %j, newest first, so that a sum is whole', (...[args, from, to, only]) => {
    const matches = raw(from, to, only).reverse();
    expect(matches.length).toBeGreaterThan(20);
    expect(call('getOrders', args).map(({ id, amount }) => [id, amount])).toEqual(
      matches.map(({ id, amountCents }) => [id, dollars(amountCents)]),
    );
  });
});

describe('drawChart', () => {
  /** The labels and series that the dashboard then draws. */
  function drawn(args) {
    const { call, store, view } = dashboard();
    call('drawChart', args);
    const { labels, series } = chartData(store, view.charts()[0]);
    return { labels, values: Object.fromEntries(series.map(({ name, values }) => [name, values])) };
  }

  test('a line follows each group through complete months', () => {
    const { labels, values } = drawn({ months: 3 });
    expect(labels).toEqual(['Dec ’25', 'Jan ’26', 'Feb ’26']);
    for (const region of ['North', 'South', 'East', 'West']) {
      const months = ['2025-12', '2026-01', '2026-02'].map((name) => month(name, { region }));
      expect(values[region]).toEqual(months.map(revenue));
    }
  });

  test.each(['bar', 'pie'])('a %s compares totals', (type) => {
    const { labels, values } = drawn({
      type,
      groupBy: 'rep',
      region: 'North',
      metric: 'orders',
      months: 2,
    });
    expect(labels).toHaveLength(4);
    expect(values.Orders).toEqual(labels.map((rep) => raw('2026-01-01', '2026-02-28', { rep }).length));
  });

  test('a seventh chart removes none', () => {
    const { call, view } = dashboard();
    const months = [2, 3, 4, 5, 6, 7, 8];
    for (const count of months) call('drawChart', { months: count });
    expect(view.charts().map((chart) => chart.months)).toEqual(months);
  });

  test('drawing a chart again adds no second one', () => {
    const { call, view } = dashboard();
    for (const type of ['line', 'pie', 'line']) call('drawChart', { type });
    expect(view.charts().map((chart) => chart.type)).toEqual(['pie', 'line']);
  });
});

test('findAnomalies sizes each finding from the orders, and puts the costliest first', () => {
  const { rows } = call('findAnomalies');
  const costs = rows.map(({ kind, name }) => {
    if (kind === 'repRefundRate') return sum(month('2026-02', { rep: name, status: 'refunded' }));
    const only = { [kind.match(/^[a-z]+/)[0]]: name };
    const earlier = ['2025-11', '2025-12', '2026-01'].map((before) => revenue(month(before, only)));
    return earlier.sort((a, b) => a - b)[1] - revenue(month('2026-02', only));
  });
  expect(rows).toHaveLength(4);
  expect(rows.map((row) => row.impact)).toEqual(costs.map(dollars));
  expect(costs).toEqual(costs.toSorted((a, b) => b - a));
});

test('setFilters replaces the filters and counts what they match', () => {
  const { call, view } = dashboard();
  call('setFilters', { region: 'North', period: 'all' });
  const { matchingOrders } = call('setFilters', { period: 'last30Days' });
  expect(view.filters()).toEqual({ period: 'last30Days' });
  expect(matchingOrders).toBe(raw('2026-02-16', '2026-03-17').length);
});

test('"last month" moves on at midnight, in a page that stays open', () => {
  vi.useFakeTimers({ now: new Date(2026, 2, 31, 23, 59), toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const store = createSalesStore();
  const rankSales = createSalesTools(store, createDashboardView()).find(({ name }) => name === 'rankSales');
  expect(rankSales.execute({})[0].to).toBe('2026-02-28');
  vi.setSystemTime(new Date(2026, 3, 1, 0, 1));
  expect([rankSales.execute({})[0].to, store.orders().at(-1).date]).toEqual(['2026-03-31', '2026-04-01']);
});
