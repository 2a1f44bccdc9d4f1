import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { SignJWT } from 'jose';
import { expect, onTestFinished, test } from 'vitest';
import {
  answer,
  event,
  key,
  listen,
  mockProvider,
  origin,
  question,
  reading,
  refusal,
  streamHeaders,
  usage,
} from './harness.js';
import { startCommand } from './start-command.js';

const environment = {
  OPENAI_BASE_URL: 'http://127.0.0.1:1/v1',
  OPENAI_API_KEY: key,
  OPENAI_MODEL: 'real-model',
  AGENT_CHAT_ORIGINS: origin,
  AGENT_CHAT_AUTH: 'anonymous',
  PORT: '0',
};

function start(args, env, command) {
  const running = startCommand(args, { ...environment, ...env }, command);
  onTestFinished(() => running.child.kill('SIGKILL'));
  return running;
}

async function serve(args = [], { reply, env } = {}) {
  const provider = await mockProvider(reply);
  const running = start(['--base-url', provider.baseURL, ...args], env);
  const { url, metricsUrl } = await running.logged('listening');
  const post = (body = question, init) =>
    fetch(`${url}/chat/completions`, { method: 'POST', body: JSON.stringify(body), ...init });
  return { ...provider, ...running, url, metricsUrl, post };
}

const begin = (response) => response.writeHead(200, streamHeaders).write(event('One'));
const withUsage = (response) =>
  response.writeHead(200, streamHeaders).end(`${event('Hi')}${usage(900, 100)}data: [DONE]\n\n`);

test('it serves on loopback, and is healthy and ready', async () => {
  const { url, post, requests } = await serve();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await (await post()).text()).toBe(answer);
  expect(requests[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(await (await fetch(`${url}/health`)).json()).toEqual({ status: 'ok' });
  expect(await (await fetch(`${url}/ready?probe`)).json()).toEqual({ status: 'ready' });
  expect((await fetch(`${url}/agent-chat/agent-chat.js`)).status).toBe(404);
});

test('it reads a compressed reply, follows no redirect, and passes on a refusal', async () => {
  const replies = [
    (response) =>
      response.writeHead(200, { ...streamHeaders, 'content-encoding': 'gzip' }).end(gzipSync(answer)),
    (response) => response.writeHead(307, { location: '/elsewhere' }).end(),
    (response) => response.writeHead(204).end(),
    (response) => response.writeHead(429, { 'retry-after': '7' }).end('{}'),
    (response) => response.destroy(),
  ];
  const { post, requests } = await serve([], { reply: (response, count) => replies[count - 1](response) });
  expect(await (await post()).text()).toBe(answer);
  expect(await refusal(post())).toEqual([424, 'upstream_not_found']);
  expect(await refusal(post())).toEqual([424, 'upstream_not_found']);
  expect((await post()).headers.get('retry-after')).toBe('7');
  expect(await refusal(post())).toEqual([502, 'upstream_unreachable']);
  expect(requests).toHaveLength(5);
});

test('a break on either side of a stream reaches the other', async () => {
  const { post, requests, child, ended } = await serve([], { reply: begin });
  await (await post()).body.cancel();
  await requests[0].closed;
  const read = reading(await post());
  await read(/One/);
  requests[1].response.destroy();
  expect(await read()).toContain('upstream_interrupted');
  child.kill();
  expect(await ended).toMatchObject({ code: 0, errors: '' });
});

test('--help needs no settings', async () => {
  const { code, output } = await start(['--help'], { OPENAI_MODEL: '' }).ended;
  expect([code, output]).toEqual([
    0,
    expect.stringMatching(/^Usage.*--jwks-url <url> +AGENT_CHAT_JWKS_URL/s),
  ]);
});

test('a wrong setting stops it at the start', async () => {
  const { code, errors } = await start(['--port', 'many']).ended;
  expect([code, errors]).toEqual([2, expect.stringContaining('--port (PORT) must be')]);
});

test.each(['--port', '--metrics-port'])('a %s in use is named', async (flag) => {
  const { port } = new URL(await listen(() => {}));
  const { code, errors } = await start([flag, port]).ended;
  expect([code, errors]).toEqual([
    1,
    expect.stringContaining(`port ${port} is in use. Choose another with ${flag}`),
  ]);
});

test('a server that is not Redis stops it, without the password being shown', async () => {
  const { host } = new URL(await listen(() => {}));
  const { code, errors } = await start([], { AGENT_CHAT_REDIS_URL: `redis://:hunter2@${host}` }).ended;
  expect([code, errors]).toEqual([1, expect.stringContaining('AGENT_CHAT_REDIS_URL: Redis cannot be used')]);
  expect(errors).not.toContain('hunter2');
});

test('an optional package is needed only for its own setting, and is then asked for', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'without-peers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync('dist/shared', join(folder, 'shared'), { recursive: true });
  cpSync('dist/sdk/base', join(folder, 'sdk/base'), { recursive: true });
  cpSync('dist/proxy', join(folder, 'proxy'), { recursive: true });
  cpSync('dist/server', join(folder, 'server'), { recursive: true });
  cpSync('package.json', join(folder, 'package.json'));
  for (const name of Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies)) {
    mkdirSync(join(folder, 'node_modules', name, '..'), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
  }
  const command = join(folder, 'proxy/bin.js');
  await start([], {}, command).logged('listening');
  const signIn = { AGENT_CHAT_AUTH: 'api-keys', AGENT_CHAT_API_KEYS: JSON.stringify([{ key, user: 'u1' }]) };
  for (const [name, env] of Object.entries({
    ioredis: { AGENT_CHAT_REDIS_URL: 'redis://127.0.0.1:1' },
    'better-sqlite3': { ...signIn, AGENT_CHAT_SESSIONS: ':memory:' },
    pg: { ...signIn, AGENT_CHAT_SESSIONS: 'postgres://127.0.0.1:1/shop' },
  })) {
    const { code, errors } = await start([], env, command).ended;
    expect([code, errors]).toEqual([1, expect.stringContaining(`npm install ${name}`)]);
  }
});

test('a log line names the caller as text, and holds no message or credential', async () => {
  const secret = 's'.repeat(32);
  const user = 'ada\u2028\u009b"}{"level":"error';
  const token = await new SignJWT({ sub: user, aud: 'shop' })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime('5m')
    .sign(Buffer.from(secret));
  const args = ['--auth', 'jwt', '--jwt-audience', 'shop', '--price', 'real-model=1/10'];
  const { post, child, ended, entries } = await serve(args, {
    reply: withUsage,
    env: { AGENT_CHAT_JWT_SECRET: secret },
  });
  await (await post(question, { headers: { authorization: `Bearer ${token}` } })).text();
  await (await post()).text();
  child.kill();
  const { output, errors } = await ended;
  expect(entries('request')).toMatchObject([
    { level: 'info', status: 200, user, address: '127.0.0.1', model: 'real-model', cost: 0.0019 },
    { level: 'warn', status: 401, code: 'unauthorized' },
  ]);
  for (const hidden of [key, secret, token, 'Hello', '\u2028', '\u009b'])
    expect(output).not.toContain(hidden);
  expect(errors).toBe('');
});

test('metrics are on their own port, and callers cannot add series to them', async () => {
  const reply = (response, count) => (count === 1 ? withUsage(response) : begin(response));
  const { url, metricsUrl, post } = await serve(['--metrics-port', '0', '--price', 'real-model=1/10'], {
    reply,
  });
  await (await post()).text();
  for (const name of ['made-up-1', 'made-up-2']) {
    await post({ ...question, model: name });
    await fetch(`${url}/${name}`);
  }
  const open = await post();
  const text = await (await fetch(metricsUrl)).text();
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'agent_chat_requests_total{route="chat",alias="default",status="200",code=""} 1',
      'agent_chat_requests_total{route="chat",alias="",status="400",code="unknown_model"} 2',
      'agent_chat_request_duration_seconds_count{route="chat",alias="default"} 1',
      'agent_chat_first_output_seconds_count{route="chat",alias="default"} 1',
      'agent_chat_tokens_total{alias="default",model="real-model",kind="input"} 900',
      'agent_chat_tokens_total{alias="default",model="real-model",kind="output"} 100',
      'agent_chat_cost_total{alias="default",model="real-model"} 0.0019',
      'agent_chat_open_streams 1',
    ]),
  );
  expect(text).not.toContain('made-up');
  expect((await fetch(`${url}/metrics`)).status).toBe(404);
  await open.body.cancel();
});

test("a request's session and run are in its log line, and in no metric", async () => {
  const { metricsUrl, post, logged } = await serve(['--metrics-port', '0']);
  const headers = { 'agent-chat-session': 'theSession', 'agent-chat-run': 'theRun' };
  await (await post(question, { headers })).text();
  expect(await logged('request')).toMatchObject({ sessionId: 'theSession', runId: 'theRun' });
  const metrics = await (await fetch(metricsUrl)).text();
  expect(metrics).toContain('agent_chat_requests_total{route="chat"');
  expect(metrics).not.toMatch(/theSession|theRun/);
});

test("the widget's files are served to any origin, and only hashed ones are cached for good", async () => {
  const { url } = await serve(['--widget-path', '/agent-chat/']);
  for (const name of readdirSync('dist/browser')) {
    const response = await fetch(`${url}/agent-chat/${name}?v=1`, {
      headers: { origin: 'https://other.example' },
    });
    expect(await response.text()).toBe(readFileSync(`dist/browser/${name}`, 'utf8'));
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'text/javascript; charset=utf-8',
      'content-encoding': 'gzip',
      'access-control-allow-origin': '*',
      'cache-control': /-[\w-]{8}\.js$/.test(name) ? expect.stringContaining('immutable') : 'no-cache',
    });
    const headers = { 'if-none-match': response.headers.get('etag') };
    expect((await fetch(`${url}/agent-chat/${name}`, { headers })).status).toBe(304);
  }
  for (const path of [
    '../proxy/bin.js',
    '..%2fproxy%2fbin.js',
    '%2e%2e/proxy/bin.js',
    '..\\proxy\\bin.js',
    '',
  ]) {
    const { statusCode } = await new Promise((done) => get(url, { path: `/agent-chat/${path}` }, done));
    expect([400, 404]).toContain(statusCode);
  }
});

test('on SIGTERM it takes no new connection, lets a stream finish and exits with 0', async () => {
  const { url, post, child, ended, logged, requests } = await serve([], { reply: begin });
  const read = reading(await post());
  await read(/One/);
  child.kill('SIGTERM');
  expect(await logged('draining')).toMatchObject({ openStreams: 1 });
  await expect.poll(() => fetch(`${url}/health`).catch(() => 'refused'), { timeout: 10_000 }).toBe('refused');
  requests[0].response.end(answer);
  expect(await read()).toBe(event('One') + answer);
  expect(await ended).toMatchObject({ code: 0, errors: '' });
});

test('after the grace period, open requests are told to try again and are settled', async () => {
  const reply = (response, count) => count === 1 && begin(response);
  const { post, child, ended, entries, requests } = await serve(['--shutdown-grace-ms', '50'], { reply });
  const read = reading(await post());
  await read(/One/);
  requests[0].response.write('data: {"half an ev');
  const unanswered = [post(), post({ ...question, stream: false })];
  await expect.poll(() => requests.length, { timeout: 10_000 }).toBe(3);
  child.kill('SIGINT');

  const fault = { error: { code: 'shutting_down', status: 503 } };
  expect(JSON.parse((await read()).replace(`${event('One')}data: `, ''))).toMatchObject(fault);
  for (const response of await Promise.all(unanswered)) {
    expect([response.status, await response.json()]).toMatchObject([503, fault]);
  }
  await Promise.all(requests.map(({ closed }) => closed));
  expect(await ended).toMatchObject({ code: 0, errors: '' });
  expect(entries('request')).toMatchObject(
    Array(3).fill({ code: 'shutting_down', chargedTokens: expect.any(Number) }),
  );
});

test('during the delay it is not ready but still serves, and a second signal ends it at once', async () => {
  const { url, post, child, ended, logged } = await serve(['--shutdown-delay-ms', '600000']);
  child.kill('SIGTERM');
  await logged('draining');
  const ready = await fetch(`${url}/ready`);
  expect([ready.status, await ready.json()]).toEqual([503, { status: 'draining' }]);
  expect(await (await post()).text()).toBe(answer);
  child.kill('SIGTERM');
  expect((await ended).code).toBe(143);
});

const hasOpenssl = !spawnSync('openssl', ['version']).error;

test.runIf(hasOpenssl)('a provider is reached over HTTPS only if its certificate is trusted', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'agent-chat-tls-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const making = [
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1',
    '-subj /CN=provider -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem',
  ];
  spawnSync('openssl', making.join(' ').split(' '), { cwd: folder });
  const [keyFile, certificate] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const seen = [];
  const provider = createSecureServer(
    { key: readFileSync(keyFile), cert: readFileSync(certificate) },
    (request, response) => {
      seen.push(request.headers.authorization);
      response.writeHead(200, streamHeaders).end(answer);
    },
  ).listen(0, '127.0.0.1');
  onTestFinished(() => provider.close().closeAllConnections());
  await once(provider, 'listening');

  async function post(env) {
    const { logged } = start(['--base-url', `https://127.0.0.1:${provider.address().port}/v1`], env);
    const { url } = await logged('listening');
    return fetch(`${url}/chat/completions`, { method: 'POST', body: JSON.stringify(question) });
  }
  expect(await refusal(post())).toEqual([502, 'upstream_unreachable']);
  expect(await (await post({ NODE_EXTRA_CA_CERTS: certificate })).text()).toBe(answer);
  expect(seen).toEqual([`Bearer ${key}`]);
});

test('cached input is logged, priced and counted apart', async () => {
  const counts = { prompt_tokens: 1000, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 800 } };
  const reply = (response) =>
    response.writeHead(200, streamHeaders).end(`data: ${JSON.stringify({ usage: counts })}\n\n${answer}`);
  const args = ['--metrics-port', '0', '--price', 'real-model=10/20/1'];
  const { post, logged, metricsUrl } = await serve(args, { reply });
  await (await post()).text();
  expect(await logged('request')).toMatchObject({ inputTokens: 1000, cachedInputTokens: 800, cost: 0.0028 });
  expect(await (await fetch(metricsUrl)).text()).toContain(
    'agent_chat_cache_tokens_total{alias="default",model="real-model",kind="read"} 800',
  );
});

test('a cause is logged with its flag, in each request and in one warning', async () => {
  const { post, child, ended, entries } = await serve();
  for (let count = 0; count < 3; count++)
    await post(question, { headers: { origin: 'https://www.example' } });
  child.kill();
  await ended;
  const cause = expect.stringMatching(/www\.example.*--origin \(AGENT_CHAT_ORIGINS\)/);
  expect(entries('request')).toMatchObject(Array(3).fill({ cause }));
  expect(entries('warning')).toMatchObject([{ code: 'origin_not_allowed', cause }]);
});
