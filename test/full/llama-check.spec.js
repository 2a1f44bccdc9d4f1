import { expect, test } from '@playwright/test';
import { startCommand } from '../proxy/start-command.js';
import { ensureLlamaServer, startLlamaServer } from './llama-server.js';

const apiKey = 'llama-0123456789';

// The model is real but tiny, and calls no tool unless it is forced to.
test('--check names what is wrong with a real llama-server', async () => {
  test.setTimeout(600_000);
  const program = ensureLlamaServer();
  test.skip(!program, 'There is no llama-server, and no micromamba to install it.');
  const { baseURL, stop } = await startLlamaServer(program, apiKey);
  async function failuresWith(args, key = apiKey) {
    const usual = '--check --provider llama.cpp --model any --origin https://shop.example --auth anonymous';
    const env = { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: key, AGENT_CHAT_MAX_OUTPUT_TOKENS: '20' };
    const { code, output } = await startCommand([...usual.split(' '), ...args], env).ended;
    expect(code).toBe(1);
    return output.match(/(?<=FAIL {2}).*/g);
  }
  try {
    expect(await failuresWith([], 'llama-wrong-key')).toEqual([expect.stringContaining('OPENAI_API_KEY')]);
    expect(await failuresWith(['--base-url', baseURL.replace('/v1', '/api')])).toEqual([
      expect.stringContaining(`to ${baseURL},`),
    ]);
    expect(await failuresWith(['--embedding-model', 'any'])).toEqual([
      expect.stringMatching(/--max-output-tokens \S+$/),
      expect.stringContaining('--embeddings'),
    ]);
  } finally {
    await stop();
  }
});
