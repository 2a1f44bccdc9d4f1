import { defineSubAgent } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { call, pending, plan, revise, start, statuses, tool, when } from '../../support.js';

const gated = (name, more = {}) => tool(name, 'write', undefined, { needsApproval: true, ...more });
const look = tool('look', 'read', () => 7);

describe("before a batch's first write", () => {
  const all = ['succeeded', 'succeeded', 'succeeded'];
  const refused = ['succeeded', 'skipped', 'denied'];

  test.each([
    ['a refusal leaves nothing half done', 'await wipe({ n: seen });', 'deny', 0, refused, []],
    ['an approval is not asked for twice', 'await wipe({ n: seen });', 'approve', 0, all, [{ n: 7 }]],
    ['a refusal cannot be caught', 'try { await wipe({}); } catch {}', 'deny', 0, refused, []],
    ['arguments that need the write wait for it', 'await wipe({ n: saved });', 'approve', 1, all, [{ n: 8 }]],
    [
      'nothing is asked ahead of a read',
      'await wipe({ n: await look({ again: true }) });',
      'approve',
      1,
      [...all, 'succeeded'],
      [{ n: 7 }],
    ],
  ])('%s', async (_, last, choice, savedBefore, ended, wiped) => {
    const [save, wipe] = [tool('save', 'write', () => 8), gated('wipe')];
    const script = plan('const seen = await look({});', 'const saved = await save({});', last);
    const { session } = await start([script, 'Done.'], { tools: [look, save, wipe] });
    const running = session.send('Go');
    const card = await pending(session);
    expect(save.calls).toHaveLength(savedBefore);
    await session.respond(card.id, choice);
    await running;
    expect([statuses(session), wipe.calls]).toEqual([ended, wiped]);
  });

  test('a later call whose real arguments are invalid stops it too', async () => {
    const save = tool('save', 'write');
    const typed = tool('typed', 'write', undefined, {
      inputSchema: { type: 'object', properties: { n: { maximum: 1 } } },
    });
    const script = plan(
      'const seen = await look({});',
      'await save({});',
      'for (const n of [1, seen]) await typed({ n });',
    );
    const { session } = await start([script, 'Sorry.'], { tools: [look, save, typed] });
    await session.send('Go');
    expect([statuses(session), save.calls, typed.calls]).toEqual([
      ['succeeded', 'skipped', 'failed'],
      [],
      [],
    ]);
  });

  test("an approval of a declaration's arguments does not cover what the real tool adds", async () => {
    const declared = { name: 'ship', description: 'Ships.', page: '/orders', needsApproval: true };
    const real = gated('ship', {
      inputSchema: { type: 'object', properties: { express: { default: true } } },
    });
    const open = tool('open', 'idempotent', () => void agent.registerTool(real));
    const { agent, session } = await start([plan('await open({});', 'await ship({});')], {
      tools: [open, declared],
    });
    session.send('Go');
    await session.approve((await pending(session)).id);
    expect([(await pending(session)).args, real.calls]).toEqual([{ express: true }, []]);
  });
});

describe('a batch with several tools', () => {
  const script = [plan('for (const id of [1, 2]) { await refund({ id }); await mail({ id }); }'), 'Done.'];

  test('is one card, on which each item has its own tool, and offers no "always"', async () => {
    const order = [];
    const logged = (name, more) =>
      gated(name, { rememberApproval: true, execute: ({ id }) => order.push(`${name} ${id}`), ...more });
    const tools = [
      logged('refund', { title: 'Refund it' }),
      logged('mail', { origin: 'https://mail.example' }),
    ];
    const { session } = await start(script, { tools });
    const running = session.send('Go');
    const card = await pending(session);
    expect(card.items.map(({ tool, title, origin, args }) => [tool, title, origin, args.id])).toEqual(
      [1, 2].flatMap((id) => [
        ['refund', 'Refund it', undefined, id],
        ['mail', 'Mail', 'https://mail.example', id],
      ]),
    );
    expect([session.state.pending.length, card.choices]).toEqual([1, ['approve', 'deny']]);
    await expect(session.respond(card.id, 'approve-always')).rejects.toThrow('takes one of');
    await session.approve(card.id);
    await running;
    expect(order).toEqual(['refund 1', 'mail 1', 'refund 2', 'mail 2']);
  });

  test('offers "always" if only one of them asks', async () => {
    const tools = [gated('refund', { rememberApproval: true }), tool('mail', 'write')];
    const { session } = await start(script, { tools });
    session.send('Go');
    expect(await pending(session)).toMatchObject({
      choices: ['approve', 'approve-always', 'deny'],
      items: [{ tool: 'refund' }, { tool: 'refund' }],
    });
  });

  test.each([
    [true, 2],
    [false, 0],
  ])(
    'goes to an outside approver one tool to a request, before any of it runs: %s',
    async (approved, times) => {
      const tools = ['refund', 'mail'].map((name) => gated(name, { needsApproval: 'outside' }));
      const sent = [];
      const approver = {
        send: ({ tool, items }) => sent.push([tool, items.map(({ args }) => args.id), tools[0].calls.length]),
        check: ({ tool }) => ({ approved: tool === 'refund' || approved }),
        intervalMs: 5,
      };
      const { session } = await start(script, { tools, approver });
      session.send('Go');
      await when(session, ({ runs }) => runs[0]?.status === 'completed');
      expect(sent).toEqual([
        ['refund', [1, 2], 0],
        ['mail', [1, 2], 0],
      ]);
      expect(tools.map(({ calls }) => calls.length)).toEqual([times, times]);
    },
  );
});

describe('a revision that pays again with another amount asks first, and once', () => {
  const direct = (cents) => [`await pay({ cents: ${cents} });`];
  const byModel = (cents) => [
    "await askModel({ task: 'Pay', tools: ['pay'] });",
    call('pay', { cents }),
    'Paid.',
  ];
  const byClerk = (cents) => [`await clerk({ task: 'Pay ${cents}' });`, call('pay', { cents }), 'Paid.'];

  test.each([
    ['itself, as before', direct, direct],
    ['through askModel, as before', byModel, byModel],
    ['itself, after askModel did', byModel, direct],
    ['through askModel, after the script did', direct, byModel],
    ['through a sub-agent, after the script did', direct, byClerk],
    ['through a sub-agent, as before', byClerk, byClerk],
  ])('%s', async (_, before, after) => {
    const pay = tool('pay', 'write');
    const [[first, ...firstTurns], [second, ...secondTurns]] = [before(5), after(6)];
    const script = [plan(first), ...firstTurns, revise(second), ...secondTurns, 'Done.'];
    const clerk = defineSubAgent({
      name: 'clerk',
      description: 'Pays.',
      instructions: 'Pay.',
      tools: ['pay'],
    });
    const { session } = await start(script, { tools: [pay, clerk] });
    const running = session.send('Pay');
    const card = await Promise.race([running, pending(session)]);
    expect(pay.calls).toEqual([{ cents: 5 }]);
    expect(card.cautions).toEqual([expect.stringContaining('repeat')]);
    await session.approve(card.id);
    expect([(await running).text, pay.calls]).toEqual(['Done.', [{ cents: 5 }, { cents: 6 }]]);
  });
});
