import { expect, test } from 'vitest';
import { answer, event, inProcess, key, question, usage } from './harness.js';

test('a record has who, what and how much, and no message or key', async () => {
  const models = { default: { name: 'real-model', price: { input: 2, output: 10 } } };
  const { post, calls, records } = inProcess({ models });
  const response = await post();
  calls[0].end(`${event('Secret answer')}${usage(1000, 50)}data: [DONE]\n\n`);
  await response.text();

  expect(records).toEqual([
    {
      id: response.headers.get('x-request-id'),
      route: 'chat',
      status: 200,
      address: '203.0.113.1',
      alias: 'default',
      model: 'real-model',
      durationMs: expect.any(Number),
      firstOutputMs: expect.any(Number),
      inputTokens: 1000,
      outputTokens: 50,
      chargedTokens: 1050,
      cost: 0.0025,
    },
  ]);
  expect(JSON.stringify(records)).not.toMatch(new RegExp(`Hello|Secret|${key}`));
});

test('the usage event reaches only a caller who asked for it', async () => {
  const { post, calls } = inProcess();
  const whole = `${event('Hi')}${usage(9, 1)}data: [DONE]\n\n`;
  const responses = [
    await post(),
    await post({ body: { ...question, stream_options: { include_usage: true } } }),
  ];
  for (const call of calls) call.end(whole);
  expect(await Promise.all(responses.map((response) => response.text()))).toEqual([answer, whole]);
});

test('refusals, and failures inside a stream, are recorded with their codes', async () => {
  const { post, calls, records } = inProcess();
  await post({ headers: { origin: 'https://other.example' } });
  await post({ body: { ...question, model: 'my secret words' } });
  const response = await post();
  calls[0].end('data: {"error":{"message":"busy"}}\n\n');
  await response.text();
  expect(records.map(({ status, code }) => `${status} ${code}`)).toEqual([
    '403 origin_not_allowed',
    '400 unknown_model',
    '502 upstream_failed',
  ]);
  expect(JSON.stringify(records)).not.toContain('secret');
});

test.each([
  () => {
    throw new Error('disk full');
  },
  () => Promise.reject(new Error('disk full')),
  () => new Promise(() => {}),
])('a listener that fails or hangs does not touch the reply (%#)', async (onRequestEnd) => {
  expect(await inProcess({ onRequestEnd }).ask()).toBe(200);
});

const finish = 'data: {"choices":[{"delta":{},"finish_reason":"stop"}]}';

test.each([
  ['between events', event('The total is')],
  ['within an event', `${event('The total is')}data: {"choices":[{"del`],
  ['after its usage', event('The total is') + usage(9, 1)],
  ['before any event', ''],
])('a stream that is cut %s is a failure, to the log and to the caller', async (_, text) => {
  const { post, calls, records } = inProcess();
  const response = await post();
  calls[0].end(text);
  const events = (await response.text()).trim().split('\n\n');
  const last = events.map((one) => JSON.parse(one.slice('data: '.length))).at(-1);
  expect(last.error.code).toBe('upstream_interrupted');
  expect(records).toMatchObject([{ status: 502, code: 'upstream_interrupted' }]);
});

test.each([`${finish}\n\n`, finish, 'data: [DONE]'])('a stream that ends with %j is whole', async (end) => {
  const { post, calls, records } = inProcess();
  const response = await post();
  calls[0].end(event('Hi') + end);
  expect([await response.text(), records[0].status]).toEqual([event('Hi') + end, 200]);
});

test.each(['{"choices":[{"message":{"content":"The tot', ''])(
  'the unstreamed reply %j is cut',
  async (text) => {
    const { ask, records } = inProcess({ upstream: { fetch: async () => new Response(text) } });
    expect([await ask(), records[0].code]).toEqual([502, 'upstream_interrupted']);
  },
);
