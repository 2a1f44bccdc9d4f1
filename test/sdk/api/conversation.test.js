import { ToolError } from 'agent-chat';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { call, callsOf, deferred, lastResult, plan, results, start, tool, when } from '../support.js';

afterEach(() => vi.useRealTimers());

describe('answers', () => {
  test('a direct answer streams, and costs one model call', async () => {
    const text = 'Hello there. This answer is longer than one chunk.';
    const { session, model } = await start([{ text, reasoning: 'A greeting.', tokens: 42 }]);
    const seen = [];
    session.subscribe((state) => state.streaming?.text && seen.push(state.streaming.text));

    const run = await session.send('Hi');

    expect(run).toEqual({
      id: expect.any(String),
      status: 'completed',
      text,
      usage: { modelCalls: 1, toolCalls: 0, tokens: 42, durationMs: expect.any(Number) },
    });
    expect(seen[0]).toBe(text.slice(0, 16));
    expect(session.state.streaming).toBeUndefined();
    expect(session.state.runs[0].parts).toEqual([{ kind: 'reasoning', text: 'A greeting.' }]);
    expect(Object.keys(model.requests[0])).toEqual(['model', 'messages']);
  });

  test('a follow-up sees earlier questions, results and answers', async () => {
    const tools = [tool('stock', 'read', () => ({ lamps: 7 }))];
    const { session, model } = await start([call('stock'), 'Seven.', 'Yes.'], { tools });
    await session.send('How many lamps?');
    const first = session.state.runs[0];
    await session.send('More than five?');

    const request = model.requests[2];
    expect(request.messages.map(({ role }) => role).join()).toBe('system,user,assistant,tool,assistant,user');
    expect(results(request)).toEqual([{ lamps: 7 }]);
    expect(request.messages[3].tool_call_id).toBe(request.messages[2].tool_calls[0].id);
    expect(session.state.runs[0]).toBe(first);
  });

  test('a message sent during a run waits its turn', async () => {
    const gate = deferred();
    const tools = [tool('slow', 'read', () => gate.promise)];
    const { session } = await start([call('slow'), 'One.', { expect: 'Second', text: 'Two.' }], { tools });
    const runs = Promise.all([session.send('First'), session.send('Second')]);
    await when(session, ({ runs }) => runs[0]?.parts.length);
    expect(session.state.runs.map(({ status }) => status)).toEqual(['running', 'queued']);
    gate.resolve();
    expect((await runs).map(({ text }) => text)).toEqual(['One.', 'Two.']);
  });

  test('old exchanges leave the prompt whole, and a large result is shortened but stays JSON', async () => {
    const rows = Array.from({ length: 5000 }, (_, id) => ({ id }));
    const tools = [tool('rows', 'read', () => ({ rows, total: 5000 }))];
    const script = ({ messages }) => (messages.at(-1).role === 'user' ? call('rows') : 'Done.');
    const { session, model } = await start(script, { tools, historyTokens: 1000 });
    for (let turn = 0; turn < 8; turn++) await session.send(`Question ${turn} ${'x'.repeat(600)}`);

    const { messages } = model.requests.at(-1);
    const questions = messages
      .filter(({ role }) => role === 'user')
      .map(({ content }) => /^Question (\d)/m.exec(content)[1]);
    expect(questions.at(-1)).toBe('7');
    expect(questions).not.toContain('0');
    const asked = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
    expect(messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])).toEqual(asked);
    expect(lastResult(model).total).toBe(5000);
    expect(lastResult(model).rows.at(-1)).toMatch(/more items not shown/);
  });

  test('an empty message is a mistake, and an overlong one is refused without being stored', async () => {
    const { session } = await start([]);
    await expect(session.send('  ')).rejects.toMatchObject({ code: 'empty_message' });
    expect(await session.send('x'.repeat(100_001))).toMatchObject({
      status: 'failed',
      reason: 'message_too_long',
    });
    expect(session.state.runs).toEqual([]);
  });
});

describe('the prompt', () => {
  test.each([
    [
      '2024-02-29T23:30:00Z',
      'Asia/Shanghai',
      'Today: Friday 2024-03-01, 07:30 GMT+08:00 (Asia/Shanghai).\nThis month: 2024-03-01 to 2024-03-31. Last month: 2024-02-01 to 2024-02-29. This quarter: 2024-01-01 to 2024-03-31. This year: 2024-01-01 to 2024-12-31.',
    ],
    [
      '2027-01-01T03:00:00Z',
      'America/New_York',
      'Today: Thursday 2026-12-31, 22:00 GMT-05:00 (America/New_York).\nThis month: 2026-12-01 to 2026-12-31. Last month: 2026-11-01 to 2026-11-30. This quarter: 2026-10-01 to 2026-12-31. This year: 2026-01-01 to 2026-12-31.',
    ],
    ['2027-07-01T18:35:00Z', 'Asia/Kolkata', 'Today: Friday 2027-07-02, 00:05 GMT+05:30'],
    [
      '2027-01-01T03:00:00Z',
      'UTC',
      'Last month: 2026-12-01 to 2026-12-31. This quarter: 2027-01-01 to 2027-03-31.',
    ],
  ])('carries the time and the calendar at %s in %s', async (now, timeZone, expected) => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(now) });
    const { session, model } = await start(['Hi.'], { timeZone });
    await session.send('Hi');
    expect(model.requests[0].messages[1].content).toContain(expected);
  });

  test('starts the same each time, and ends with the live page context', async () => {
    const page = { filter: 'all' };
    const tools = [tool('filter', 'idempotent', (args) => Object.assign(page, args))];
    const options = { tools, instructions: 'You sell lamps.', context: () => page };
    const { session, model } = await start([call('filter', { filter: 'red' }), 'Done.'], options);
    await session.send('Red ones');

    const [first, second] = model.requests;
    expect(first.messages[0].content).toMatch(/If none fits, say so.*You sell lamps\.$/s);
    expect([second.messages[0], second.tools]).toEqual([first.messages[0], first.tools]);
    expect(first.messages.at(-1).content).toContain('{"filter":"all"}');
    expect(second.messages.at(-1).content).toContain('{"filter":"red"}');
  });

  test('ends with the next move, which is never a call on the last reply', async () => {
    const tools = [
      tool('look', 'read', undefined, { outputSchema: { type: 'string' } }),
      tool('pay', 'write', () => Promise.reject(new ToolError('No.'))),
    ];
    const { session, model } = await start([call('look'), call('pay'), 'Partly.'], { tools });
    await session.send('Go');
    const [first, second, third] = model.requests.map(({ messages }) => messages.at(-1).content);
    expect(first).toMatch(/start your reply with ```plan\n<\/status>$/);
    expect(second).toMatch(/answer every part of the request, briefly, in its language\.\n/);
    expect(third).toContain('Say what could not be done.');

    const last = await start(['Hi.'], { tools, limits: { modelCalls: 1 } });
    await last.session.send('Go');
    expect(last.model.requests[0].messages.at(-1).content).toMatch(/Today: .*\nThis is your last reply/);
  });

  test('a context function that throws fails the run by name, and Retry works once it is mended', async () => {
    const context = () => JSON.parse('{');
    const { agent, session } = await start(['Hi.'], { context });
    expect(await session.send('Hi')).toMatchObject({ status: 'failed', reason: 'context_failed' });
    agent.configure({ context: 'The home page' });
    expect(await session.resume()).toMatchObject({ status: 'completed', text: 'Hi.' });
  });

  test('each role has its own settings', async () => {
    const roles = { executor: { temperature: 0, maxOutputTokens: 50 } };
    const script = [plan("return askModel('Think');"), 'Thought.', 'Done.'];
    const { session, model } = await start(script, { roles, temperature: 0.7, tools: [tool('a', 'read')] });
    await session.send('Go');
    const sent = model.requests.map((request) => [request.temperature, request.max_tokens]);
    expect(sent).toEqual([
      [0.7, undefined],
      [0, 50],
      [0.7, undefined],
    ]);
  });

  test('planning "never" offers no plan tools, and "always" sends a direct call back', async () => {
    const read = tool('read', 'read');
    const never = await start(['Hi.'], { tools: [read], planning: 'never' });
    await never.session.send('Hi');
    expect(never.model.requests[0].tools.map((offered) => offered.function.name)).toEqual([
      'ask_user',
      'read',
    ]);

    const script = [
      call('read'),
      {
        expect: /Use create_plan.*Put those calls in a plan/s,
        ...plan('return read({});'),
      },
      'Done.',
    ];
    const always = await start(script, { tools: [read], planning: 'always' });
    expect((await always.session.send('Go')).status).toBe('completed');
    expect(read.calls).toHaveLength(1);
  });
});

describe('events', () => {
  test('owners hear before and after each tool, with arguments, duration and result size', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const greet = tool('greet', 'read', () => {
      vi.advanceTimersByTime(120);
      return '你好';
    });
    const refuse = tool('refuse', 'write', () => Promise.reject(new ToolError('No.')));
    const script = [plan("await greet({ to: 'all' });", 'await refuse({});'), 'Done.'];
    const { agent, session } = await start(script, { tools: [greet, refuse] });
    const heard = [];
    const progress = [];
    for (const type of ['run-start', 'tool-start', 'tool-end', 'run-end']) {
      agent.on(type, (event) => heard.push({ type, ...event }));
    }
    agent.on('plan-update', ({ plan }) => progress.push(plan.steps.map(({ status }) => status).join()));

    const run = await session.send('Go');

    expect(heard).toMatchObject([
      { type: 'run-start', runId: run.id, sessionId: session.id, input: 'Go' },
      { type: 'tool-start', tool: 'greet', args: { to: 'all' } },
      {
        type: 'tool-end',
        tool: 'greet',
        args: { to: 'all' },
        status: 'succeeded',
        durationMs: 120,
        resultBytes: 8,
      },
      { type: 'tool-start', tool: 'refuse' },
      { type: 'tool-end', tool: 'refuse', status: 'failed', resultBytes: 0, error: { message: 'No.' } },
      { type: 'run-end', ...run },
    ]);
    expect([...new Set(progress)]).toEqual(expect.arrayContaining(['running,pending', 'succeeded,running']));
    expect([progress[0], progress.at(-1)]).toEqual(['pending,pending', 'succeeded,failed']);
  });

  test('a listener that throws is reported and disturbs nothing', async () => {
    const report = vi.spyOn(console, 'error').mockImplementation(() => {});
    const { agent, session } = await start([call('a'), 'Done.'], { tools: [tool('a', 'write')] });
    agent.on('tool-start', () => JSON.parse('{'));
    expect((await session.send('Go')).status).toBe('completed');
    expect(callsOf(session)[0].status).toBe('succeeded');
    expect(report).toHaveBeenCalledOnce();
    report.mockRestore();
  });
});

describe('the scripted model', () => {
  test('objects to a request that it has no turn for, or that is not the one expected', async () => {
    const { session, model } = await start([{ expect: /lamp/, text: 'A lamp.' }]);
    expect(() => model.assertDone()).toThrow('1 unused');
    expect(await session.send('A chair')).toMatchObject({ status: 'failed', reason: 'unexpected_request' });
    expect((await session.send('More')).error.message).toContain('no reply for it');
    expect(() => model.assertDone()).toThrow(/request 1: it does not match \/lamp\/.*request 2/s);
  });
});
