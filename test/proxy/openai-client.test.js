import { LLMock } from '@copilotkit/aimock';
import OpenAI from 'openai';
import { describe, expect, onTestFinished, test } from 'vitest';
import { setUp } from './harness.js';
import { refuse, simulate, tool, user } from './provider-harness.js';

/** The official client, the proxy and aimock, which plays fixed replies, each on its own socket. */
async function throughProxy(api) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  mock.addFixture({
    match: { predicate: ({ messages }) => messages.at(-1)?.role === 'tool' },
    response: { content: 'Found it.' },
  });
  mock.onMessage('Find', { toolCalls: [{ name: 'find', arguments: '{"x":1}' }] });
  await mock.start();
  onTestFinished(() => mock.stop());
  const { endpoint } = await setUp({
    upstream: { baseURL: `${mock.url}/v1`, api },
    embeddingModels: { default: 'vectors' },
  });
  return new OpenAI({ baseURL: endpoint, apiKey: 'unused', maxRetries: 0 });
}

describe.each(['chat', 'responses'])('on the %s API', (api) => {
  test.each([true, false])('the tool runner completes a call (stream: %s)', async (stream) => {
    const seen = [];
    const find = {
      ...tool({ type: 'object' }).function,
      parse: JSON.parse,
      function: (given) => seen.push(given),
    };
    const runner = (await throughProxy(api)).chat.completions.runTools({
      model: 'default',
      stream,
      messages: [user('Find it')],
      tools: [{ type: 'function', function: find }],
    });
    expect(await runner.finalContent()).toBe('Found it.');
    expect(seen).toEqual([{ x: 1 }]);
  });

  test('embeddings are vectors', async () => {
    const { data } = await (await throughProxy(api)).embeddings.create({
      model: 'default',
      input: ['a', 'b'],
    });
    expect(data.map(({ embedding }) => embedding.length)).toEqual([1536, 1536]);
  });
});

test.each(['ignores', 'refuses'])('embeddings are right from a provider that %s base64', async (manner) => {
  const { client, sent } = simulate({
    upstream: { body: { enable_thinking: false } },
    embeddingModels: { default: 'vectors' },
    reply: (body) =>
      manner === 'refuses' && body.encoding_format
        ? refuse('encoding_format must be float')
        : Response.json({ data: [{ embedding: [0.5, -2] }] }),
  });
  expect((await client.embeddings.create({ model: 'default', input: 'a' })).data[0].embedding).toEqual([
    0.5, -2,
  ]);
  expect(sent[0].body).toEqual({ model: 'vectors', input: 'a', encoding_format: 'base64' });
});

test.each([
  [400, OpenAI.BadRequestError, 'upstream_rejected'],
  [429, OpenAI.RateLimitError, 'upstream_rate_limited'],
  [401, OpenAI.InternalServerError, 'upstream_auth_failed'],
])("a provider's %i is a typed error", async (status, type, code) => {
  const { client } = simulate({ reply: () => refuse('No', status) });
  const error = await client.chat.completions
    .create({ model: 'default', messages: [user('Hi')] })
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(type);
  expect(error.code).toBe(code);
});
