import { describe, expect, test } from 'vitest';
import { callsOf, pause, start, tool, when } from '../support.js';
import { answer, delta, done, entries, event, named, refuse, serve, streaming } from './endpoint.js';

test('posts a streamed request for the default alias, with the given headers and no sampling fields', async () => {
  const { session, seen } = await serve([answer('Hi.')], {
    headers: async () => ({ authorization: 'Bearer t' }),
  });
  expect((await session.send('Hi')).text).toBe('Hi.');
  expect(seen[0]).toMatchObject({ url: '/api/chat/completions', headers: { authorization: 'Bearer t' } });
  expect(seen[0].body).toEqual({
    model: 'default',
    messages: expect.any(Array),
    stream: true,
    stream_options: { include_usage: true },
  });
});

describe('calls are assembled', () => {
  test.each([
    ['with no index', entries(named('a', undefined, '{"x":'), named('', undefined, '1}', '')), [{ x: 1 }]],
    ['from index 1', delta({ content: 'So' }) + entries(named('a', 1, '{}')), [{}]],
    [
      'when all share index 0',
      entries(named('a', 0, '{"x":1}'), named('b', 0, '{"x":2}')),
      [{ x: 1 }, { x: 2 }],
    ],
    ['when the id changes midway', entries(named('a', 0, ''), named('b', 0, '{}', '')), [{}]],
    ['when one is sent twice', entries(named('a', 0, '{"x":1}'), named('a', 1, '{"x":1}')), [{ x: 1 }]],
    ['with no ids', entries(named('', 0, '{"x":1}'), named('', 0, '{"x":2}')), [{ x: 1 }, { x: 2 }]],
    [
      'when all share one id',
      entries(named('a', 0, '{"x":1}'), named('a', 1, ''), named('', 1, '{"x":2}', '')),
      [{ x: 1 }, { x: 2 }],
    ],
    [
      'when interleaved',
      entries(named('a', 0, '{"x"'), named('b', 1, '{"x"'), named('', 0, ':1}', ''), named('', 1, ':2}', '')),
      [{ x: 1 }, { x: 2 }],
    ],
    ['from an object', entries(named('a', 0, { x: 1 })), [{ x: 1 }]],
  ])('%s', async (_, stream, expected) => {
    const f = tool('f', 'write');
    const { session, seen } = await serve([stream + delta({}, 'stop'), answer('Done.')], { tools: [f] });
    await session.send('Go');
    expect(f.calls).toEqual(expected);
    const ids = seen[1].body.messages[2].tool_calls.map(({ id }) => id);
    expect(new Set(ids.filter(Boolean)).size).toBe(expected.length);
    expect(seen[1].body.messages.slice(3).map((message) => message.tool_call_id)).toEqual(ids);
  });

  test('and one that the output cap cut is not run', async () => {
    const f = tool('f', 'write');
    const stream = entries(named('a', 0, '{"text":"hel'), named('b', 1, '')) + delta({}, 'length');
    const { session } = await serve([stream, answer('Sorry.')], { tools: [f] });
    await session.send('Go');
    expect(f.calls).toEqual([]);
    expect(callsOf(session).map(({ error }) => error.message)).toEqual(
      Array(2).fill(expect.stringContaining('output cap')),
    );
  });
});

describe('a lasting fault fails at once with its cause, and Retry carries on', () => {
  test.each([
    [refuse(401, { error: { message: 'Incorrect API key' } }), 'unauthorized', 'Incorrect API key'],
    [
      refuse(502, { error: { code: 'upstream_auth_failed', message: 'Bad key' } }),
      'upstream_auth_failed',
      'Bad key',
    ],
    [refuse(400, [{ error: { message: 'Bad schema' } }]), 'model_error', 'Bad schema'],
    [refuse(404, undefined), 'model_error', 'HTTP 404'],
    [refuse(429, { error: 'Slow down' }, { 'retry-after': '3600' }), 'rate_limited', 'Slow down'],
    [refuse(200, undefined, { 'content-type': 'text/html' }), 'invalid_response', 'Check its address'],
    [event({ choices: [], error: { code: 400, message: 'Too long' } }) + done, 'model_error', 'Too long'],
  ])('case %#', async (fault, reason, message) => {
    const f = tool('f', 'write');
    const { session } = await serve([entries(named('a', 0, '{}')) + done, fault, answer('Done.')], {
      tools: [f],
    });
    expect(await session.send('Go')).toMatchObject({
      status: 'failed',
      reason,
      error: { message: expect.stringContaining(message) },
    });
    expect(await session.resume()).toMatchObject({
      status: 'completed',
      text: 'Done.',
      usage: { modelCalls: 3 },
    });
    expect(f.calls).toHaveLength(1);
  });

  test('an endpoint that is missing or is not an address', async () => {
    const { agent, session } = await start([], { model: undefined, endpoint: () => undefined });
    expect((await session.send('Keep me')).reason).toBe('missing_endpoint');
    agent.configure({ endpoint: 'localhost:8787' });
    expect((await session.resume()).reason).toBe('invalid_endpoint');
    expect(session.state.runs[0].input).toBe('Keep me');
  });
});

describe('a passing fault is retried, visibly, and runs no tool', () => {
  const halfCall = entries(named('a', 0, '{}'));
  test.each([
    ['model_error', refuse(503, {})],
    ['model_error', `${halfCall}event: error\ndata: {"message":"Overloaded"}\n\n`],
    ['rate_limited', refuse(429, {})],
    ['network_error', (response) => response.destroy()],
    ['stream_interrupted', halfCall],
    ['stream_interrupted', `${halfCall}data: {"choi\n\n${done}`],
    [
      'stream_interrupted',
      (response) => streaming(response).write(halfCall, () => setTimeout(() => response.destroy(), 50)),
    ],
    ['stream_stalled', (response) => streaming(response).write(halfCall)],
    ['stream_stalled', () => {}],
    ['empty_reply', answer('')],
  ])('%s, case %#', async (code, fault) => {
    const f = tool('f', 'write');
    const recovery = { stallMs: code === 'stream_stalled' ? 500 : 20_000 };
    const { session } = await serve([fault, answer('Done.')], { tools: [f], recovery });
    const retry = when(session, ({ runs }) => runs[0]?.retry);
    expect((await session.send('Go')).text).toBe('Done.');
    expect(await retry).toMatchObject({ attempt: 1, error: { code }, at: expect.any(Number) });
    expect([f.calls, session.state.runs[0].retry]).toEqual([[], undefined]);
  });

  test('three times, and then the run fails and keeps its text', async () => {
    const { session, seen } = await serve([delta({ content: 'Half an' })]);
    expect(await session.send('Go')).toMatchObject({
      status: 'failed',
      reason: 'stream_interrupted',
      text: 'Half an',
    });
    expect(seen).toHaveLength(4);
  });

  test('no sooner than Retry-After, and Stop ends the wait', async () => {
    const { session, seen } = await serve([refuse(429, {}, { 'retry-after': '30' })]);
    const before = Date.now();
    const running = session.send('Go');
    expect((await when(session, ({ runs }) => runs[0]?.retry)).at).toBeGreaterThanOrEqual(before + 30_000);
    await session.stop();
    expect([(await running).status, seen.length]).toEqual(['stopped', 1]);
  });
});

test('keep-alive comments are not silence', async () => {
  const think = async (response) => {
    streaming(response);
    for (let beat = 0; beat < 30; beat++) await pause(50).then(() => response.write(': thinking\n\n'));
    response.end(answer('Done.'));
  };
  const { session } = await serve([think], { recovery: { stallMs: 1000, modelRetries: 0 } });
  expect((await session.send('Go')).text).toBe('Done.');
});

test('Stop closes the connection', async () => {
  const { session, seen } = await serve([(response) => streaming(response).write(delta({ content: 'So' }))]);
  session.send('Go');
  await when(session, (state) => state.streaming);
  await session.stop();
  await expect.poll(() => seen[0].response.destroyed).toBe(true);
});
