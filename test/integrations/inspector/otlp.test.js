import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import definitions from '@opentelemetry/otlp-proto-exporter-base/build/src/generated/root.js';
import { ToolError } from 'agent-chat';
import { sendTraces, toOtlp, traceSession } from 'agent-chat/inspector';
import { scriptedModel } from 'agent-chat/testing';
import { expect, onTestFinished, test } from 'vitest';
import { call, pause, plan, start, tool } from '../../sdk/support.js';
import { prices, reporting } from './support.js';

const { ExportTraceServiceRequest } = definitions.opentelemetry.proto.collector.trace.v1;
const spansIn = (request) => request.resourceSpans[0].scopeSpans[0].spans;
const attribute = (span, key) =>
  Object.values(span.attributes.find((item) => item.key === key)?.value ?? {})[0];

/** Every text that a person, the model or a tool writes here has SECRET in it. */
async function secretSession() {
  const script = `// SECRET title
const found = await look({ q: 'SECRET argument' });
const summary = await askModel({ task: 'SECRET instruction', data: found });
try { await broken({}); } catch {}
await pay({ to: summary, note: 'SECRET source' });`;
  const model = scriptedModel([
    { error: { status: 503, message: 'SECRET outage' } },
    { ...call('SECRET_tool'), text: 'SECRET aside', reasoning: 'SECRET thought' },
    plan('await SECRET_other({});'),
    plan("return 'SECRET ' + 'value';"),
    plan("throw { name: 'SECRET', code: 'SECRET', message: 'SECRET throw' };"),
    { plan: { goal: 'SECRET goal', script } },
    'SECRET child',
    'SECRET answer',
  ]);
  const tools = [
    tool('look', 'read', () => 'SECRET result'),
    tool('broken', 'read', () => Promise.reject(new ToolError('SECRET fault'))),
    tool('pay', 'write', undefined, { needsApproval: true }),
  ];
  const { session } = await start([], { model: reporting(model), tools, prices });
  session.subscribe(({ pending }) => pending[0] && session.deny(pending[0].id, 'SECRET reason'));
  await session.send('SECRET message \ud83d', {
    attachments: [{ kind: 'text', name: 'SECRET.txt', text: 'SECRET' }],
  });
  model.assertDone();
  return session.export();
}

/** Through the official protobuf definitions and back. A field that they lack, or of another type, is lost. */
function throughProtobuf(request) {
  const recode = (value, from, to) =>
    JSON.parse(JSON.stringify(value), (key, item) =>
      /^(trace|span|parentSpan)Id$/.test(key) ? Buffer.from(item, from).toString(to) : item,
    );
  const bytes = ExportTraceServiceRequest.encode(
    ExportTraceServiceRequest.fromObject(recode(request, 'hex', 'base64')),
  ).finish();
  const decoded = ExportTraceServiceRequest.decode(bytes);
  return recode(
    ExportTraceServiceRequest.toObject(decoded, { longs: String, bytes: String }),
    'base64',
    'hex',
  );
}

test('the export is valid OTLP with the GenAI names, and the same each time', async () => {
  const data = await secretSession();
  const options = { agentName: 'shop', sessionId: 's-1', content: true };
  const request = toOtlp(traceSession(data), options);
  expect(throughProtobuf(request)).toEqual(request);
  expect(toOtlp(traceSession(JSON.stringify(data)), options)).toEqual(request);

  const spans = spansIn(request);
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  expect(byId.size).toBe(spans.length);
  for (const { traceId, spanId } of spans)
    expect(`${traceId} ${spanId}`).toMatch(/^[\da-f]{32} [\da-f]{16}$/);
  const path = ({ name, parentSpanId }) =>
    parentSpanId ? `${path(byId.get(parentSpanId))} > ${name}` : name;
  expect(spans.map(path)).toEqual(
    expect.arrayContaining([
      'invoke_agent shop > plan shop > chat default',
      'invoke_agent shop > run_plan > run_step > execute_tool look',
      'invoke_agent shop > run_plan > run_step > invoke_agent executor > chat default',
      'invoke_agent shop > run_plan > run_step > wait approval',
      'invoke_agent shop > run_plan > run_step > settle_call pay',
    ]),
  );
  const sum = (key) => spans.reduce((total, span) => total + Number(attribute(span, key) ?? 0), 0);
  expect([sum('gen_ai.usage.input_tokens'), sum('gen_ai.usage.output_tokens')]).toEqual([700, 140]);
  expect(sum('agent_chat.usage.cost')).toBeCloseTo(attribute(spans[0], 'agent_chat.total.cost'), 9);
  const broken = spans.find(({ name }) => name === 'execute_tool broken');
  expect([broken.status, attribute(broken, 'error.type')]).toEqual([
    { code: 2, message: 'SECRET fault' },
    expect.any(String),
  ]);
  expect(JSON.parse(attribute(spans[0], 'gen_ai.output.messages'))).toEqual([
    { role: 'assistant', parts: [{ type: 'text', content: 'SECRET answer' }], finish_reason: 'stop' },
  ]);
});

test('nothing that a person, a model or a tool wrote is exported unless content is true', async () => {
  const trace = traceSession(await secretSession());
  for (const content of [undefined, false, 'false'])
    expect(JSON.stringify(toOtlp(trace, { content }))).not.toMatch(/secret/i);
  const text = JSON.stringify(toOtlp(trace, { content: true }));
  for (const word of [
    'message',
    'title',
    'argument',
    'result',
    'thought',
    'reason',
    'goal',
    'outage',
    'source',
    'value',
    'throw',
  ])
    expect(text).toContain(`SECRET ${word}`);
});

test('a script that calls nothing and fails is a failed plan, not a rejected one', async () => {
  const { session } = await start([plan('await look({;'), plan("throw new Error('No');"), 'Sorry.'], {
    tools: [tool('look', 'read')],
  });
  await session.send('Go');
  const spans = spansIn(toOtlp(traceSession(await session.export())));
  const errorsOf = (wanted) =>
    spans.filter(({ name }) => name === wanted).map((span) => attribute(span, 'error.type'));
  expect(errorsOf('plan')).toEqual(['invalid_plan', undefined]);
  expect(errorsOf('run_plan')).toEqual(['invalid_plan', 'script_error']);
});

test('cached input is on each model call, and summed for the run', async () => {
  const model = reporting(scriptedModel([call('look'), 'Done.']), {
    prompt_tokens_details: { cached_tokens: 80 },
  });
  const { session } = await start([], { model, tools: [tool('look', 'read')] });
  await session.send('Go');
  const trace = traceSession(await session.export());
  const counts = spansIn(toOtlp(trace)).flatMap(
    (span) => attribute(span, 'gen_ai.usage.cache_read.input_tokens') ?? [],
  );
  expect([counts.map(Number), trace.usage.cachedInputTokens]).toEqual([[80, 80], 160]);
});

async function collector(answer = (response) => response.end('{}')) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ at: performance.now(), headers: request.headers, spans: spansIn(await json(request)) });
    answer(response, received.length);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { received, url: `http://127.0.0.1:${server.address().port}/v1/traces` };
}

test('each finished run is sent, and of a continued one only what is new', async () => {
  const { url, received } = await collector();
  const { agent, session } = await start([call('look'), 'Done.', 'Unsent.'], {
    tools: [tool('look', 'read')],
    limits: { modelCalls: 1 },
  });
  const stop = sendTraces(agent, { url, headers: async () => ({ authorization: 'Bearer test' }) });
  await session.send('SECRET');
  await session.continue();
  await stop();
  await session.send('After');
  await stop();
  expect(received.map(({ spans }) => spans.map(({ name }) => name))).toEqual([
    ['invoke_agent', 'chat default', 'execute_tool look'],
    ['invoke_agent', 'chat default'],
  ]);
  expect(received[0].headers).toMatchObject({
    authorization: 'Bearer test',
    'content-type': 'application/json',
  });
  expect(attribute(received[0].spans[0], 'gen_ai.conversation.id')).toBe(session.id);
  expect(JSON.stringify(received)).not.toContain('SECRET');
});

test.each([
  ['fails', (response) => response.writeHead(500).end(), 'it answered 500'],
  [
    'finds bad data',
    (response) => response.writeHead(400).end('{"message":"Bad id"}'),
    '400, saying "Bad id"',
  ],
  [
    'asks for a long pause',
    (response) => response.writeHead(429, { 'retry-after': '9' }).end(),
    'it answered 429',
  ],
  [
    'takes only a part',
    (response) => response.end('{"partialSuccess":{"rejectedSpans":"1","errorMessage":"Too old"}}'),
    'rejected 1 of the spans, saying "Too old"',
  ],
  ['hangs', () => {}, 'no answer in 1500 ms'],
  ['redirects', (response) => response.writeHead(307, { location: '/elsewhere' }).end(), 'redirect'],
])('a collector that %s is reported, and the run is unharmed', async (_, answer, cause) => {
  const { url, received } = await collector(answer);
  const { agent, session } = await start(['Done.']);
  const errors = [];
  const stop = sendTraces(agent, {
    url: `${url}?key=hidden`,
    timeoutMs: 1500,
    onError: (error) => errors.push(error),
  });
  expect((await session.send('Go')).status).toBe('completed');
  agent.close();
  await stop();
  expect(errors).toMatchObject([
    { code: 'trace_not_sent', message: expect.stringMatching(`${url}: .*${cause}`) },
  ]);
  expect(received.length).toBeLessThan(2);
});

async function sending(answer, options) {
  const { url, received } = await collector(answer);
  const { agent, session } = await start(() => 'Done.');
  const errors = [];
  const stop = sendTraces(agent, { url, onError: ({ message }) => errors.push(message), ...options });
  return { received, session, errors, stop };
}

test.each([429, 502, 503, 504, 'a dropped connection'])(
  'after %s the same spans are sent again, until they are taken',
  async (status) => {
    const refuse = (response) => (status > 0 ? response.writeHead(status).end() : response.destroy());
    const { received, session, errors, stop } = await sending((response, count) =>
      count > 1 ? response.end('{}') : refuse(response),
    );
    await session.send('Go');
    await stop();
    expect([received.length, errors]).toEqual([2, []]);
    expect(received[1].spans).toEqual(received[0].spans);
  },
);

test.each([
  ['seconds', () => '1'],
  ['a date', () => new Date(Date.now() + 2000).toUTCString()],
])('a Retry-After in %s holds back that run and the next', async (_, wait) => {
  const { received, session, errors, stop } = await sending((response, count) =>
    count > 1 ? response.end() : response.writeHead(429, { 'retry-after': wait() }).end(),
  );
  await session.send('One');
  await expect.poll(() => received.length).toBe(1);
  await pause(200);
  await session.send('Two');
  await stop();
  expect([received.length, errors]).toEqual([3, []]);
  expect(received[1].at - received[0].at).toBeGreaterThan(950);
});

test('a collector that stays down is tried ever less often, and then reported', async () => {
  const { received, session, errors, stop } = await sending((response) => response.writeHead(503).end(), {
    timeoutMs: 2500,
  });
  await session.send('Go');
  await stop();
  expect([2, 3]).toContain(received.length);
  expect(errors).toEqual([expect.stringContaining('it answered 503')]);
});

test('what waits for a collector is bounded, and the rest is dropped and reported', async () => {
  const held = [];
  const options = { serviceName: 'x'.repeat(7e6) };
  const { session, errors, stop } = await sending((response) => held.push(response), options);
  for (const text of ['One', 'Two', 'Three']) await session.send(text);
  await expect
    .poll(() => [held.length, errors], { timeout: 10_000 })
    .toEqual([2, [expect.stringContaining('over 16 MB')]]);
  for (const response of held) response.end();
  await stop();
});

test('a bad option is refused at once', async () => {
  const { agent } = await start([]);
  for (const options of [undefined, { url: 'collector' }, { url: 'http://127.0.0.1/', timeoutMs: 0 }])
    expect(() => sendTraces(agent, options)).toThrow(expect.objectContaining({ code: 'invalid_option' }));
});
