import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readSamples } from '../../../../scripts/read-samples.mjs';
import { lastResult, pause, pending, plan, planOf, start, statuses, tool } from '../../support.js';
import { refuse, runWith } from './support.js';

test('a script that filters, adds up and writes takes two model calls, and the model sees no row', async () => {
  const rows = [
    { id: 'A', cents: 5, late: true },
    { id: 'B', cents: 7, late: true },
    { id: 'unseen', cents: 100, late: false },
  ];
  const refund = tool('refund', 'write', () => ({ receipt: 'R1' }), { needsApproval: true });
  const notify = tool('notify', 'write');
  const script = plan(
    '// Find the late orders',
    'const late = (await orders({})).filter((order) => order.late);',
    'const checks = await Promise.all(late.map(({ id }) => check({ id })));',
    'const cents = late.reduce((sum, order) => sum + order.cents, 0);',
    '// Pay it back',
    'const { receipt } = await refund({ cents });',
    'if (cents > 100) await notify({ text: "Large" });',
    "await notify({ text: 'Sent ' + receipt + ': ' + checks });",
    'return { cents };',
  );
  const tools = [
    tool('orders', 'read', () => rows),
    tool('check', 'read', ({ id }) => `${id} ok`),
    refund,
    notify,
  ];
  const { session, model } = await start([script, 'Done.'], { tools });

  const running = session.send('Go');
  const approval = await pending(session);
  expect(approval).toMatchObject({ tool: 'refund', title: 'Refund', args: { cents: 12 } });
  expect(statuses(session)).toEqual(['succeeded', 'succeeded', 'waiting', 'pending', 'pending']);
  await session.approve(approval.id);

  expect(await running).toMatchObject({ status: 'completed', usage: { modelCalls: 2, toolCalls: 5 } });
  expect(notify.calls).toEqual([{ text: 'Sent R1: A ok,B ok' }]);
  expect(planOf(session)).toMatchObject({
    done: 4,
    total: 4,
    scripts: [{ source: script.plan.script, status: 'succeeded', result: { cents: 12 } }],
    steps: [
      { id: 's1', title: 'Find the late orders', line: 2 },
      { id: 's2', title: 'Check', forEach: true, result: ['A ok', 'B ok'] },
      { id: 's3', title: 'Pay it back' },
      { id: 's4', status: 'skipped', error: { code: 'not_needed' } },
      { id: 's5', status: 'succeeded' },
    ],
  });
  expect(lastResult(model)).toMatchObject({ result: { cents: 12 }, steps: { 1: 's2 check: 2 succeeded' } });
  expect(JSON.stringify(model.requests[1])).not.toContain('unseen');
});

describe('order', () => {
  function timed() {
    const log = [];
    const work = async ({ n }) => {
      log.push(`+${n}`);
      await pause(15);
      log.push(`-${n}`);
      return { n };
    };
    const tools = [
      tool('read', 'read', work),
      tool('write', 'write', work),
      tool('loose', 'write', work, { parallel: true }),
    ];
    return { tools, order: () => log.join(' ') };
  }
  const asScript = (names) => plan(...names.map((name, n) => `await ${name}({ n: ${n} });`));
  const asCalls = (names) => ({ calls: names.map((name, n) => ({ name, args: { n } })) });

  describe.each([
    ['a script', asScript],
    ['direct calls', asCalls],
  ])('of %s', (_, reply) => {
    test.each([
      ['reads overlap; a write runs alone', ['read', 'read', 'write', 'read'], {}, '+0 +1 -0 -1 +2 -2 +3 -3'],
      ['parallel writes overlap', ['loose', 'loose', 'write'], {}, '+0 +1 -0 -1 +2 -2'],
      ['concurrency 1 is one at a time', ['read', 'read', 'loose'], { concurrency: 1 }, '+0 -0 +1 -1 +2 -2'],
    ])('%s', async (_, names, limits, expected) => {
      const { tools, order } = timed();
      await runWith([reply(names), 'Done.'], { tools, limits });
      expect(order()).toBe(expected);
    });
  });

  test.each([
    [
      'a parallel write that is called directly does not wait for a read',
      asCalls(['read', 'loose']),
      '+0 +1 -0 -1',
    ],
    ['no read of a script passes a write', asScript(['loose', 'read']), '+0 -0 +1 -1'],
    [
      'a loop that looks at each result still reads together',
      plan('let sum = 0;', 'for (const n of [0, 1, 2]) sum += (await read({ n })).n;'),
      '+0 +1 +2 -0 -1 -2',
    ],
  ])('%s', async (_, reply, expected) => {
    const { tools, order } = timed();
    await runWith([reply, 'Done.'], { tools });
    expect(order()).toBe(expected);
  });

  test('results keep the order of their items, however they finish', async () => {
    const tools = [tool('wait', 'read', ({ ms }) => pause(ms).then(() => ms))];
    const { script } = await runWith([plan('return [30, 1, 15].map((ms) => wait({ ms }));'), 'Done.'], {
      tools,
    });
    expect(script.result).toEqual([30, 1, 15]);
  });

  test('a read that needs approval is never made ahead, and the visitor is not asked about one that is not reached', async () => {
    const look = tool('look', 'read', ({ n }) => ({ n }), { needsApproval: ({ n }) => n === 2 });
    const script = plan(
      'for (const n of [0, 1, 2]) if ((await look({ n })).n === 1) throw new Error("Enough");',
    );
    const { cards } = await runWith([script, 'Done.'], { tools: [look] });
    expect([cards, look.calls]).toEqual([[], [{ n: 0 }, { n: 1 }]]);
  });

  test.each([
    ['stores', 'seen.push(await look({}));'],
    ['looks at', 'seen.push((await look({})).toString());'],
  ])('a loop that opens each page by a read, and %s what is there, sees each page', async (_, line) => {
    let page = 'home';
    const tools = [
      tool('open', 'read', ({ n }, { navigate }) => navigate(`/${n}`)),
      tool('look', 'read', () => page),
    ];
    const navigate = (url) => {
      page = url;
    };
    const source = plan(
      'const seen = [];',
      `for (const n of [1, 2, 3, 4, 5]) { await open({ n }); ${line} }`,
      'return seen;',
    );
    const { script } = await runWith([source, 'Done.'], { tools, navigate });
    expect(script.result).toEqual(['/1', '/2', '/3', '/4', '/5']);
  });

  test('a read that is made ahead asks the visitor nothing', async () => {
    const look = tool('look', 'read', ({ n }, { ask }) => (n === 2 ? ask('Which?') : { n }));
    const source = plan('for (const n of [1, 2]) (await look({ n })).n.trim();');
    const { cards, script } = await runWith([source, 'Done.'], { tools: [look] });
    expect([cards, look.calls.length, script.error.code]).toEqual([[], 2, 'script_error']);
  });
});

describe('arguments', () => {
  const data = {
    n: 0,
    none: null,
    text: '{{s1.n}}',
    'odd key': 1,
    rows: [{ tags: ['a'] }, { tags: ['b', 'c'] }],
  };
  const inputSchema = { type: 'object', properties: { value: {} }, required: ['value'] };
  const run = async (expression) => {
    const sink = tool('sink', 'write', undefined, { inputSchema });
    const turns = [
      plan('const s = await source({});', `await sink({ value: 1 });`, `await sink(${expression});`),
      'Done.',
    ];
    const { script } = await runWith(turns, { tools: [tool('source', 'read', () => data), sink] });
    return { got: sink.calls, error: script.error };
  };

  test.each([
    ['{ value: s.none }', null],
    ['{ value: s.text }', '{{s1.n}}'],
    ['{ value: s["odd key"] }', 1],
    ['{ value: s.rows.flatMap((row) => row.tags) }', ['a', 'b', 'c']],
    ['s.rows.length', 2],
  ])('%s gives %j', async (expression, value) => {
    expect((await run(expression)).got[1]).toEqual({ value });
  });

  test.each([
    ['{ value: s.missing }', 'unknown_field', /rows/],
    ['{ value: s.rows.map((row) => row.id) }', 'unknown_field', /tags/],
    ['{ value: s.rows[5] }', 'invalid_arguments', /value/],
    ['{ value: s.n / s.n }', 'invalid_argument', /NaN/],
    ['{ value: s.none.x }', 'script_error', /null/],
    ['{ value: s["construc" + "tor"] }', 'script_forbidden', /constructor/],
  ])('%s runs none of its batch', async (expression, code, message) => {
    expect(await run(expression)).toMatchObject({
      got: [],
      error: { code, message: expect.stringMatching(message) },
    });
  });

  test('a tool whose name is no identifier can be called', async () => {
    const odd = tool('get-order', 'read', ({ id }) => id);
    const { script } = await runWith([plan("return await tools['get-order']({ id: 7 });"), 'Done.'], {
      tools: [odd],
    });
    expect(script.result).toBe(7);
  });
});

describe('a faulty script runs nothing and goes back with the cause', () => {
  const inputSchema = {
    type: 'object',
    properties: { id: { type: 'integer' }, to: { type: 'string' } },
    required: ['id'],
  };
  test.each([
    ['await nope({});', /Line 2: .*nope/],
    ['await typed({ id: "x" });', /Line 2: .*id: Instance type "string" is invalid/],
    ['await typed({ to: "x" });', /id: is required/],
    ['await typed({ id: 1, from: 2 });', /no argument from/],
    ['await typed(1, { to: "x" });', /takes one object/],
    ['await askModel({ task: "Pick", schema: { type: "list" } });', /must be a JSON Schema/],
    ['await askModel({ task: "Pick", tools: ["nope"] });', /no tool "nope"/],
    ['await askModel({ data: [] });', /task: is required/],
    ['await typed({ id: 1 ', /Line 2/],
  ])('%s', async (line, cause) => {
    const first = tool('first', 'write');
    const tools = [first, tool('typed', 'read', undefined, { inputSchema })];
    const { model } = await runWith([plan('await first({});', line), 'Sorry.'], { tools });
    expect(first.calls).toEqual([]);
    expect(lastResult(model).error).toMatch(cause);
  });

  test('JSON steps are refused, and a list of lines is understood', async () => {
    const first = tool('first', 'write');
    const turns = [
      { plan: { steps: [{ id: 's1', tool: 'first' }] } },
      { expect: 'script', plan: { goal: null, script: ['const a = 1;', 'await first({ a });'] } },
      'Done.',
    ];
    const { model } = await runWith(turns, { tools: [first] });
    model.assertDone();
    expect(first.calls).toEqual([{ a: 1 }]);
  });
});

describe('a runaway script ends with a clear error and nothing changed', () => {
  test.each([
    ['while (true) {}', 'script_limit'],
    ['let text = "x"; while (true) text += text;', 'script_limit'],
    ['const down = (n) => down(n + 1) + 1; try { down(0); } catch {}', 'script_limit'],
    ['while (true) await pay({});', 'over_limit'],
    ['const key = "__pro" + "to__"; ({})[key].admin = true;', 'script_forbidden'],
  ])('%s', async (line, code) => {
    const pay = tool('pay', 'write');
    const { script, run } = await runWith([plan('await pay({});', line), 'Sorry.'], { tools: [pay] });
    expect([script.error.code, pay.calls, run.text, {}.admin]).toEqual([code, [], 'Sorry.', undefined]);
  });
});

test('the clock, the zone and the random numbers are the same after a reload', async () => {
  const pay = tool('pay', 'write', undefined, { needsApproval: true });
  const script = plan(
    'const stamp = [Date.now(), Math.random(), new Date(0).getHours(), calendar.today];',
    'await pay({ stamp });',
    'return stamp;',
  );
  const first = await start([script, 'Done.'], { tools: [pay], timeZone: 'Asia/Shanghai' });
  first.session.send('Go');
  const card = await pending(first.session);
  const { session } = await first.reopen({ timeZone: 'America/Lima' });
  await session.approve(card.id);
  await session.resume();
  expect(pay.calls).toEqual([card.args]);
  expect(planOf(session).scripts[0].result).toEqual(card.args.stamp);
  expect(card.args.stamp[2]).toBe(8);
});

test('an uncaught failure ends the script, as it would in JavaScript', async () => {
  const write = tool('write', 'write');
  const turns = [plan('await bad({});', 'await write({});'), 'Sorry.'];
  const { session, model } = await runWith(turns, { tools: [tool('bad', 'read', refuse), write] });
  expect([statuses(session), write.calls]).toEqual([['failed', 'skipped'], []]);
  expect(lastResult(model)).toMatchObject({ status: 'failed', error: 'Line 1: Refused.' });
});

test('the script in the manual does what it says', async () => {
  const manual = readFileSync(new URL('../../../../docs/plans.md', import.meta.url), 'utf8');
  const [{ code }] = readSamples(manual).filter(({ language }) => language === 'js plan');
  const products = [2, 9].map((stock) => ({ id: `P${stock}`, stock, reorderLevel: 5 }));
  const createOrder = tool('createOrder', 'write');
  const { script } = await runWith([plan(code), 'Done.'], {
    tools: [tool('listProducts', 'read', () => products), createOrder],
  });
  expect([script.result, createOrder.calls]).toEqual([{ ordered: 1 }, [{ productId: 'P2', quantity: 8 }]]);
});
