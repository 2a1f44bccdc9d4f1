import { createProxy } from 'agent-chat/proxy';
import { describe, expect, test } from 'vitest';
import { key, settings } from './harness.js';
import { data, delta, eventsOf, refuse, simulate, stream, tool } from './provider-harness.js';

const capsOf = (body) => Object.keys(body).filter((name) => name.startsWith('max_'));

test.each([
  ['openai', 'https://api.openai.com/v1', 'max_output_tokens'],
  ['dashscope', 'https://dashscope.aliyuncs.com/compatible-mode/v1', 'max_tokens'],
  ['deepseek', 'https://api.deepseek.com', 'max_tokens'],
  ['gemini', 'https://generativelanguage.googleapis.com/v1beta/openai', 'max_tokens'],
  ['anthropic', 'https://api.anthropic.com/v1', 'max_tokens'],
  ['openrouter', 'https://openrouter.ai/api/v1', 'max_tokens'],
  ['groq', 'https://api.groq.com/openai/v1', 'max_completion_tokens'],
  ['mistral', 'https://api.mistral.ai/v1', 'max_tokens'],
  ['ollama', 'http://127.0.0.1:11434/v1', 'max_tokens'],
  ['vllm', 'http://127.0.0.1:8000/v1', 'max_tokens'],
  ['llama.cpp', 'http://127.0.0.1:8080/v1', 'max_tokens'],
])('%s is called at %s, with %s as its only cap', async (provider, base, cap) => {
  const { fitted, sent } = simulate({ upstream: { provider } });
  expect(capsOf(await fitted({ max_tokens: 5, max_completion_tokens: 5 }))).toEqual([cap]);
  expect(sent[0]).toMatchObject({
    url: `${base}/${provider === 'openai' ? 'responses' : 'chat/completions'}`,
    headers: { authorization: `Bearer ${key}` },
  });
});

test('a host gives its preset away, and a look-alike does not', async () => {
  const azure = simulate({ upstream: { baseURL: 'https://shop.openai.azure.com/openai/v1/' } });
  expect(capsOf(await azure.fitted())).toEqual(['max_completion_tokens']);
  expect(azure.sent[0].headers['api-key']).toBe(key);
  expect(azure.sent[0].headers).not.toHaveProperty('authorization');
  const other = simulate({ upstream: { baseURL: 'https://api.openai.com.invalid/v1' } });
  expect(capsOf(await other.fitted())).toEqual(['max_tokens']);
});

test('refused fields are left out, and a dialect can be changed', async () => {
  const given = { seed: 1, messages: [{ role: 'user', name: 'visitor', content: 'Hi' }] };
  expect(await simulate({ upstream: { provider: 'mistral' } }).fitted(given)).toEqual({
    model: 'first',
    messages: [{ role: 'user', content: 'Hi' }],
    stream: true,
    max_tokens: 8192,
    prompt_cache_key: expect.any(String),
  });
  const changed = simulate({ upstream: { provider: 'mistral', dialect: { refusedFields: [] } } });
  expect(await changed.fitted(given)).toMatchObject(given);
});

test("Groq's usage is charged", async () => {
  const usage = { prompt_tokens: 7, completion_tokens: 3 };
  const reply = () => stream(data({ ...delta({}, 'stop'), x_groq: { usage } }));
  const { ask, records } = simulate({ upstream: { provider: 'groq' }, reply });
  expect(eventsOf(await ask())[0].usage).toEqual(usage);
  expect(records[0].chargedTokens).toBe(10);
});

test("the model's body goes over the upstream's, and that over the caller's", async () => {
  const { fitted } = simulate({
    upstream: { body: { top_k: 1, temperature: null, top_p: 0.5, tool_choice: 'auto' } },
    models: { default: { name: 'first', body: { top_k: 2 } } },
  });
  const body = await fitted({ temperature: 1, top_p: 1 });
  expect([body.top_k, body.top_p, body.temperature, body.tool_choice]).toEqual([
    2,
    0.5,
    undefined,
    undefined,
  ]);
  expect((await fitted({ tools: [tool({})] })).tool_choice).toBe('auto');
});

test("a header's secret is sent and never shown, but the site's name may be", async () => {
  const headers = { 'X-Gateway': 'Bearer gw-98765-43210', 'X-Title': 'The Lamp Shop' };
  const words = 'The Lamp Shop sent gw-98765-43210';
  for (const reply of [() => refuse(words), () => stream(data(delta({ content: words })))]) {
    const { ask, sent } = simulate({ upstream: { headers }, reply });
    expect(await ask()).toContain('The Lamp Shop sent [redacted]');
    expect(sent[0].headers['x-gateway']).toBe(headers['X-Gateway']);
  }
});

describe('at the start', () => {
  const model = (fields) => ({ models: { default: { name: 'first', ...fields } } });
  test.each([
    [{ upstream: { baseUrl: 'x' } }, '`upstream` has no setting "baseUrl"'],
    [{ upstream: { provider: 'OpenAI' } }, '`upstream.provider` must be one of: openai,'],
    [{ upstream: { provider: 'azure', baseURL: undefined } }, 'must be given for Azure'],
    [{ upstream: { baseURL: 'http://model.invalid/v1/responses' } }, 'must leave out /responses'],
    [{ upstream: { api: 'response' } }, '`upstream.api` must be one of'],
    [{ upstream: { headers: { a: 'b\r\nc: d' } } }, '`upstream.headers` must'],
    [{ upstream: { headers: new Headers({ a: 'b' }) } }, '`upstream.headers` must'],
    [{ upstream: { body: { max_tokens: null } } }, '`upstream.body` cannot set "max_tokens"'],
    [{ upstream: { api: 'responses', body: { store: true } } }, 'cannot set "store"'],
    [{ upstream: { dialect: { refusedFields: ['max_tokens'] } } }, '`upstream.dialect.refusedFields.0` must'],
    [{ upstream: { dialect: { capfield: 'x' } } }, 'has no setting "capfield"'],
    [model({ body: { model: 'dear' } }), '`models.default.body` cannot set "model"'],
    [model({ maxOutputTokens: -1 }), '`models.default.maxOutputTokens` must'],
    [model({ price: { input: 1 } }), '`models.default.price.output` must'],
    [
      model({ fallback: { name: 'b', fallback: 'c' } }),
      '`models.default.fallback` has no setting "fallback"',
    ],
    [model({ fallback: { name: 'b', upstream: {} } }), '`models.default.fallback.upstream.baseURL` must'],
    [{ embeddingModels: { default: { name: 'a', fallback: 'b' } } }, 'has no setting "fallback"'],
  ])('%j is refused', (options, message) => {
    expect(() => createProxy(settings({ baseURL: 'http://model.invalid/v1' }, options))).toThrow(message);
  });
});
