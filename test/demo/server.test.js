import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings, withEnvFile } from '../../demo/server/settings.ts';
import { answer, key, listen, mockProvider, question } from '../proxy/harness.js';
import { installStandIn, signIn, startDemo } from './start-demo.js';

async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'agent-chat-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

function start(args, env) {
  const demo = startDemo(args, env);
  onTestFinished(() => demo.child.kill());
  return demo;
}

const ask = async (address, { origin = address, route = 'agent', session } = {}) =>
  fetch(`${address}/api/${route}/chat/completions`, {
    method: 'POST',
    headers: { origin, ...(session ?? (await signIn(address))) },
    body: JSON.stringify(question),
  });

test('--scripted serves the pages, the widget and replies that say they are scripted', async () => {
  const address = await start(['--scripted']).address();
  const get = (path) => fetch(address + path);
  expect(await (await get('/api/demo')).json()).toEqual({
    state: 'ready',
    source: 'scripted',
    model: 'scripted',
    agent: {},
  });
  expect(await (await get('/')).text()).toContain('data-page="overview"');
  expect(await (await get('/orders?region=West')).text()).toContain('data-page="orders"');
  expect((await get('/assets/main.js')).status).toBe(200);
  expect((await get('/agent-chat/agent-chat.js')).headers.get('content-type')).toContain('javascript');
  for (const path of ['/missing', '/package.json', '/assets/..%2Fserver%2Fmain.js']) {
    expect((await get(path)).status).toBe(404);
  }
  expect(await (await ask(address)).text()).toContain('scripted');
});

test('the proxies and the report answer only a session that is signed in', async () => {
  const address = await start(['--scripted']).address();
  const session = await signIn(address);
  const statuses = async (session) => [
    (await ask(address, { session })).status,
    (await ask(address, { session, route: 'tour' })).status,
    (await fetch(`${address}/api/report`, { headers: session })).status,
  ];
  const post = (form, origin = address) =>
    fetch(address, {
      method: 'POST',
      headers: { ...session, origin },
      body: new URLSearchParams(form),
      redirect: 'manual',
    });

  expect(await statuses({})).toEqual([401, 401, 401]);
  expect((await post({ 'sign-out': '' }, 'https://other.example')).status).toBe(403);
  expect((await post({ account: 'S-12' })).status, 'staff sign in on their own page').toBe(400);
  expect(await statuses(session)).toEqual([200, 200, 200]);
  await post({ 'sign-out': '' });
  expect(await statuses(session)).toEqual([401, 401, 401]);
});

test('a provider from the environment is reached through the proxy, by its own pages only', async () => {
  const { baseURL, requests } = await mockProvider();
  const address = await start([], {
    OPENAI_BASE_URL: baseURL,
    OPENAI_API_KEY: key,
    OPENAI_MODEL: 'mine',
  }).address();
  expect(await (await fetch(`${address}/api/demo`)).json()).toEqual({
    state: 'ready',
    source: 'provider',
    model: 'mine',
    agent: {},
  });
  expect(await (await ask(address)).text()).toBe(answer);
  expect((await ask(address, { origin: 'https://other.example' })).status).toBe(403);
  expect(requests).toMatchObject([{ body: { model: 'mine' }, headers: { authorization: `Bearer ${key}` } }]);
});

test('a port in use is named', async () => {
  const { port } = new URL(await listen(() => {}));
  const { code, output } = await start(['--scripted', '--port', port]).ended;
  expect([code, output]).toEqual([1, expect.stringContaining(`Port ${port} is in use`)]);
});

test('with no model to be had, it says why and what else works, and only the tour answers', async () => {
  const hub = await listen((_, response) => response.writeHead(403).end());
  const cache = await temporaryFolder();
  const demo = start([], { HF_ENDPOINT: hub, AGENT_CHAT_CACHE: cache });
  const address = await demo.address();
  await demo.printed(/HTTP 403.*tour.*OPENAI_API_KEY.*--model-file/s);
  expect(await (await fetch(`${address}/api/demo`)).json()).toEqual({
    state: 'unavailable',
    cause: expect.stringContaining('HTTP 403'),
  });
  expect((await (await ask(address)).json()).error.message).toContain('The embedded model is not ready');
  expect(await (await ask(address, { route: 'tour' })).text()).toContain('scripted');
  expect(await readdir(cache), 'the runtime is not installed for nothing').toEqual(['models']);
});

test('the address comes before the download, and an interrupted one leaves no model file', async () => {
  const hub = await listen((request, response) => {
    response.writeHead(200, { etag: 'a'.repeat(64), 'content-length': 1000 });
    if (request.method === 'HEAD') response.end();
    else response.write(Buffer.alloc(500));
  });
  const cache = await temporaryFolder();
  await installStandIn(cache);
  const { child, printed, ended, address } = start([], { HF_ENDPOINT: hub, AGENT_CHAT_CACHE: cache });
  await printed(/^The demo is at .*50%/s);
  expect(await (await fetch(`${await address()}/api/demo`)).json()).toEqual({
    state: 'preparing',
    progress: { activity: expect.stringContaining('Downloading Qwen3-4B'), percent: 50 },
  });
  child.kill('SIGINT');
  await ended;
  expect(await readdir(join(cache, 'models'))).toEqual(['Qwen3-4B-Q4_K_M.gguf.unverified']);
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
