import { afterEach, describe, expect, test, vi } from 'vitest';
import { call, callsOf, deferred, pause, pending, plan, start, statuses, tool, when } from '../../support.js';

afterEach(() => vi.unstubAllGlobals());

const sent = (model) => model.requests.at(-1).messages.at(-1).content;

describe('the context at Send stays with its message', () => {
  test.each([
    ['at once', (page) => page],
    ['later', async (page) => pause(10).then(() => page)],
  ])('when the page gives it %s', async (_, give) => {
    let page = { customer: 11 };
    const { session, model } = await start(() => 'Done.', { context: () => give(page) });
    const running = session.send('Unsubscribe this customer');
    page = { customer: 13 };
    const { id } = await running;
    expect(sent(model)).toMatch(/changed after .* \{"customer":13\}\n.*\nPage: \{"customer":11\}/);

    await session.regenerate(id);
    expect(sent(model)).toContain('Page: {"customer":11}');
    await session.send('And this one');
    expect(model.requests.at(-1).messages[1].content).toContain('{"customer":11}');
    expect(sent(model)).toContain('Page: {"customer":13}');
    expect(sent(model)).not.toContain('changed after');
  });
});

describe('describe is asked again just before the write', () => {
  test.each([
    ['a direct call', call('reprice', { id: 1 })],
    ['a batch', plan('for (const id of [1, 2]) await reprice({ id });')],
  ])('of %s, and a different answer asks again', async (_, reply) => {
    const prices = { 1: 62.55, 2: 10 };
    const describe = ({ id }) => `Price ${id}: ${prices[id]} → 68.81`;
    const reprice = tool('reprice', 'write', undefined, { needsApproval: undefined, describe });
    const { session } = await start([reply, 'Done.'], { tools: [reprice] });
    const running = session.send('Reprice');
    const first = await pending(session);
    prices[1] = 500;
    await session.approve(first.id);

    const second = await pending(session);
    expect([second.summary, second.cautions, reprice.calls]).toEqual([
      'Price 1: 500 → 68.81',
      ['This has changed since it was approved.'],
      [],
    ]);
    await session.approve(second.id);
    expect((await running).receipt.changed[0].summary).toBe(second.summary);
    expect(reprice.calls).toHaveLength(first.items.length);
  });

  test('for an outside approver too, and one fault of it asks nobody again', async () => {
    const describe = vi
      .fn(() => 'Pay 20')
      .mockReturnValueOnce('Pay 10')
      .mockRejectedValueOnce(new Error('Blip'));
    const send = vi.fn();
    const pay = tool('pay', 'write', undefined, { needsApproval: 'outside', describe });
    const { session } = await start([call('pay'), 'Done.'], {
      tools: [pay],
      approver: { send, check: () => ({ approved: true }), intervalMs: 5 },
    });
    await session.send('Pay');
    expect([send.mock.calls.map(([{ summary }]) => summary), pay.calls.length]).toEqual([
      ['Pay 10', 'Pay 20'],
      1,
    ]);
  });
});

describe('a navigation', () => {
  const script = [plan('await open({});', 'await ship({});'), 'Done.'];
  async function go(options, url = '/orders/B') {
    const location = Object.assign(new URL('https://shop.example/orders/A'), { assign: vi.fn() });
    vi.stubGlobal('location', location);
    const ship = tool('ship', 'write', () => location.pathname);
    const open = tool('open', 'read', (_, { navigate }) => navigate(url));
    const page = await start(script, { tools: [open, ship], ...options });
    return { ...page, ship, location, running: page.session.send('Go') };
  }

  test.each([
    ['the visitor stays on the page', undefined],
    ['a router does nothing', () => {}],
    ['a router resolves to false', async () => false],
    ['a router resolves to an error', async () => new Error('Aborted')],
  ])('fails, and no write runs on the old page, if %s', async (_, navigate) => {
    const { session, agent, running, ship, location } = await go({ navigate, limits: { toolTimeoutMs: 80 } });
    expect([(await running).reason, statuses(session)[0], ship.calls]).toEqual([
      'navigation_failed',
      'failed',
      [],
    ]);

    agent.configure({ navigate: (url) => void Object.assign(location, { pathname: url }) });
    await session.resume();
    expect([statuses(session), ship.calls.length]).toEqual([['succeeded', 'succeeded'], 1]);
  });

  test('waits for a slow router', async () => {
    const navigate = (url) =>
      void setTimeout(() => Object.assign(globalThis.location, { pathname: url }), 150);
    const { session, running } = await go({ navigate });
    await running;
    expect(session.state.runs[0].parts[0].plan.steps[1].result).toBe('/orders/B');
  });

  test('waits until the page says that its data has come', async () => {
    let isLoaded = true;
    const left = deferred();
    const navigate = async () => {
      isLoaded = false;
      left.resolve();
    };
    const { running, ship } = await go({ navigate, pageReady: () => isLoaded });
    await left.promise.then(() => pause(120));
    expect(ship.calls).toEqual([]);
    isLoaded = true;
    expect([(await running).status, ship.calls.length]).toEqual(['completed', 1]);
  });

  test('fails the run if the page is never ready', async () => {
    const { running } = await go({ pageReady: () => false, limits: { toolTimeoutMs: 60 } });
    expect((await running).reason).toBe('page_not_ready');
  });

  test.each([
    ['https://other.example/?data=1', [], 0],
    ['//other.example', [], 0],
    ['/\\other.example', [], 0],
    ['https://other.example/pay', ['https://other.example'], 1],
  ])('to %s with the origins %j opens %i page(s)', async (url, navigateOrigins, times) => {
    const navigate = vi.fn(async () => {});
    await (await go({ navigate, navigateOrigins }, url)).running;
    expect(navigate).toHaveBeenCalledTimes(times);
  });
});

test('the tab that has the tool takes a run whose own tab has lost it', async () => {
  const pay = tool('pay', 'write', undefined, { needsApproval: true });
  const first = await start([call('pay'), 'Paid.'], { recovery: { takeoverMs: 2000 } });
  const unregister = first.agent.registerTool(tool('pay', 'write', undefined, { needsApproval: true }));
  const second = await first.openTab({ tools: [pay] });
  first.session.send('Pay');
  const { id } = await pending(second.session);
  unregister();
  await second.session.approve(id);
  await when(first.session, ({ runs }) => runs[0].status === 'completed');
  expect([callsOf(first.session)[0].status, pay.calls.length]).toEqual(['succeeded', 1]);
});
