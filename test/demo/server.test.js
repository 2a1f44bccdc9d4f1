import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings, withEnvFile } from '../../demo/server/settings.ts';
import { answer, key, listen, mockProvider, question } from '../proxy/harness.js';

const main = fileURLToPath(new URL('../../demo/build/server/main.js', import.meta.url));

/** Empty values hide whatever the developer's own .env sets. */
const unset = {
  OPENAI_API_KEY: '',
  OPENAI_BASE_URL: '',
  OPENAI_MODEL: '',
  AGENT_CHAT_MODEL_FILE: '',
  PORT: '0',
};

async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'agent-chat-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

function start(args, env) {
  const child = spawn(process.execPath, [main, ...args], { env: { ...unset, ...env } });
  onTestFinished(() => child.kill());
  let output = '';
  const record = (text) => {
    output += text;
  };
  child.stdout.on('data', record);
  child.stderr.on('data', record);
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  async function printed(pattern) {
    while (!pattern.test(output)) {
      await Promise.race([once(child.stdout, 'data'), ended.then(() => Promise.reject(new Error(output)))]);
    }
    return output.match(pattern)[0];
  }
  return { child, ended, printed, address: () => printed(/http:\/\/127\.0\.0\.1:\d+(?=\/\n)/) };
}

const ask = (address, origin = address) =>
  fetch(`${address}/api/agent/chat/completions`, {
    method: 'POST',
    headers: { origin },
    body: JSON.stringify(question),
  });

test('--scripted serves the pages, the widget and replies that say they are scripted', async () => {
  const address = await start(['--scripted']).address();
  const get = (path) => fetch(address + path);
  expect(await (await get('/api/demo')).json()).toEqual({ source: 'scripted', model: 'scripted', agent: {} });
  expect(await (await get('/')).text()).toContain('data-page="overview"');
  expect(await (await get('/orders?region=West')).text()).toContain('data-page="orders"');
  expect((await get('/assets/main.js')).status).toBe(200);
  expect((await get('/agent-chat/agent-chat.js')).headers.get('content-type')).toContain('javascript');
  for (const path of ['/missing', '/package.json', '/assets/..%2Fserver%2Fmain.js']) {
    expect((await get(path)).status).toBe(404);
  }
  expect(await (await ask(address)).text()).toContain('scripted');
});

test('a provider from the environment is reached through the proxy, by its own pages only', async () => {
  const { baseURL, requests } = await mockProvider();
  const address = await start([], {
    OPENAI_BASE_URL: baseURL,
    OPENAI_API_KEY: key,
    OPENAI_MODEL: 'mine',
  }).address();
  expect(await (await fetch(`${address}/api/demo`)).json()).toEqual({
    source: 'provider',
    model: 'mine',
    agent: {},
  });
  expect(await (await ask(address)).text()).toBe(answer);
  expect((await ask(address, 'https://other.example')).status).toBe(403);
  expect(requests).toMatchObject([{ body: { model: 'mine' }, headers: { authorization: `Bearer ${key}` } }]);
});

test('a port in use is named', async () => {
  const { port } = new URL(await listen(() => {}));
  const { code, output } = await start(['--scripted', '--port', port]).ended;
  expect([code, output]).toEqual([1, expect.stringContaining(`Port ${port} is in use`)]);
});

test('with no model to be had, it says why, names the three options and stops', async () => {
  const hub = await listen((_, response) => response.writeHead(403).end());
  const { code, output } = await start([], { HF_ENDPOINT: hub, AGENT_CHAT_CACHE: await temporaryFolder() })
    .ended;
  expect(code).toBe(1);
  expect(output).toMatch(/HTTP 403.*OPENAI_API_KEY.*--model-file.*--scripted/s);
});

test('an interrupted download leaves no file', async () => {
  const hub = await listen((request, response) => {
    response.writeHead(200, { etag: 'a'.repeat(64), 'content-length': 1000 });
    if (request.method === 'HEAD') response.end();
    else response.write(Buffer.alloc(500));
  });
  const cache = await temporaryFolder();
  const { child, printed, ended } = start([], { HF_ENDPOINT: hub, AGENT_CHAT_CACHE: cache });
  await printed(/50%/);
  expect(await readdir(join(cache, 'models'))).toHaveLength(1);
  child.kill('SIGINT');
  await ended;
  expect(await readdir(join(cache, 'models'))).toEqual([]);
});

test('.env fills in what the environment leaves unset', async () => {
  const path = join(await temporaryFolder(), '.env');
  await writeFile(path, '# A comment\nOPENAI_API_KEY="from-file"\nOPENAI_MODEL=from-file\n');
  const { model } = readSettings([], withEnvFile(path, { OPENAI_MODEL: 'from-environment' }));
  expect(model).toMatchObject({ source: 'provider', apiKey: 'from-file', model: 'from-environment' });
});

test.each([
  [['--scripted'], 'scripted'],
  [['--model-file', 'mine.gguf'], 'embedded'],
])('%j wins over a key in the environment', (args, source) => {
  expect(readSettings(args, { OPENAI_API_KEY: key }).model.source).toBe(source);
});
