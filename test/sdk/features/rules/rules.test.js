import { createAgent, defineWorkflow } from 'agent-chat';
import { describe, expect, test, vi } from 'vitest';
import { callsOf, pending, planOf } from '../../support.js';
import {
  direct,
  errorCodes,
  expectBatchPair,
  expectDirectPair,
  expectPlanPair,
  open,
  planned,
  play,
  use,
} from './harness.js';

const tools = {
  log: {},
  quote: { effect: 'read', gives: () => ({ amount: 5000, ids: ['a', 'b', 'c'] }) },
  pay: { tags: ['payment'] },
  share: { tags: ['sharing'] },
  wire: { tags: ['money'] },
  upload: { tags: ['outbound'], effect: 'read' },
  save: { needsApproval: undefined },
  rename: { needsApproval: undefined, effect: 'idempotent' },
  erase: { tags: ['irreversible'] },
  purge: { tags: ['bulk-delete'] },
};
const log = use('log');
const pay = (args) => use('pay', args);
const deny = (rule) => ({ action: 'deny', message: 'Not allowed.', ...rule });
const cautions = (session) => planOf(session).steps.map((step) => step.cautions);

describe.each([
  ['tool', deny({ tool: ['pay', 'erase'] }), pay(), use('share')],
  ['tag', deny({ tag: 'sharing' }), use('share'), pay()],
  ['above', deny({ args: { amount: { above: 100 } } }), pay({ amount: 101 }), pay({ amount: 100 })],
  [
    'above, as text',
    deny({ args: { amount: { above: 100 } } }),
    pay({ amount: '100.01' }),
    pay({ amount: '99' }),
  ],
  ['below', deny({ args: { amount: { below: 0 } } }), pay({ amount: -1 }), pay({ amount: 0 })],
  ['equals', deny({ args: { 'to.bank': { equals: null } } }), pay({ to: { bank: null } }), pay({ to: {} })],
  ['oneOf', deny({ args: { to: { oneOf: ['x'] } } }), pay({ to: ['a', 'x'] }), pay({ to: ['a'] })],
  [
    'noneOf',
    deny({ args: { to: { noneOf: ['a', 'b'] } } }),
    pay({ to: ['a', 'x'] }),
    pay({ to: ['a', 'b'] }),
  ],
  ['length', deny({ args: { 'ids.length': { above: 2 } } }), pay({ ids: [1, 2, 3] }), pay({ ids: [1, 2] })],
  [
    'every field',
    deny({ tool: 'pay', args: { a: { equals: 1 }, b: { equals: 2 } } }),
    pay({ a: 1, b: 2 }),
    pay({ a: 1, b: 1 }),
  ],
  ['function', ({ args }) => args.amount > 100 && deny(), pay({ amount: 101 }), pay({ amount: 100 })],
])('a rule denies by %s', (_name, rule, bad, good) => {
  const pair = { tools, code: 'rule_denied', told: 'Not allowed.', options: { rules: [rule] } };
  test('in a plan', () => expectPlanPair({ ...pair, bad: [log, bad], good: [log, good] }));
  test('in a branch that is taken', async () => {
    const script = ({ tool, args }) => [log, `if (calendar.today) await ${tool}(${JSON.stringify(args)});`];
    const expectPair = rule.tool?.length === 2 || rule.tag ? expectPlanPair : expectBatchPair;
    await expectPair({ ...pair, bad: script(bad), good: script(good) });
  });
  test('in a direct call', () => expectDirectPair({ ...pair, bad: [bad], good: [good] }));
});

test.each([
  [{ role: 'guest' }, ['guest'], ['staff']],
  [{ unlessRole: ['staff', 'owner'] }, undefined, ['guest', 'owner']],
])('a rule denies by %j', async (rule, refused, admitted) => {
  const rules = [deny(rule)];
  const pair = {
    tools,
    code: 'rule_denied',
    bad: [log],
    options: { rules, userRoles: refused },
    goodOptions: { rules, userRoles: admitted },
  };
  await expectPlanPair({ ...pair, told: 'forbids log' });
  await expectDirectPair(pair);
});

describe('a rule on the number of calls', () => {
  const options = { rules: [deny({ tool: 'pay', calls: { above: 2 } })] };
  const each = (items) => `for (const id of ${items}) await pay({ id });`;
  const pays = (...ids) => ids.map((id) => pay({ id }));

  test('counts steps', () =>
    expectPlanPair({
      tools,
      options,
      code: 'rule_denied',
      told: 'Not allowed.',
      bad: pays(1, 2, 3),
      good: pays(1, 2),
    }));

  test('counts steps and items together', () =>
    expectBatchPair({
      tools,
      options,
      code: 'rule_denied',
      told: 'Not allowed.',
      bad: [pay(), each('[1, 2]')],
      good: [pay(), each('[1]')],
    }));

  test('counts the calls of a reply', () =>
    expectDirectPair({ tools, options, code: 'rule_denied', bad: pays(1, 2, 3), good: pays(1, 2) }));

  test('counts calls that were made one reply at a time', async () => {
    const { ran } = await play(
      tools,
      pays(1, 2, 3).map((step) => direct(step)),
      options,
    );
    expect(ran.map(({ args }) => args.id)).toEqual([1, 2]);
  });

  test('stops a list that turns out too long before its first item', async () => {
    const { names, session } = await play(tools, [planned(each('(await quote({})).ids'))], options);
    expect(planOf(session).steps[1].error.code).toBe('rule_denied');
    expect(names()).toEqual(['quote']);
  });
});

test.each([
  [deny({ tool: 'pay', args: { amount: { above: 100 } } }), 'rule_denied'],
  [deny({ tool: 'pay', args: { amount: { noneOf: [5000] } } }), undefined],
  [({ tool, args }) => (tool === 'pay' && args.amount !== 5000 ? 'deny' : undefined), undefined],
])('a condition on a result is left until it is known: %#', async (rule, code) => {
  const { events, session, names } = await play(
    tools,
    [planned('const { amount } = await quote({});', 'await pay({ amount });')],
    { rules: [rule] },
  );
  expect(events.map(errorCodes)).toEqual([[]]);
  expect(planOf(session).steps[1].error?.code).toBe(code);
  expect(names().includes('pay')).toBe(!code);
});

test.each([
  ['throws', () => JSON.parse('{')],
  ['gives an unknown action', () => 'block'],
  ['gives a promise', async () => 'deny'],
])('a rule that %s refuses the call', async (_name, rule) => {
  const pair = {
    tools,
    code: 'rule_failed',
    bad: [log],
    options: { rules: [rule] },
    goodOptions: { rules: [() => undefined] },
  };
  await expectPlanPair({ ...pair, told: 'could not be applied' });
  await expectDirectPair(pair);
});

describe('by default', () => {
  test.each(['erase', 'purge', 'wire', 'upload', 'save', 'rename'])(
    '%s asks, in a plan and in a direct call',
    async (name) => {
      for (const form of [planned, direct]) {
        const { session, names } = await open(tools, [form(use(name))]);
        const run = session.send('Go');
        const { id } = await pending(session);
        expect(names()).toEqual([]);
        await session.approve(id);
        await run;
        expect(names()).toEqual([name]);
      }
    },
  );
});

describe('allow', () => {
  const allow = { action: 'allow' };

  test('lifts the defaults', async () => {
    const { session, names } = await play(tools, [planned(use('erase'), use('save'))], { rules: [allow] });
    expect([names(), cautions(session)]).toEqual([
      ['erase', 'save'],
      [[], []],
    ]);
  });

  test('lifts none of the owner’s rules, in either order', async () => {
    for (const rules of [
      [allow, deny(), { action: 'ask' }],
      [{ action: 'ask' }, deny(), allow],
    ]) {
      const { session, ran } = await play(tools, [direct(log)], { rules });
      expect([callsOf(session)[0].error.code, ran]).toEqual(['rule_denied', []]);
    }
    const { session, ran } = await open(tools, [direct(log)], { rules: [allow, { action: 'ask' }] });
    const run = session.send('Go');
    await session.deny((await pending(session)).id);
    await run;
    expect(ran).toEqual([]);
  });

  test('needs every item of a list to qualify', async () => {
    const rules = [{ ...allow, args: { to: { oneOf: ['a', 'b'] } } }];
    const script = planned(use('wire', { to: ['a', 'b'] }), use('wire', { to: ['a', 'x'] }));
    const { session } = await open(tools, [script], { rules });
    session.send('Go');
    expect(await pending(session)).toMatchObject({
      items: [{ args: { to: ['a', 'x'] } }],
      cautions: ['This moves money.'],
    });
  });
});

test('a script cannot catch a rule’s denial, and the rule’s words are a field of the fault', async () => {
  const script = planned(
    'const { amount } = await quote({});',
    'try { await pay({ amount }); } catch { await log({}); }',
  );
  const { session, names } = await play(tools, [script], {
    rules: [deny({ args: { amount: { above: 100 } } })],
  });
  expect(names()).toEqual(['quote']);
  expect(planOf(session).scripts[0].error).toMatchObject({
    code: 'rule_denied',
    fields: { reason: 'Not allowed.' },
  });
});

test('rules that are replaced in mid-plan hold from the next call', async () => {
  const tighten = {
    gives: () => opened.agent.configure({ rules: JSON.parse('[{"tag":"payment","action":"deny"}]') }),
  };
  const opened = await open({ ...tools, tighten }, [planned(use('tighten'), pay())]);
  await opened.session.send('Go');
  expect(opened.names()).toEqual(['tighten']);
  expect(planOf(opened.session).steps[1].error.code).toBe('rule_denied');
});

test.each([
  [{}, 'rules must be a list'],
  [[null], 'rules[0] must be an object'],
  [[deny(), deny({ tools: 'pay' })], 'rules[1].tools is not one of'],
  [[{ action: 'block' }], 'rules[0].action must be one of'],
  [[{ tool: 'pay' }], 'rules[0].action must be one of'],
  [[deny({ tag: [] })], 'rules[0].tag must be'],
  [[deny({ by: 'manager' })], 'rules[0].by must be one of'],
  [[deny({ args: { amount: { over: 1 } } })], 'rules[0].args.amount.over is not one of'],
  [[deny({ args: { amount: 100 } })], 'rules[0].args.amount must be an object'],
  [[deny({ calls: {} })], 'rules[0].calls must be an object'],
  [[deny({ calls: { above: '5' } })], 'rules[0].calls.above must be a number'],
])('the rules %j are refused', (rules, problem) => {
  expect(() => createAgent({ endpoint: '/api', rules })).toThrow(problem);
});

test.each([
  [{ tags: 'money' }, 'tags must be a list'],
  [{ needsSource: true }, 'needsSource must be a list'],
  [{ uses: ['id'] }, 'uses must be an object'],
  [{ rateLimit: { calls: 5 } }, 'rateLimit must be'],
  [{ health: true }, 'health must be a function'],
  [{ followedBy: ['pay'] }, 'followedBy must name other tools'],
])('a tool that declares %j is refused', (declared, problem) => {
  const tool = { name: 'pay', description: 'Pays.', execute() {}, ...declared };
  expect(() => createAgent({ endpoint: '/api', tools: [tool] })).toThrow(problem);
});

test.each([
  [{ tool: 'desk' }, 0],
  [{ tool: 'desk.pay' }, 0],
  [{ tag: 'payment', args: { amount: { above: 100 } } }, 0],
  [{ tag: 'payment', args: { amount: { above: 500 } } }, 1],
])('under a denial of %j, a workflow pays %i times', async (rule, times) => {
  const execute = vi.fn();
  const steps = [
    { name: 'pay', tags: ['payment'], needsApproval: false, args: () => ({ amount: 500 }), execute },
  ];
  const desk = defineWorkflow({ name: 'desk', description: 'Pays.', steps });
  const { session } = await play({}, [direct(use('desk'))], { tools: [desk], rules: [deny(rule)] });
  expect(callsOf(session)[0].error?.code).toBe(times ? undefined : 'rule_denied');
  expect(execute).toHaveBeenCalledTimes(times);
});
