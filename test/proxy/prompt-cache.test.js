import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { refusal } from './harness.js';
import { call, calling, delta, result, simulate, tool, user } from './provider-harness.js';
import { refusing, replay, seen } from './replay.js';

const cache_control = { type: 'ephemeral', ttl: '1h' };
const prompt_cache_breakpoint = { mode: 'explicit' };
const text = (words, more) => ({ type: 'text', text: words, ...more });
const system = (content) => ({ role: 'system', content });
const settings = {
  prompt_cache_key: 'chat-1',
  prompt_cache_retention: '24h',
  prompt_cache_options: { mode: 'explicit', ttl: '30m' },
};
const marked = {
  ...settings,
  cache_control,
  tools: [{ ...tool({}), cache_control }],
  messages: [
    system([text('Rules', { cache_control })]),
    { ...user([text('Hi', { prompt_cache_breakpoint })]), cache_control },
    calling(call('a')),
    result('a', [text('ok', { cache_control })]),
  ],
};

describe("a caller's cache settings", () => {
  test.each([undefined, 'openrouter'])('reach %s, wherever they are', async (provider) => {
    const { ask, bodies } = await replay(() => {}, { upstream: { provider }, models: { default: 'claude' } });
    await ask(marked);
    expect(bodies()[0]).toMatchObject(marked);
  });

  test("stay in place behind the owner's prompt", async () => {
    const { messages } = await simulate({ systemPrompt: 'Ours' }).fitted(marked);
    expect(messages[0]).toEqual(system([text('Ours'), text('Rules', { cache_control })]));
  });

  test('reach Responses in its own terms', async () => {
    const body = await simulate({ upstream: { provider: 'openai' } }).fitted(marked);
    expect(body).toMatchObject(settings);
    expect(body.input[1].content).toEqual([{ type: 'input_text', text: 'Hi', prompt_cache_breakpoint }]);
    expect(JSON.stringify(body)).not.toContain('cache_control');
  });

  test.each([{ provider: 'gemini' }, { provider: 'openai', dialect: { cacheFields: [] } }])(
    'are kept from %j',
    async (upstream) => {
      expect(JSON.stringify(await simulate({ upstream }).fitted(marked))).not.toContain('cache');
    },
  );

  test("carry nothing else, and give way to the owner's", async () => {
    const { fitted } = simulate({ upstream: { body: { prompt_cache_retention: null } } });
    const body = await fitted({ ...settings, cache_control: { ...cache_control, model: 'dear' } });
    expect([body.cache_control, body.prompt_cache_retention]).toEqual([cache_control, undefined]);
  });

  test.each([
    { prompt_cache_key: 'x'.repeat(65) },
    { cache_control: 'on' },
    { prompt_cache_options: { ttl: {} } },
  ])('are refused in another form: %j', async (fields) =>
    expect(await refusal(simulate().post(fields))).toEqual([400, 'invalid_request']),
  );

  test('are left out where refused, for that caller alone', async () => {
    const refused = refusing(400, 'A maximum of 4 blocks with cache_control may be provided.');
    const { ask, bodies } = await replay((_, __, count) => count === 1 && refused);
    await ask(marked);
    await ask({ cache_control });
    expect(bodies().map((body) => JSON.stringify(body).includes('cache_control'))).toEqual([
      true,
      false,
      true,
    ]);
  });
});

describe('with no setting', () => {
  test.each(['openai', 'azure', 'mistral'])('%s gets one key for each conversation', async (provider) => {
    const { session, bodies } = await replay(() => {}, { upstream: { provider } });
    await (await session()).send('One');
    await (await session()).send('Two');
    const keys = bodies().map((body) => body.prompt_cache_key);
    expect(keys).toEqual([expect.any(String), keys[0], keys[2], keys[2]]);
    expect(keys[2]).not.toBe(keys[0]);
  });

  test('a key that is refused is not sent again', async () => {
    const refused = refusing(400, 'Unrecognized request argument supplied: prompt_cache_key');
    const { session, requests } = await replay((body) => body.prompt_cache_key && refused, {
      upstream: { provider: 'azure' },
    });
    expect(await (await session()).send('Look')).toMatchObject(seen);
    expect(requests).toHaveLength(3);
  });

  test('Claude gets markers, and a model that needs none does not', async () => {
    const fitted = (name) =>
      simulate({ upstream: { provider: 'openrouter' }, models: { default: name } }).fitted({
        messages: [system('Rules'), user('Hi')],
      });
    const marker = { cache_control: { type: 'ephemeral' } };
    expect(await fitted('anthropic/claude')).toMatchObject({
      ...marker,
      messages: [system([text('Rules', marker)]), user('Hi')],
    });
    expect(JSON.stringify(await fitted('other'))).not.toContain('cache');
  });
});

test.each(['openai', 'deepseek', 'gemini', 'openrouter', 'mistral', 'llama.cpp', undefined])(
  'for %s, a request that grows keeps its start',
  async (provider) => {
    const { fitted } = simulate({ upstream: { provider }, models: { default: 'claude' } });
    const id = fc.constantFrom('', 'call_1', 'a:0', 'call00000');
    const turn = fc.oneof(
      id.map((name) => [calling(call(name, '{"a":')), result(name, 'JSON \ud83d')]),
      fc.constant([{ role: 'assistant', content: 'Yes', reasoning_content: 'Hm' }, user('As json')]),
      fc.constant(provider === 'openai' ? [system('Later')] : []),
    );
    const grows = fc.asyncProperty(fc.array(turn, { maxLength: 4 }), turn, async (turns, next) => {
      const messages = [system('Rules'), user('Hi'), ...turns.flat()];
      const send = async (given) => {
        const {
          messages: sent,
          input,
          ...rest
        } = await fitted({ messages: given, response_format: { type: 'json_object' } });
        return [rest, ...(sent ?? input)];
      };
      const before = await send(messages);
      expect((await send([...messages, ...next])).slice(0, before.length)).toEqual(before);
    });
    await fc.assert(grows, { seed: 15, numRuns: 20 });
  },
);

describe('cached tokens are counted and priced', () => {
  const models = {
    default: { name: 'first', price: { input: 1000, output: 2000, cachedInput: 100, cacheWrite: 1250 } },
  };
  const read = { inputTokens: 1000, cachedInputTokens: 800, cost: 0.3 };
  const both = { ...read, cacheWriteTokens: 100, cost: 0.325 };

  test.each([
    [{ prompt_tokens_details: { cached_tokens: 800, cache_write_tokens: 100 } }, both],
    [{ prompt_tokens_details: { cached_tokens: 800, cache_creation_input_tokens: 100 } }, both],
    [{ prompt_cache_hit_tokens: 800, prompt_cache_miss_tokens: 200 }, read],
    [{ cached_tokens: 800 }, read],
    [{ num_cached_tokens: 800, prompt_tokens_details: null }, read],
    [{ cache_read_input_tokens: 800, cache_creation_input_tokens: 100 }, both],
    [
      {
        prompt_tokens: 100,
        total_tokens: 1010,
        cache_read_input_tokens: 800,
        cache_creation_input_tokens: 100,
      },
      both,
    ],
  ])('from %j', async (fields, expected) => {
    const usage = { prompt_tokens: 1000, completion_tokens: 10, ...fields };
    const { ask, records } = await replay(() => [delta({ content: 'Hi' }, 'stop'), { choices: [], usage }], {
      models,
    });
    await ask();
    expect(records[0]).toMatchObject({ ...expected, outputTokens: 10 });
  });

  test('from Responses', async () => {
    const input_tokens_details = { cached_tokens: 800, cache_write_tokens: 100 };
    const response = { output: [], usage: { input_tokens: 1000, output_tokens: 10, input_tokens_details } };
    const { ask, records } = await replay(() => [{ type: 'response.completed', response }], {
      models,
      upstream: { provider: 'openai' },
    });
    await ask();
    expect(records[0]).toMatchObject(both);
  });
});
