import { expect, test } from 'vitest';
import { lastResult } from '../../support.js';
import { errorCodes, number, object, open, planned, play, use } from './harness.js';

const tools = {
  log: {},
  set: { inputSchema: object({ size: number }, ['size']) },
  send: { needsSource: ['to'] },
};

test('every fault of a script’s calls is reported at once, by step and line', async () => {
  const { events, model } = await play(tools, [
    planned(use('set', { size: [] }), use('set'), use('send', { to: 'cy' })),
  ]);
  expect(events[0].findings.map(({ step, code }) => [step, code])).toEqual([
    ['s1', 'invalid_argument'],
    ['s2', 'missing_argument'],
    ['s3', 'unsourced_value'],
  ]);
  expect(lastResult(model).error).toMatch(/Line 1: .*Line 2: .*Line 3: /);
});

test('a repair is checked afresh', async () => {
  const { events, ran } = await play(tools, [
    planned(use('log'), use('set')),
    planned(use('logs'), use('set', { size: 1 })),
  ]);
  expect(events.map(errorCodes)).toEqual([['missing_argument'], ['unknown_tool']]);
  expect(ran).toEqual([]);
});

test('plan-check reports each check and the session’s totals, across a reload', async () => {
  const unreadable = { calls: [{ name: 'create_plan', args: '{"script": "' }] };
  const { session, events, reopen } = await open(tools, [
    ...[planned(use('log')), 'Passed.'],
    ...[
      planned(use('nope'), use('nope')),
      planned(use('set')),
      planned(use('set', { size: '1' })),
      'Repaired.',
    ],
    ...[unreadable, planned(use('nope')), 'Gave up.'],
  ]);
  await session.send('One');
  expect(events).toEqual([
    {
      sessionId: session.id,
      runId: session.state.runs[0].id,
      outcome: 'passed',
      repairs: 0,
      findings: [],
      steps: 1,
      durationMs: expect.any(Number),
      totals: { checks: 1, passRate: 1, failureCodes: {} },
    },
  ]);
  await session.send('Two');
  const reloaded = await reopen();
  reloaded.agent.on('plan-check', (event) => events.push(event));
  await reloaded.session.send('Three');

  expect(events.map(({ outcome, repairs, steps }) => [outcome, repairs, steps])).toEqual([
    ['passed', 0, 1],
    ['rejected', 0, 0],
    ['rejected', 1, 1],
    ['mended', 2, 1],
    ['rejected', 1, 0],
  ]);
  expect(events.at(-1).totals).toEqual({
    checks: 6,
    passRate: 1 / 3,
    repairRate: 1 / 2,
    failureCodes: { unknown_tool: 2, missing_argument: 1, malformed_plan: 1 },
  });
});
