import { getRequestListener } from '@hono/node-server';
import { createAgent } from 'agent-chat';
import { createProxy } from 'agent-chat/proxy';
import { expect, test } from 'vitest';
import { completionsHandler } from '../../demo/server/embedded/chat/completions.ts';
import { dialectFor, writeCalls } from '../../demo/server/embedded/chat/dialect.ts';
import { loadEngine } from '../../demo/server/embedded/engine.ts';
import { listen, question, reading, settings } from '../proxy/harness.js';

/** Stands in for node-llama-cpp. A token is a byte, and each reply is the next of `replies`. */
function fakeRuntime(replies, { template = '', contextSize = 12_000 } = {}) {
  let held = [];
  const prompts = [];
  const sequence = {
    get nextTokenIndex() {
      return held.length;
    },
    async adaptStateToTokens(tokens) {
      const different = held.findIndex((token, index) => token !== tokens[index]);
      if (different >= 0) held = held.slice(0, different);
    },
    evaluateWithoutGeneratingNewTokens: async (tokens) => held.push(...tokens),
    async *evaluate(tokens) {
      held.push(...tokens);
      prompts.push(String(Buffer.from(held)));
      const reply = replies.shift();
      yield* typeof reply === 'string' ? Buffer.from(reply) : reply;
    },
  };
  const model = {
    trainContextSize: contextSize,
    tokens: { bos: null },
    fileInfo: { metadata: { tokenizer: { chat_template: template } } },
    detokenize: (tokens) => String(Buffer.from(tokens)),
    createContext: async () => ({ contextSize, getSequence: () => sequence }),
  };
  const render = (chatHistory) =>
    chatHistory.map((item) => `[${item.type}]${item.text ?? item.response}`).join('');
  const runtime = {
    getLlama: async () => ({
      cpuMathCores: 1,
      loadModel: async () => model,
      createGrammar: async () => ({}),
    }),
    resolveChatWrapper: () => ({
      generateContextState: ({ chatHistory }) => ({
        contextText: { tokenize: () => [...Buffer.from(render(chatHistory))] },
      }),
    }),
    InputLookupTokenPredictor: Object,
    LlamaGrammarEvaluationState: Object,
  };
  return { runtime, prompts };
}

async function setUp(replies, options) {
  const { runtime, prompts } = fakeRuntime(replies, options);
  const fetch = completionsHandler(await loadEngine(runtime, 'model.gguf'));
  const proxy = createProxy(settings({ baseURL: 'http://127.0.0.1/v1', fetch }));
  const endpoint = await listen(getRequestListener(proxy, { overrideGlobalObjects: false }));
  const post = (body, signal) =>
    globalThis.fetch(`${endpoint}/chat/completions`, { method: 'POST', body: JSON.stringify(body), signal });
  return { endpoint, post, prompts };
}

const lastChunk = async (response) =>
  JSON.parse((await response.text()).match(/data: (.*)\n\ndata: \[DONE\]/)[1]);

test.each(['', '<tool_call>'])(
  'the SDK runs the calls of a model whose template is "%s"',
  async (template) => {
    const notes = ['a "{" and a \\', '你好'];
    const calls = notes.map((note) => ({ name: 'save', arguments: { note, more: { nested: true } } }));
    const { endpoint, prompts } = await setUp(
      [`Saving.${writeCalls(calls, dialectFor(template))}`, 'Saved 好 <3'],
      {
        template,
      },
    );
    const saved = [];
    const save = {
      name: 'save',
      description: 'Save a note.',
      inputSchema: { type: 'object', properties: { note: { type: 'string' }, more: { type: 'object' } } },
      execute: ({ note }) => ({ receipt: `R${saved.push(note)}` }),
    };
    const run = await (await createAgent({ endpoint, tools: [save] }).newSession()).send('Save both');

    expect(run).toMatchObject({ status: 'completed', text: 'Saved 好 <3' });
    expect(saved).toEqual(notes);
    expect(prompts[0]).toMatch(/- save\(note\?: string, more\?: object\): Save a note\..*Today: /s);
    expect(prompts[1].split('Save both')[0]).toBe(prompts[0].split('Save both')[0]);
    expect(prompts[1]).toMatch(/R1.*R2/s);
  },
);

test('a repeated start is not read again, and usage says so', async () => {
  const { post, prompts } = await setUp(['One', 'Two']);
  const first = await lastChunk(await post(question));
  const second = await lastChunk(await post(question));
  const { length } = prompts[0];
  expect(prompts[1]).toBe(prompts[0]);
  expect(first.usage).toMatchObject({
    prompt_tokens: length,
    completion_tokens: 3,
    total_tokens: length + 3,
  });
  expect([first, second].map(({ usage }) => usage.prompt_tokens_details.cached_tokens)).toEqual([
    0,
    length - 1,
  ]);
});

test('a reply that reaches the cap says that it was cut', async () => {
  const { post } = await setUp(['A long reply']);
  const { choices, usage } = await lastChunk(await post({ ...question, max_tokens: 4 }));
  expect([choices[0].finish_reason, usage.completion_tokens]).toEqual(['length', 4]);
});

test('a browser that leaves frees the model for the next request', async () => {
  async function* endless() {
    while (true) yield await new Promise((resolve) => setImmediate(resolve, 120));
  }
  const { post } = await setUp([endless(), 'Next'], { contextSize: Number.MAX_SAFE_INTEGER });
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
