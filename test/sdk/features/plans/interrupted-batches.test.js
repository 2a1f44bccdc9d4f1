import { describe, expect, test } from 'vitest';
import { deferred, never, pause, pending, plan, planOf, start, statuses, tool, when } from '../../support.js';

const numbers = ({ calls }) => calls.map(({ n }) => n);
const loop = (name) => `for (const n of [1, 2, 3]) await ${name}({ n });`;

describe('a second tab', () => {
  test('takes over in the middle of a batch, under the same approval and with the same reads', async () => {
    const begun = deferred();
    const list = tool('list', 'read', () => [1, 2, 3]);
    const pay = tool('pay', 'write', ({ n }) => (n === 2 ? (begun.resolve() ?? never()) : n * 10), {
      needsApproval: true,
      reconcile: () => ({ status: 'done', result: 20 }),
    });
    const script = plan('const ids = await list({});', 'return ids.map((n) => pay({ n }));');
    const first = await start([script, 'Paid.'], { tools: [list, pay] });
    first.session.send('Pay');
    await first.session.approve((await pending(first.session)).id);
    await begun.promise;
    const { session } = await first.openTab();
    first.agent.close();

    await when(session, ({ runs }) => runs[0].status === 'completed');
    expect([list.calls.length, numbers(pay), planOf(session).scripts[0].result]).toEqual([
      1,
      [1, 2, 3],
      [10, 20, 30],
    ]);
  });

  test("draws the same random numbers and reads the same clock, so a script's writes still match", async () => {
    const pay = tool('pay', 'write', undefined, { needsApproval: ({ n }) => n === 2 });
    const script = plan(
      'const stamp = [Math.random(), Date.now()];',
      "if ((await pay({ n: 1, stamp })) === 'ok') await pay({ n: 2, stamp });",
      'return stamp;',
    );
    const first = await start([script, 'Paid.'], { tools: [pay] });
    first.session.send('Pay');
    const { id } = await pending(first.session);
    await pause(5);
    const { session } = await first.reopen();
    await session.approve(id);
    await session.resume();
    const stamp = planOf(session).scripts[0].result;
    expect(pay.calls).toEqual([1, 2].map((n) => ({ n, stamp })));
  });
});

describe('Stop', () => {
  test('in an approved batch starts no more of it, even once the open write succeeds or the page reloads', async () => {
    const [begun, late] = [deferred(), deferred()];
    const pay = tool('pay', 'write', ({ n }) => (n === 2 ? (begun.resolve() ?? late.promise) : n), {
      needsApproval: true,
    });
    const { session, reopen } = await start([plan(loop('pay'))], { tools: [pay] });
    session.send('Pay');
    await session.approve((await pending(session)).id);
    await begun.promise;
    await session.stop();
    late.resolve(2);
    const calls = () => planOf(session).steps[0].calls.map(({ status }) => status);
    await when(session, () => calls()[1] === 'succeeded');

    expect(await (await reopen()).session.resume()).toBeUndefined();
    expect([calls(), numbers(pay)]).toEqual([
      ['succeeded', 'succeeded', 'skipped'],
      [1, 2],
    ]);
  });

  test("at a batch's card takes the card away", async () => {
    const pay = tool('pay', 'write', undefined, { needsApproval: true });
    const { session } = await start([plan(loop('pay'))], { tools: [pay] });
    session.send('Pay');
    const { id } = await pending(session);
    await session.stop();
    expect([await session.approve(id), session.state.pending, statuses(session), pay.calls]).toEqual([
      false,
      [],
      ['skipped'],
      [],
    ]);
  });
});

describe('a navigation', () => {
  const open = (effect) => tool('open', effect, (_, context) => context.navigate('/orders', 'opened'));

  test('that loads a new page leaves the rest of the batch to it, already approved', async () => {
    const left = deferred();
    const declared = { name: 'ship', description: 'Ships.', page: '/orders', needsApproval: true };
    const [save, ship, opener] = [
      tool('save', 'write'),
      tool('ship', 'write', undefined, declared),
      open('idempotent'),
    ];
    const first = await start([plan('await save({});', 'await open({});', loop('ship')), 'Shipped.'], {
      tools: [save, opener, declared],
      navigate: () => left.resolve() ?? never(),
    });
    first.session.send('Ship');
    await first.session.approve((await pending(first.session)).id);
    await left.promise;

    const { session } = await first.reopen({ tools: [ship] });
    expect((await session.resume()).text).toBe('Shipped.');
    expect([save.calls.length, opener.calls.length, numbers(ship)]).toEqual([1, 1, [1, 2, 3]]);
  });

  test.each(['read', 'idempotent'])('by a %s tool comes before the reads that follow it', async (effect) => {
    let page = '/';
    const script = plan(
      'const before = await where({});',
      'await open({});',
      'return [before, await where({})];',
    );
    const { session } = await start([script, 'Done.'], {
      tools: [tool('where', 'read', () => page), open(effect)],
      navigate: (url) => (page = url),
    });
    await session.send('Go');
    expect(planOf(session).scripts[0].result).toEqual(['/', '/orders']);
  });
});
