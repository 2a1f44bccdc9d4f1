import { expect, test, vi } from 'vitest';
import { answer, key, reading, refusal, streamHeaders } from './harness.js';
import { data, delta, eventsOf, refuse, simulate, stream, user } from './provider-harness.js';

const opening = data(delta({ role: 'assistant', content: '' }));
const models = { default: { name: 'first', fallback: { name: 'second', price: { input: 1, output: 1 } } } };
const asked = (sent) => sent.map(({ body }) => body.model);
const pair = (first, second = () => stream(answer), options = {}) =>
  simulate({ models, reply: ({ model }) => (model === 'first' ? first() : second()), ...options });
const stalled = (text, cancel) =>
  new Response(new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(text)), cancel }), {
    headers: streamHeaders,
  });

test.each([
  ['an HTTP error', () => refuse('Down', 503)],
  ['no connection', () => Promise.reject(new TypeError('fetch failed'))],
  ['silence', () => new Promise(() => {})],
  ['silence after its opening', () => stalled(opening)],
  ['an error in its stream', () => stream(': wait\n\n', opening + data({ error: { message: 'Down' } }))],
  ['a cut stream', () => stream(opening)],
  ['a cut in its first event', () => stream('data: {"choices":[{"delta":{"content":"a')],
  ['an error in a whole 200', () => refuse('Down', 200)],
])('after %s, the caller gets the fallback and nothing of the first', async (_, first) => {
  const { ask, records } = pair(first, undefined, { upstream: { timeoutMs: 200 } });
  expect(await ask()).toBe(answer);
  expect(records).toMatchObject([{ status: 200, model: 'second' }]);
});

test.each([{ content: 'a' }, { reasoning_content: 'a' }, { tool_calls: [{ index: 0, id: 'a' }] }])(
  'there is no fallback after %j',
  async (output) => {
    const { ask, sent } = pair(() => stream(opening + data(delta(output), { error: { message: 'Down' } })));
    expect(eventsOf(await ask()).slice(1)).toMatchObject([
      delta(output),
      { error: { code: 'upstream_failed' } },
    ]);
    expect(asked(sent)).toEqual(['first']);
  },
);

test('the first token does not wait for a second', async () => {
  const text = opening + data(delta({ content: 'one' }));
  const leave = new AbortController();
  const response = await pair(() => stalled(text)).post({}, { signal: leave.signal });
  expect(await reading(response)(/one/)).toBe(text);
  leave.abort();
});

test('a caller who has left gets no fallback', async () => {
  const cancel = vi.fn();
  const { post, sent } = pair(() => stalled(opening, cancel));
  const leave = new AbortController();
  const pending = post({}, { signal: leave.signal });
  await vi.waitFor(() => expect(sent).toHaveLength(1));
  leave.abort();
  await pending;
  expect(cancel).toHaveBeenCalled();
  expect(asked(sent)).toEqual(['first']);
});

test('the first connection is closed when its stream fails', async () => {
  const cancel = vi.fn();
  expect(await pair(() => stalled(data({ error: 'Down' }), cancel)).ask()).toBe(answer);
  expect(cancel).toHaveBeenCalled();
});

test("if both fail, the first model's error is told", async () => {
  const { post } = pair(
    () => refuse('Busy', 429),
    () => refuse('No', 401),
  );
  expect(await refusal(post())).toEqual([429, 'upstream_rate_limited']);
});

test.each([true, false])(
  'each provider sees only its own key and reasoning (stream: %s)',
  async (isStream) => {
    let isDown = false;
    const { ask, sent } = simulate({
      models: (fetch) => ({
        default: {
          name: 'first',
          fallback: { name: 'second', upstream: { baseURL: 'http://other.invalid', fetch } },
        },
      }),
      reply({ model }) {
        if (model === 'first' && isDown) return refuse('Down', 500);
        const message = {
          role: 'assistant',
          content: 'Hi',
          reasoning: `by ${model}`,
          reasoning_details: [{ data: `by ${model}` }],
        };
        return isStream ? stream(data(delta(message, 'stop'))) : Response.json({ choices: [{ message }] });
      },
    });
    const messages = [user('Hello')];
    for (isDown of [false, true, false, true]) {
      const text = await ask({ messages, stream: isStream });
      messages.push(
        isStream ? eventsOf(text)[0].choices[0].delta : JSON.parse(text).choices[0].message,
        user('More'),
      );
    }
    const [first, second] = sent.slice(-2);
    const seen = ({ body }) =>
      body.messages
        .filter(({ role }) => role === 'assistant')
        .map((one) => [one.reasoning, one.reasoning_details]);
    const own = (model) => [`by ${model}`, [{ data: `by ${model}` }]];
    const none = [undefined, undefined];
    expect(seen(first)).toEqual([own('first'), none, own('first')]);
    expect(seen(second)).toEqual([none, own('second'), none]);
    expect([first, second].map(({ headers }) => headers.authorization)).toEqual([`Bearer ${key}`, undefined]);
  },
);

test('a fallback that times out is charged for, though the first model refused', async () => {
  const { ask, records } = simulate({
    models: { default: { name: 'first', fallback: 'second' } },
    upstream: { timeoutMs: 50 },
    reply: ({ model }) => (model === 'first' ? refuse('No') : new Promise(() => {})),
  });
  await ask({ stream: false });
  expect(records[0].chargedTokens).toBeGreaterThan(8192);
});
