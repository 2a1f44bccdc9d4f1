import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { expect, test } from '@playwright/test';
import { chatWrapperFor } from '../../demo/build/server/embedded/chat-format.js';
import { promptOf } from '../../demo/build/server/embedded/chat-request.js';
import { loadEngine } from '../../demo/build/server/embedded/engine.js';
import { download } from '../../demo/build/server/embedded/files/download.js';
import { createReporter } from '../../demo/build/server/embedded/files/progress.js';
import { loadRuntime } from '../../demo/build/server/embedded/files/runtime.js';
import { readSettings } from '../../demo/build/server/settings.js';
import { obtainGpt2File } from './gpt2-file.js';

// The demo's embedded server on the real node-llama-cpp.

const choice = readSettings([], { ...process.env, OPENAI_API_KEY: '', OPENAI_BASE_URL: '' }).model;
let runtime;

test.beforeAll(async () => {
  runtime = await loadRuntime(
    choice.cacheFolder,
    createReporter(console.log, () => {}),
  );
});

test('a download that is dropped again and again carries on, and is whole', async () => {
  const bytes = randomBytes(600_000);
  let drops = 0;
  const hub = createServer((request, response) => {
    const [from = 0, to = bytes.length - 1] = request.headers.range?.match(/\d+/g).map(Number) ?? [];
    const part = bytes.subarray(from, to + 1);
    const range = request.headers.range && { 'content-range': `bytes ${from}-${to}/${bytes.length}` };
    response.writeHead(range ? 206 : 200, {
      'accept-ranges': 'bytes',
      'content-length': part.length,
      ...range,
    });
    if (request.method === 'HEAD' || part.length < 2 || drops === 5) return response.end(part);
    drops++;
    response.write(part.subarray(0, part.length / 2), () => response.destroy());
  }).listen(0, '127.0.0.1');
  await once(hub, 'listening');
  const url = `http://127.0.0.1:${hub.address().port}/model.gguf`;
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  const path = test.info().outputPath('model.gguf');
  await download(runtime, { url, sha256, bytes: bytes.length }, path, () => {}).finally(() => hub.close());
  expect([drops, bytes.equals(await readFile(path))]).toEqual([5, true]);
  expect(await readdir(test.info().outputDir)).toEqual(['model.gguf']);
});

test('SmolLM3 is prompted in the format of its template, with calls and results in tags', () => {
  const call = { id: 'a', function: { name: 'weather', arguments: '{"city":"Rome"}' } };
  const { history, functions } = promptOf({
    tools: [{ function: { name: 'weather', parameters: { type: 'object' } } }],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Rome?' },
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'a', content: '{"celsius":18}' },
    ],
  });
  const wrapper = chatWrapperFor(runtime, {
    fileInfo: { metadata: { general: { architecture: 'smollm3' } } },
  });
  const { contextText } = wrapper.generateContextState({
    chatHistory: history,
    availableFunctions: functions,
  });
  const [, system, ...turns] = String(contextText).split('<|im_start|>');
  expect(system).toMatch(
    /^system\n## Metadata\n\n.*\/no_think\n\n## Custom Instructions\n\nBe brief.\n\n### Tools\n\n.*<tools>\n.*"weather".*\n<\/tools>/s,
  );
  expect(turns).toEqual([
    'user\nRome?<|im_end|>\n',
    'assistant\n<think>\n\n</think>\n<tool_call>\n{"name": "weather", "arguments": {"city": "Rome"}}\n</tool_call><|im_end|>\n',
    'user\n<tool_response>\n{"celsius":18}\n</tool_response><|im_end|>\n',
    'assistant\n<think>\n\n</think>\n',
  ]);
});

test('a start that was read ahead is not read again, and does not change the reply', async () => {
  const engine = await loadEngine(runtime, await obtainGpt2File(choice));
  const { signal } = new AbortController();
  const system = { role: 'system', content: 'You answer questions about the capitals of the world.' };
  async function ask() {
    let text = '';
    const onText = (piece) => {
      text += piece;
    };
    const prompt = promptOf({
      messages: [system, { role: 'user', content: 'What is the capital of Italy?' }],
    });
    return { ...(await engine.generate({ ...prompt, maxTokens: 4, temperature: 0, signal, onText })), text };
  }
  const cold = await ask();
  expect(cold).toMatchObject({
    cachedTokens: 0,
    outputTokens: 4,
    cutShort: true,
    text: expect.stringMatching(/\S/),
  });

  await engine.readAhead(promptOf({ messages: [{ role: 'system', content: 'Another page.' }] }), signal);
  await engine.readAhead(promptOf({ messages: [system] }), signal);
  const warm = await ask();
  expect([warm.text, warm.cachedTokens > 10]).toEqual([cold.text, true]);
});
