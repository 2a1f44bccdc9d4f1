import { defineSubAgent } from 'agent-chat';
import { toOtlp, traceSession } from 'agent-chat/inspector';
import { scriptedModel } from 'agent-chat/testing';
import { expect, test, vi } from 'vitest';
import { call, deferred, never, start, tool } from '../../sdk/support.js';
import { lastRun, outline, prices, spent } from './support.js';

const helper = (name, look, more) =>
  defineSubAgent({
    name,
    description: `The ${name} agent.`,
    instructions: 'Look it up.',
    tools: [look],
    model: scriptedModel([call('look'), `From ${name}.`]),
    ...more,
  });

test('parallel sub-agents each hold their own work, and spend from the run', async () => {
  const calls = ['crm', 'stock'].map((name) => ({ name, args: { task: `Ask ${name}` } }));
  const tools = calls.map(({ name }) => helper(name, tool('look', 'read')));
  const { session } = await start([{ calls }, 'Done.'], { tools, prices });
  const result = await session.send('Go');
  const trace = traceSession(await session.export());
  const [run] = trace.runs;
  const inside = ['  model default succeeded', '  tool look succeeded', '  model default succeeded'];
  expect(outline(run).slice(1, -1)).toEqual([
    'agent crm succeeded',
    ...inside,
    'agent stock succeeded',
    ...inside,
  ]);
  expect(run.children[1]).toMatchObject({ input: 'Ask crm', output: 'From crm.', usage: { modelCalls: 2 } });
  expect(spent(run)).toEqual(spent(result));
  const { spans } = toOtlp(trace).resourceSpans[0].scopeSpans[0];
  const crm = spans.find(({ name }) => name === 'invoke_agent crm');
  expect(spans.find(({ parentSpanId }) => parentSpanId === crm.spanId).attributes).toContainEqual({
    key: 'gen_ai.agent.name',
    value: { stringValue: 'crm' },
  });
});

test.each([
  ['awaited', call('await_sub_agent', { id: 'crm-1' })],
  ['reported after an early answer', 'Too early.'],
])('a sub-agent in the background runs beside its caller, and is %s', async (_, turn) => {
  const found = deferred();
  const tools = [
    helper(
      'crm',
      tool('look', 'read', () => found.promise),
      { background: true },
    ),
  ];
  const { session } = await start([call('crm', { task: 'Ask' }), turn, 'Done.'], { tools });
  const running = session.send('Go');
  await vi.waitFor(async () => {
    const [, crm, next] = (await lastRun(session)).children;
    expect([crm.status, crm.background, next.status]).toEqual(['running', true, 'succeeded']);
    expect(next.input.results).toMatchObject([{ status: 'started in the background' }]);
  });
  found.resolve('ok');
  const result = await running;
  const run = await lastRun(session);
  expect(run.children.at(-1).input.results).toMatchObject([{ status: 'succeeded', result: 'From crm.' }]);
  expect(spent(run)).toEqual(spent(result));
});

test('a cancelled sub-agent is stopped, with all that it had under way', async () => {
  const look = tool('look', 'read', never);
  const cancel = () =>
    vi.waitUntil(() => look.calls.length).then(() => call('cancel_sub_agent', { id: 'crm-1' }));
  const tools = [helper('crm', look, { background: true })];
  const { session } = await start([call('crm', { task: 'Ask' }), cancel, 'Done.'], { tools });
  await session.send('Go');
  expect(outline(await lastRun(session)).slice(1, -1)).toEqual([
    'agent crm stopped',
    '  model default succeeded',
    '  tool look stopped',
    'model default succeeded',
    'tool cancel_sub_agent succeeded',
  ]);
});
