import { createAgent, ToolError } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { salesOptions } from '../../demo/site/assistant.js';
import { createDashboardView } from '../../demo/site/dashboard-view.js';
import { createSalesStore } from '../../demo/site/data/sales-store.js';
import { memoryStorage } from '../../demo/site/data/saved-value.js';
import { createSalesTools } from '../../demo/site/tools/sales-tools.js';

function dashboard({ storage = memoryStorage(), page } = {}) {
  const store = createSalesStore({ today: '2026-03-17', storage });
  const view = createDashboardView({ storage, page });
  const tools = Object.fromEntries(createSalesTools(store, view).map((tool) => [tool.name, tool]));
  const withStatus = (status) => store.orders().filter((order) => order.status === status);
  return { store, view, tools, withStatus };
}

describe('bad input is refused with what would have worked', () => {
  const { tools, view } = dashboard();

  test.each([
    ['getOrders', { customer: 'Alder' }, /More than one customer.*Alder Labs/],
    ['getOrders', { period: 'thisMonth', to: '2026-01-31' }, /not in thisMonth/],
    ['getOrders', { from: '2026-02-30' }, /date/],
    ['getOrders', { to: 'yesterday' }, /date/],
    ['getOrders', { from: '2026-03-10', to: '2026-03-01' }, /is after/],
    ['getOrders', { rep: 'Nobody' }, /No rep matches.*Maya Okada/],
    ['getOrders', { product: 'desk' }, /More than one.*Standing Desk, Desk Lamp/],
    ['getOrders', { rep: 'Maya Okada', region: 'East' }, /works in West/],
    ['rankSales', { from: '2026-04-01', to: '2026-04-30' }, /2024-10-01 to 2026-03-17/],
    ['rankSales', { from: '2020-01-01', to: '2020-12-31' }, /2024-10-01 to 2026-03-17/],
    ['rankSales', { from: '2024-01-01', to: '2024-12-31' }, /starts on 2024-10-01/],
    ['getOrders', { from: '2024-09-30' }, /starts on 2024-10-01/],
    ['rankSales', { region: 'Central' }, /North/],
    ['rankSales', { period: 'lastYear' }, /period/],
    ['drawChart', { months: 19 }, /months/],
    ['findAnomalies', { month: '2026-03' }, /2025-01 to 2026-02/],
    ['findAnomalies', { month: '2024-12' }, /2025-01 to 2026-02/],
    ['findAnomalies', { month: '2025-13' }, /2025-01 to 2026-02/],
    ['drawChart', { type: 'radar' }, /pie/],
    ['drawChart', { type: 'line', months: 1 }, /at least 2 months/],
    ['setFilters', { period: 'someday' }, /lastMonth/],
    ['setFilters', { page: 'overview', status: 'damaged' }, /orders page/],
  ])('%s %j', async (name, args, message) => {
    const model = scriptedModel(({ messages }) =>
      messages.at(-1).role === 'tool' ? 'Done.' : { calls: [{ name, args }] },
    );
    const agent = createAgent({ model, tools: Object.values(tools) });
    const session = await agent.newSession();
    await session.send('Try it');
    const { call } = session.state.runs[0].parts.find((part) => part.kind === 'call');
    agent.close();

    expect(call).toMatchObject({ status: 'failed', error: { message: expect.stringMatching(message) } });
    expect([view.charts(), view.filters()]).toEqual([[], { period: 'lastMonth' }]);
  });
});

test('dates given with no period are not cut to the default one', async () => {
  const args = { groupBy: 'month', from: '2026-01-01', to: '2026-02-28' };
  const model = scriptedModel([{ calls: [{ name: 'rankSales', args }] }, 'Done.']);
  const agent = createAgent({ model, tools: Object.values(dashboard().tools) });
  const session = await agent.newSession();
  await session.send('Try it');
  const { call } = session.state.runs[0].parts.find((part) => part.kind === 'call');
  agent.close();

  expect(call.result.map((row) => row.name)).toEqual(['2026-01', '2026-02']);
});

/** Plays one reply on the dashboard's own agent, and declines any card. */
async function play({ store, view }, reply) {
  const agent = createAgent({ ...salesOptions(store, view), model: scriptedModel([reply, 'Done.']) });
  onTestFinished(() => agent.close());
  const session = await agent.newSession();
  const cards = new Set();
  session.subscribe(({ pending }) => {
    for (const { id, summary } of pending) {
      cards.add(summary);
      session.deny(id).catch(() => {});
    }
  });
  await session.send('Try it');
  return { cards: [...cards], run: session.state.runs[0] };
}

test('charts and filters ask nobody, keep their order, and are not listed as changes', async () => {
  const site = dashboard();
  const script = `for (const region of ['West', 'East', 'North']) {
    await setFilters({ region });
    await drawChart({ region });
  }`;
  const { cards, run } = await play(site, { plan: { script } });
  expect(site.view.charts().map(({ region }) => region)).toEqual(['West', 'East', 'North']);
  expect([site.view.filters().region, cards, run.receipt]).toEqual(['North', [], undefined]);
});

test('a refund asks, with its amount', async () => {
  const site = dashboard();
  const [{ id, amountCents }] = site.withStatus('damaged');
  const { cards } = await play(site, { calls: [{ name: 'refundOrder', args: { id } }] });
  const amount = (amountCents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' });
  expect([cards, site.store.refundKey(id)]).toEqual([[`Refund ${amount} for order ${id}`], undefined]);
});

test.each([
  ['shipped', {}, 'not been delivered'],
  ['refunded', {}, 'already been refunded'],
  ['delivered', { amount: 1 }, 'Refunds are in full'],
  ['delivered', { id: 'SO-0' }, 'no order'],
])('no card offers to refund a %s order with %j', async (status, more, reason) => {
  const site = dashboard();
  const args = { id: site.withStatus(status)[0].id, ...more };
  const batch = [{ id: site.withStatus('damaged')[0].id }, args];
  const script = `for (const args of ${JSON.stringify(batch)}) await refundOrder(args);`;
  for (const reply of [{ calls: [{ name: 'refundOrder', args }] }, { plan: { script } }]) {
    const { cards, run } = await play(site, reply);
    expect([cards, JSON.stringify(run)]).toEqual([[], expect.stringContaining(reason)]);
  }
});

describe('refundOrder', () => {
  const first = { idempotencyKey: 'first' };
  const second = { idempotencyKey: 'second' };

  test('refunds once for each key, and remembers it after a reload', () => {
    const storage = memoryStorage();
    const { tools, withStatus } = dashboard({ storage });
    const [{ id, amountCents }] = withStatus('damaged');
    const refundsBefore = withStatus('refunded').length;
    expect(tools.refundOrder.reconcile({ id }, first)).toEqual({ status: 'not-done' });
    const receipt = tools.refundOrder.execute({ id }, first);
    expect(receipt.refunded).toBe(amountCents / 100);

    const reloaded = dashboard({ storage });
    const { execute, reconcile } = reloaded.tools.refundOrder;
    expect(reconcile({ id }, first)).toEqual({ status: 'done', result: receipt });
    expect(reconcile({ id }, second)).toEqual({ status: 'not-done' });
    expect(execute({ id }, first)).toEqual(receipt);
    expect(() => execute({ id }, second)).toThrow(/already been refunded/);
    expect(reloaded.withStatus('refunded')).toHaveLength(refundsBefore + 1);
  });

  const full = {
    getItem: () => null,
    setItem() {
      throw new Error('Quota exceeded');
    },
  };
  test.each([
    ['an unknown order', 'delivered', { id: 'SO-0' }, /no order/],
    ['an order on its way', 'shipped', {}, /not been delivered/],
    ['an order that was returned', 'refunded', {}, /already been refunded/],
    ['another amount than the order’s', 'delivered', { amount: 1 }, /not \$1\.00/],
    ['a refund that cannot be saved', 'delivered', {}, /could not save/, full],
  ])('refuses %s and changes nothing', (...[, status, args, message, storage]) => {
    const { store, tools, withStatus } = dashboard({ storage });
    const [{ id }] = withStatus(status);
    const refund = () => tools.refundOrder.execute({ id, ...args }, first);
    expect(refund).toThrow(ToolError);
    expect(refund).toThrow(message);
    expect(store.refundKey(id)).toBeUndefined();
  });
});

test.each([
  ['overview', 'setFilters', { status: 'damaged' }, '/orders'],
  ['orders', 'drawChart', {}, '/'],
])('on the %s page, %s opens the page that shows its effect', (page, name, args, url) => {
  const navigate = (to, result) => ({ url: to, result });
  expect(dashboard({ page }).tools[name].execute(args, { navigate }).url).toBe(url);
});

test.each(['{not json', '[{"type":"radar"}]', '7'])('saved data of %s gives way to the defaults', (saved) => {
  const { view, withStatus } = dashboard({ storage: { getItem: () => saved } });
  expect([view.charts(), view.filters(), withStatus('damaged').length]).toEqual([
    [],
    { period: 'lastMonth' },
    3,
  ]);
});
