import { getRequestListener } from '@hono/node-server';
import { createAgent } from 'agent-chat';
import { createProxy } from 'agent-chat/proxy';
import { expect, test } from 'vitest';
import { completionsHandler } from '../../demo/server/embedded/completions.ts';
import { loadEngine } from '../../demo/server/embedded/engine.ts';
import { listen, question, reading, settings } from '../proxy/harness.js';
import { standInRuntime } from './stand-in-runtime.js';

async function setUp(replies, options) {
  const runtime = standInRuntime(() => replies.shift(), options);
  const fetch = completionsHandler(await loadEngine(runtime, 'model.gguf'));
  const proxy = createProxy(settings({ baseURL: 'http://127.0.0.1/v1', fetch }));
  const endpoint = await listen(getRequestListener(proxy, { overrideGlobalObjects: false }));
  const post = (body, signal) =>
    globalThis.fetch(`${endpoint}/chat/completions`, { method: 'POST', body: JSON.stringify(body), signal });
  return { endpoint, post, ...runtime };
}

const lastChunk = async (response) =>
  JSON.parse((await response.text()).match(/data: (.*)\n\ndata: \[DONE\]/)[1]);

test.each([false, true])('the SDK runs several calls of one reply (in tags: %s)', async (tagsCalls) => {
  const notes = ['a "}" and a \\\n', '你好'];
  const calls = notes.map((note) => ({ name: 'save', arguments: { note, more: { nested: {} } } }));
  const { endpoint, prompts } = await setUp([{ text: 'Saving.', calls }, { text: 'Saved 好 <3' }], {
    tagsCalls,
  });
  const saved = [];
  const save = {
    name: 'save',
    description: 'Save a note.',
    inputSchema: { type: 'object', properties: { note: { type: 'string' }, more: { type: 'object' } } },
    needsApproval: false,
    execute: ({ note }) => ({ receipt: `R${saved.push(note)}` }),
  };
  const run = await (await createAgent({ endpoint, tools: [save] }).newSession()).send('Save both');

  expect(run).toMatchObject({ status: 'completed', text: 'Saved 好 <3' });
  expect(saved).toEqual(notes);
  expect(prompts[1].history.at(-1).response).toMatchObject([
    'Saving.',
    { params: calls[0].arguments, result: expect.stringContaining('R1'), startsNewChunk: true },
    { params: calls[1].arguments, result: expect.stringContaining('R2'), startsNewChunk: false },
  ]);
});

const parameters = {
  type: 'object',
  properties: { city: { anyOf: [{ type: 'string' }, { type: 'null' }] } },
};
const tools = [{ type: 'function', function: { name: 'weather', description: 'The weather.', parameters } }];

test.each([false, true])(
  'a schema is shown, and kept out of the grammar (in tags: %s)',
  async (tagsCalls) => {
    const { post, prompts } = await setUp([{ text: 'Sunny' }], { tagsCalls });
    await (await post({ ...question, tools })).text();
    expect(prompts[0].described).toEqual({ weather: { description: 'The weather.', params: parameters } });
    expect(JSON.stringify(prompts[0].functions)).toContain('weather');
    expect(JSON.stringify(prompts[0].functions)).not.toContain('city');
  },
);

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

test('a repeated start is not read again, and usage still counts the whole prompt', async () => {
  const { post, reads } = await setUp([{ text: 'One' }, { text: 'Two' }]);
  const first = await lastChunk(await post(question));
  const length = total(reads) + 1;
  const second = await lastChunk(await post(question));
  const usage = { prompt_tokens: length, completion_tokens: 3, total_tokens: length + 3 };
  expect(first.usage).toEqual({ ...usage, prompt_tokens_details: { cached_tokens: 0 } });
  expect(second.usage).toEqual({ ...usage, prompt_tokens_details: { cached_tokens: length - 1 } });
  expect(total(reads)).toBe(length - 1);
});

test('system messages alone are read ahead, and never cost a conversation its place', async () => {
  const { post, reads, prompts } = await setUp([{ text: 'One' }, { text: 'Two' }]);
  const system = { role: 'system', content: 'You forecast the weather.' };
  const readAhead = async () => (await post({ ...question, tools, messages: [system] })).text();
  const ask = async () =>
    (await lastChunk(await post({ ...question, tools, messages: [system, ...question.messages] }))).usage;

  await readAhead();
  const start = total(reads);
  expect([prompts, start > JSON.stringify(parameters).length]).toEqual([[], true]);
  expect((await ask()).prompt_tokens_details.cached_tokens).toBe(start);
  await readAhead();
  const again = await ask();
  expect(again.prompt_tokens_details.cached_tokens).toBe(again.prompt_tokens - 1);
});

test('a reply that reaches the cap says that it was cut', async () => {
  const { post } = await setUp([{ text: 'A long reply' }]);
  const { choices, usage } = await lastChunk(await post({ ...question, max_tokens: 4 }));
  expect([choices[0].finish_reason, usage.completion_tokens]).toEqual(['length', 4]);
});

test('a browser that leaves frees the model for the next request', async () => {
  function* endless() {
    while (true) yield 'x';
  }
  const { post } = await setUp([{ text: endless() }, { text: 'Next' }], {
    contextSize: Number.MAX_SAFE_INTEGER,
  });
  const browser = new AbortController();
  await reading(await post({ ...question, max_tokens: 1e9 }, browser.signal))(/"x"/);
  const next = post(question);
  browser.abort();
  expect((await lastChunk(await next)).usage.completion_tokens).toBe(4);
});

test('a conversation that does not fit is refused, not trimmed', async () => {
  const { post, prompts } = await setUp([], { contextSize: 500 });
  const response = await post({ ...question, messages: [{ role: 'user', content: 'x'.repeat(400) }] });
  expect((await response.json()).error.code).toBe('context_length_exceeded');
  expect(prompts).toEqual([]);
});
