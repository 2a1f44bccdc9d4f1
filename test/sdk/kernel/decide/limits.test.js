import { ToolError } from 'agent-chat';
import { afterEach, expect, test, vi } from 'vitest';
import {
  call,
  callsOf,
  lastResult,
  never,
  pause,
  pending,
  plan,
  results,
  revise,
  start,
  tool,
} from '../../support.js';

afterEach(() => vi.useRealTimers());

const tools = () => [tool('read', 'read'), tool('bad', 'read', () => Promise.reject(new ToolError('No.')))];
const fresh = ({ messages }) => ({ n: messages.length });

test.each([
  ['limit_model_calls', (request) => call('read', fresh(request)), { modelCalls: 20, toolCalls: 20 }],
  ['limit_identical_calls', () => call('read'), { modelCalls: 4, toolCalls: 3 }],
  [
    'limit_tokens',
    (request) => ({ ...call('read', fresh(request)), tokens: 70_000 }),
    { modelCalls: 3, tokens: 210_000 },
  ],

  [
    'limit_rounds',
    (request) => revise(`await bad(${JSON.stringify(fresh(request))});`),
    { modelCalls: 4, toolCalls: 3 },
  ],
  [
    'limit_tool_calls',
    ({ messages }) => ({
      calls: Array.from({ length: 60 }, (_, n) => ({ name: 'read', args: { n: n + messages.length * 100 } })),
      tokens: 1,
    }),
    { modelCalls: 17, toolCalls: 1000 },
  ],
])(
  'by default, a model that never converges ends with %s',
  { timeout: 60_000 },
  async (reason, script, usage) => {
    const { session, model } = await start(script, { tools: tools() });
    const run = await session.send('Go');
    expect(run).toMatchObject({
      status: 'limited',
      reason,
      usage,
      text: expect.stringContaining('could not finish'),
    });
    expect(model.requests).toHaveLength(usage.modelCalls);
  },
);

test('the last reply is told to answer, and the summary says what was and was not done', async () => {
  const lines = ['// Look', 'await read({});', '// Leap', 'await bad({});'];
  const { session } = await start([{ expect: 'This is your last reply', ...plan(...lines) }], {
    tools: tools(),
    limits: { modelCalls: 1 },
  });
  expect((await session.send('Go')).text).toMatch(
    /limit of 1 model calls.*Done so far.*- Look: ok.*Not done.*- Leap: No\./s,
  );
});

test('a batch that cannot fit does not start, and repeated items are not a loop', async () => {
  const each = tool('each', 'write');
  const list = tool('list', 'read', () => [1, 1, 1, 1, 1]);
  const script = [plan('for (const n of await list({})) await each({ n });'), 'Done.'];
  const tight = await start(script, { tools: [list, each], limits: { toolCalls: 5 } });
  expect([(await tight.session.send('Go')).reason, each.calls.length]).toEqual(['limit_tool_calls', 0]);
  const enough = await start(script, { tools: [list, each], limits: { toolCalls: 6 } });
  expect([(await enough.session.send('Go')).status, each.calls.length]).toEqual(['completed', 5]);
});

test('a plan with too many steps, or child runs nested too deep, goes back to the model', async () => {
  const steps = Array.from({ length: 21 }, (_, n) => `await read({ n: ${n} });`);
  const long = await start([plan(...steps), 'Sorry.'], { tools: tools() });
  await long.session.send('Go');
  expect(lastResult(long.model).error).toContain('20 places');

  const deeper = plan("return askModel({ task: 'Go deeper', tools: ['read'] });");
  const script = [deeper, deeper, deeper, 'Two.', 'One.', 'Done.'];
  const deep = await start(script, { tools: tools() });
  await deep.session.send('Go');
  deep.model.assertDone();
  expect(results(deep.model.requests[3]).at(-1)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('askModel'),
  });
});

test("child runs that race spend from their parent's model calls", async () => {
  const children = plan(
    "await Promise.all(['a', 'b', 'c'].map((data) => askModel({ task: 'Think', data, tools: ['read'] })));",
  );
  const script = ({ messages }) =>
    messages[1].content.startsWith('Go\n') ? children : call('read', fresh({ messages }));
  const { session, model } = await start(script, { tools: tools(), limits: { modelCalls: 5 } });
  expect([(await session.send('Go')).reason, model.requests.length]).toEqual(['limit_model_calls', 5]);
});

test('six calls run at once', async () => {
  vi.useFakeTimers();
  const slow = tool('slow', 'read', never);
  const { session } = await start([plan('for (const n of [1, 2, 3, 4, 5, 6, 7]) await slow({ n });')], {
    tools: [slow],
  });
  session.send('Go');
  await vi.waitFor(() => expect(slow.calls).toHaveLength(6));
  await vi.advanceTimersByTimeAsync(28_000);
  expect(slow.calls).toHaveLength(6);
  await vi.advanceTimersByTimeAsync(2000);
  expect(slow.calls).toHaveLength(7);
});

test('working time ends a run at five minutes; waiting for a person does not count', async () => {
  vi.useFakeTimers();
  const slow = tool('slow', 'write', never, { needsApproval: true, timeoutMs: Infinity });
  const { session } = await start([call('slow')], { tools: [slow] });
  const running = session.send('Go');
  const { id } = await pending(session);
  await vi.advanceTimersByTimeAsync(3_600_000);
  await session.approve(id);
  await vi.advanceTimersByTimeAsync(299_000);
  expect(session.state.runs[0].status).toBe('running');
  await vi.advanceTimersByTimeAsync(1000);
  expect(await running).toMatchObject({
    status: 'limited',
    reason: 'limit_run_timeout',
    usage: { durationMs: 300_000 },
  });
  expect(callsOf(session)[0].status).toBe('unknown');
});

test('a reload resets no limit, and time with the page closed does not count', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const script = [call('read', { n: 1 }), never, call('read', { n: 2 })];
  const first = await start(script, { tools: tools(), limits: { modelCalls: 3 } });
  first.session.send('Go');
  while (first.model.requests.length < 2) await new Promise((resolve) => setTimeout(resolve));
  first.agent.close();
  vi.advanceTimersByTime(400_000);
  const run = await (await first.reopen()).session.resume();
  expect(run).toMatchObject({
    reason: 'limit_model_calls',
    usage: { modelCalls: 3, toolCalls: 2, durationMs: 0 },
  });
});

test('child runs ask the model no more than `concurrency` at a time', async () => {
  let [asking, most] = [0, 0];
  const lines = [
    'const items = await list({});',
    "return items.map((data) => askModel({ task: 'Describe it', data }));",
  ];
  let turn = 0;
  const script = async () => {
    if (!turn++) return plan(...lines);
    most = Math.max(most, ++asking);
    await pause(5);
    asking--;
    return 'Done';
  };
  const tools = [tool('list', 'read', () => [1, 2, 3, 4, 5, 6])];
  const { session } = await start(script, { tools, limits: { concurrency: 2 } });
  expect((await session.send('Go')).usage.modelCalls).toBe(8);
  expect(most).toBe(2);
});
