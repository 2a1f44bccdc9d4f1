import { defineWorkflow } from 'agent-chat';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { callsOf, never, planOf, statuses } from '../../support.js';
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

const [log, act] = [use('log'), use('act')];
const fail = () => {
  throw new Error('Down.');
};
const quick = { limits: { toolTimeoutMs: 200 } };
const acts = (...ids) => ids.map((id) => use('act', { id }));

test.each([
  ['says false', () => false, 'not working'],
  ['throws', fail, 'Down.'],
  ['hangs', never, 'in time'],
])('a tool whose health check %s is not used', async (_name, health, told) => {
  const tools = { log: {}, act: { health }, well: { health: async () => true } };
  const pair = { tools, code: 'tool_unhealthy', options: quick, goodOptions: {} };
  await expectPlanPair({ ...pair, told, bad: [log, act], good: [log, use('well')] });
  await expectDirectPair({ ...pair, bad: [act], good: [use('well')] });
});

test('a tool that is being rested stops a plan', async () => {
  const tools = { log: {}, act: { effect: 'read', gives: fail } };
  for (const [circuitFailures, codes] of [
    [1, ['circuit_open']],
    [2, []],
  ]) {
    const { events, names } = await play(tools, [direct(act), planned(log, act)], {
      recovery: { circuitFailures },
    });
    expect(events.map(errorCodes)).toEqual([codes]);
    expect(names().includes('log')).toBe(!codes.length);
  }
});

test('a tool of another page cannot be the first step', async () => {
  const tools = { log: {}, act: { page: '/admin', execute: undefined } };
  const { events, names } = await play(tools, [planned(act, log), planned(log, act)]);
  expect(events.map(errorCodes)).toEqual([['tool_unavailable'], []]);
  expect(names()).toEqual(['log']);
});

test('allowedRoles needs one of the visitor’s roles', async () => {
  const tools = { log: {}, act: { allowedRoles: ['staff', 'owner'] } };
  const pair = { tools, code: 'not_permitted', goodOptions: { userRoles: ['guest', 'owner'] } };
  await expectPlanPair({
    ...pair,
    told: 'not permitted',
    bad: [log, act],
    options: { userRoles: ['guest'] },
  });
  await expectPlanPair({
    ...pair,
    told: 'not permitted',
    bad: [log, 'if (calendar.today) await act({});'],
    options: {},
  });
  await expectDirectPair({ ...pair, bad: [act], options: {} });
});

describe('a rate limit', () => {
  const rateLimit = { calls: 2, perMs: 60_000 };
  const tools = { list: { effect: 'read', gives: () => [1, 2, 3] }, act: { rateLimit } };
  const each = (items) => `for (const id of ${items}) await act({ id });`;

  test('stops a plan that does not fit', () =>
    expectPlanPair({
      tools,
      code: 'rate_limited',
      told: 'leaves 2 now, and this needs 3',
      bad: acts(1, 2, 3),
      good: acts(1, 2),
    }));

  test('counts a batch’s calls together', () =>
    expectBatchPair({
      tools,
      code: 'rate_limited',
      told: 'leaves 2 now, and this needs 3',
      bad: [act, each('[1, 2]')],
      good: [act, each('[1]')],
    }));

  test('stops a list of writes that turns out too long before its first item', async () => {
    const { session, names } = await play(tools, [planned(each('await list({})'))]);
    expect([planOf(session).steps[1].error.code, names()]).toEqual(['rate_limited', ['list']]);
  });

  test('holds for reads that start together', async () => {
    const { session, ran } = await play({ act: { rateLimit, effect: 'read' } }, [
      direct(...acts(1, 2, 3, 4)),
    ]);
    expect(ran.map(({ args }) => args.id)).toEqual([1, 2]);
    expect(callsOf(session).map(({ error }) => error?.code)).toEqual([
      undefined,
      undefined,
      'rate_limited',
      'rate_limited',
    ]);
  });

  test('counts earlier requests until they leave the window', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const { session, ran } = await open(tools, [
      direct(...acts(1, 2)),
      'Done.',
      direct(...acts(3)),
      'No.',
      direct(...acts(4)),
    ]);
    await session.send('Two');
    await session.send('One more');
    vi.setSystemTime(Date.now() + rateLimit.perMs);
    await session.send('And now');
    expect(ran.map(({ args }) => args.id)).toEqual([1, 2, 4]);
  });
});

describe('the run’s limits', () => {
  const tools = { log: {}, act: {} };

  test('stop a plan that needs more tool calls than are left', async () => {
    const replies = [direct(log), planned(...acts(1, 2, 3)), planned(...acts(1, 2))];
    const { events, ran, run } = await play(tools, replies, { limits: { toolCalls: 3 } });
    expect(events.map(errorCodes)).toEqual([['over_limit'], []]);
    expect([ran.length, run.status]).toEqual([3, 'completed']);
  });

  test('stop a plan that needs more model calls than are left', async () => {
    const pair = {
      tools,
      code: 'over_limit',
      told: '3 model calls, and 2 are left',
      options: { limits: { modelCalls: 3 } },
    };
    const think = (...ns) => ns.map((n) => `await askModel({ task: "Think of ${n}" });`);
    await expectPlanPair({ ...pair, bad: [log, ...think(1, 2, 3)], good: [log, ...think(1, 2)] });
    const each = (items) => [`for (const n of ${items}) await askModel({ task: "Think of " + n });`];
    await expectBatchPair({ ...pair, bad: each('[1, 2, 3]'), good: each('[1, 2]') });
  });

  test('count the steps that a workflow is sure to take', async () => {
    const execute = vi.fn();
    const flow = (when) =>
      defineWorkflow({
        name: 'flow',
        description: 'Two steps.',
        steps: [
          { name: 'one', needsApproval: false, execute },
          { name: 'two', needsApproval: false, execute, when },
        ],
      });
    const attempt = (when) =>
      play({}, [planned(use('flow'))], { tools: [flow(when)], limits: { toolCalls: 1 } });
    expect((await attempt()).events.map(errorCodes)).toEqual([['over_limit']]);
    expect(execute).not.toHaveBeenCalled();
    expect((await attempt(() => false)).events.map(errorCodes)).toEqual([[]]);
  });
});

describe('the owner’s checks', () => {
  const tools = { log: {}, act: {}, find: { effect: 'read', gives: () => 'A-1' } };

  test.each([
    [
      'finds an error',
      async () => [{ code: 'closed', message: 'We are closed.' }],
      'closed',
      'We are closed.',
    ],
    ['names no code', () => [{ message: 'No.' }], 'owner_check', 'No.'],
    ['throws', fail, 'check_failed', 'Down.'],
    ['hangs', never, 'check_failed', 'in time'],
    ['gives false', () => false, 'check_failed', 'list of findings'],
  ])('block when one %s', async (_name, check, code, told) => {
    const pair = {
      tools,
      code,
      bad: [log],
      options: { ...quick, checks: [() => [], check] },
      goodOptions: { checks: [() => [], () => {}] },
    };
    await expectPlanPair({ ...pair, told });
    await expectDirectPair(pair);
  });

  test('are told to stop when they hang', async () => {
    const check = vi.fn(never);
    await play(tools, [planned(log)], { ...quick, checks: [check] });
    expect(check.mock.calls[0][0].signal.aborted).toBe(true);
  });

  test('see the plan and then each resolved call, and can change neither', async () => {
    const seen = [];
    const check = ({ stage, steps }) => {
      seen.push([stage, ...steps.map(({ args }) => args.id)]);
      for (const { args } of steps) args.id = 'changed';
    };
    const { ran } = await play(tools, [planned('const id = await find({ id: 1 });', 'await act({ id });')], {
      checks: [check],
    });
    expect(seen[0]).toEqual(['plan', 1, undefined]);
    expect(seen.at(-1)).toEqual(['call', 'A-1']);
    expect(ran.at(-1).args).toEqual({ id: 'A-1' });
  });

  test('can warn, of a step or of the plan', async () => {
    const warnings = [
      { severity: 'warning', message: 'Slow.', step: 's2' },
      { severity: 'warning', message: 'Busy.' },
    ];
    const check = ({ stage }) => (stage === 'plan' ? warnings : []);
    const { session } = await play(tools, [planned(log, act)], { checks: [check] });
    expect(planOf(session).steps.map(({ cautions }) => cautions)).toEqual([['Busy.'], ['Slow.']]);
    expect(statuses(session)).toEqual(['succeeded', 'succeeded']);
  });
});

test('a schema whose refinement hangs refuses the plan', async () => {
  const inputSchema = z.object({}).refine(never);
  const { events, ran } = await play({ log: {}, act: { inputSchema } }, [planned(log, act)], quick);
  expect([events.map(errorCodes), ran]).toEqual([[['check_failed']], []]);
});
