import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { SignJWT } from 'jose';
import { describe, expect, onTestFinished, test } from 'vitest';
import { event, key, listen, origin, streamHeaders, usage } from './harness.js';
import { startCommand } from './start-command.js';

const listed = ['other', 'real-model', 'real-model-2', 'embedder'];
const send = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const refusing = (status, message, more) => (_, response) =>
  send(response, status, { error: { message, ...more } });
const saying = (text) => (_, response) =>
  response.writeHead(200, streamHeaders).end(`${event(text)}data: [DONE]\n\n`);
const hasResult = ({ messages }) => messages.some(({ role }) => role === 'tool');

/** Plays a sound model that reads the last `contextWords` of a prompt, a token for each. */
const sound =
  (contextWords = Infinity) =>
  (body, response) => {
    const words = JSON.stringify(body.messages).split(' ').slice(-contextWords);
    const [name, args] = [body.tools?.[0].function.name, '{"order":"A-17"}'];
    const delta =
      name && !hasResult(body)
        ? {
            reasoning_content: 'Hm.',
            tool_calls: [{ index: 0, id: 'c1', function: { name, arguments: args } }],
          }
        : { content: `${words.join(' ').match(/\d{5}|(?<=password is )\w+/g)}` };
    const chunk = JSON.stringify({ choices: [{ index: 0, delta, finish_reason: 'stop' }] });
    response.writeHead(200, streamHeaders).end(`data: ${chunk}\n\n${usage(words.length, 5)}data: [DONE]\n\n`);
  };

/** Runs the built command against a mock provider on loopback. */
async function check({ chat = sound(), path = '/v1', lists = true, args = [], env } = {}) {
  const bodies = [];
  const url = await listen(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${key}`)
      return refusing(401, `Incorrect API key provided: ${request.headers.authorization}`)(null, response);
    if (request.url === '/v1/models' && lists)
      return send(response, 200, { data: listed.map((id) => ({ id })) });
    if (request.url.startsWith('/page'))
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Welcome</h1>');
    if (!/^\/v1\/(chat\/completions|embeddings)$/.test(request.url))
      return response.writeHead(404).end('404 page not found');
    const body = await json(request);
    bodies.push(body);
    if (!listed.includes(body.model))
      return refusing(404, `The model ${body.model} does not exist`, { code: 'model_not_found' })(
        body,
        response,
      );
    if (body.input)
      return send(response, 200, { data: body.input.map(() => ({ embedding: [0.1, 0.2, 0.3] })) });
    chat(body, response);
  });
  const { child, ended } = startCommand(['--check', ...args], {
    OPENAI_BASE_URL: url + path,
    OPENAI_API_KEY: key,
    OPENAI_MODEL: 'real-model',
    AGENT_CHAT_ORIGINS: origin,
    AGENT_CHAT_AUTH: 'anonymous',
    // This port is taken, so the command would fail if it listened.
    PORT: new URL(url).port,
    ...env,
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const { code, output, errors } = await ended;
  expect(errors).toBe('');
  for (const secret of [key, env?.OPENAI_API_KEY ?? key]) expect(output).not.toContain(secret);
  return { code, output, bodies, url, failures: output.match(/(?<=FAIL {2}).*/g) ?? [] };
}

function inFile(name, text) {
  const folder = mkdtempSync(join(tmpdir(), 'proxy-check-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

test('sound settings pass, with a streamed call and its follow-up for each model and fallback', async () => {
  const args = [
    '--model',
    'real-model,fast=other',
    '--fallback',
    'real-model-2',
    '--embedding-model',
    'embedder',
  ];
  const { code, output, bodies } = await check({ args, lists: false });
  expect(output.match(/streamed a tool call/g)).toHaveLength(3);
  expect(output).toContain('vectors of 3 numbers');
  expect(code).toBe(0);
  const followUps = bodies.filter((body) => body.stream && hasResult(body));
  expect(followUps.map(({ model }) => model).sort()).toEqual(['other', 'real-model', 'real-model-2']);
  expect(followUps[0].messages.at(-2).reasoning_content).toBe('Hm.');
});

const vllm = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set';
const trickling = (_, response) => {
  const timer = setInterval(() => response.write(': keep-alive\n\n'), 50);
  response.writeHead(200, streamHeaders).on('close', () => clearInterval(timer));
};
const hasty = ['--timeout-ms', '700'];

test.each([
  ['a wrong key', { env: { OPENAI_API_KEY: 'sk-wrong-0123456789' } }, /OPENAI_API_KEY/],
  ['a retired model', { args: ['--model', 'real-model-1'] }, /--model .*: real-model, real-model-2, other/],
  ['a retired fallback', { args: ['--fallback', 'gone'] }, /called gone .*--fallback/],
  ['a retired model with a sound fallback', { args: ['--model', 'gone', '--fallback', 'other'] }, /--model/],
  ['an unknown embedding model', { args: ['--embedding-model', 'gone'] }, /--embedding-model .*embedder/],
  ['a base URL without /v1', { path: '' }, /Set --base-url \(OPENAI_BASE_URL\) to http:[/\d.:]+\/v1,/],
  ['a base URL with /v1 twice', { path: '/v1/v1' }, /--base-url .* to http:[/\d.:]+\/v1,/],
  ['a web page', { path: '/page', lists: false }, /--base-url/],
  ['a refused connection', { env: { OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' } }, /--base-url/],
  ['an API that the server lacks', { args: ['--api', 'responses'] }, /--api .*chat/],
  [
    'no credit',
    { chat: refusing(429, 'You exceeded your current quota', { code: 'insufficient_quota' }) },
    /credit/,
  ],
  ["vLLM's missing flags", { chat: refusing(400, vllm) }, /vLLM with --enable-auto-tool-choice/],
  ['a model without tools', { chat: refusing(400, 'gemma does not support tools') }, /call tools in --model/],
  [
    'a call in tags',
    { chat: saying('<tool_call>{"name":"getOrderStatus"}</tool_call>') },
    /as text.*--jinja/,
  ],
  ['a call in brackets', { chat: saying('[getOrderStatus(order="A-17")]') }, /as text/],
  ['a model that ignores tools', { chat: saying('I cannot look that up.') }, /without calling the tool/],
  [
    'a refused follow-up',
    { chat: (body, response) => (hasResult(body) ? refusing(400, 'Bad role') : sound())(body, response) },
    /with the result failed.*Bad role/,
  ],
  ['a context that is silently cut', { chat: sound(4096) }, /cut to 4,096 tokens.*OLLAMA_CONTEXT_LENGTH/],
  [
    'a context that is too small',
    {
      chat: (body, response) => (body.tools ? sound() : refusing(400, 'Prompt is too long'))(body, response),
    },
    /does not fit.*--ctx-size/,
  ],
  [
    'an Ollama at its default context',
    { chat: sound(4096), args: ['--provider', 'ollama'] },
    /OLLAMA_CONTEXT_LENGTH/,
  ],
  ['a budget below one reserve', { args: ['--user-tokens-per-day', '5000'] }, /--user-tokens-per-day/],
  ['a silent provider', { chat: () => {}, args: hasty }, /silent for 0.7 s.*--timeout-ms/],
  ['a reply that never ends', { chat: trickling, args: hasty }, /did not finish.*--timeout-ms/],
  [
    'a Redis that is not there',
    { env: { AGENT_CHAT_REDIS_URL: 'redis://127.0.0.1:1' } },
    /REDIS_URL.*ECONNREFUSED/,
  ],
])('%s fails, with what to change', async (_, given, advice) => {
  expect(await check(given)).toMatchObject({ failures: [expect.stringMatching(advice)], code: 1 });
});

test('a model behind the Responses API passes', async () => {
  const url = await listen(async (request, response) => {
    const { input, tools = [] } = await json(request);
    const result = input.find(({ type }) => type === 'function_call_output');
    const item =
      tools.length && !result
        ? { type: 'function_call', call_id: 'c1', name: tools[0].name, arguments: '{"order":"A-17"}' }
        : { type: 'message', content: [{ type: 'output_text', text: result?.output ?? 'Walnut, lantern' }] };
    const completed = { status: 'completed', output: [item], usage: { input_tokens: 9, output_tokens: 1 } };
    const data = JSON.stringify({ type: 'response.completed', response: completed });
    response.writeHead(200, streamHeaders).end(`data: ${data}\n\n`);
  });
  const { code, output } = await check({ args: ['--provider', 'openai', '--base-url', url] });
  expect([code, output]).toEqual([0, expect.stringMatching(/ok .*tool call.*\n +ok .*read whole/)]);
});

test("a fallback's own key is named by its place in the config file", async () => {
  const baseURL = await listen(refusing(401, 'Wrong key'));
  const models = {
    default: { name: 'real-model', fallback: { name: 'b', upstream: { baseURL, apiKey: 'x' } } },
  };
  const args = ['--config', inFile('proxy.json', JSON.stringify({ models }))];
  const { failures } = await check({ args, env: { OPENAI_MODEL: '' } });
  expect(failures).toEqual([expect.stringContaining('`models.default.fallback.upstream.apiKey`')]);
});

test('what the proxy had to adapt is noted, and is no failure', async () => {
  const tooHigh = refusing(
    400,
    'max_tokens is too large: 8192. This model supports at most 4096 completion tokens',
  );
  const { code, output } = await check({
    chat: (body, response) => (body.max_tokens > 4096 ? tooHigh : sound())(body, response),
  });
  expect([code, output]).toEqual([0, expect.stringMatching(/note .*4,?096/)]);
});

describe('sign-in', () => {
  const pair = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const keys = [pair.publicKey.export({ format: 'jwk' })];
  const sign = (aud) =>
    new SignJWT({ sub: 'ada', iss: 'us', aud })
      .setProtectedHeader({ alg: 'ES256' })
      .setExpirationTime('1h')
      .sign(pair.privateKey);

  async function withKeys(published, token = '') {
    const url = await listen((_, response) => send(response, 200, published));
    const args = ['--auth', 'jwt', '--jwks-url', url, '--jwt-issuer', 'us', '--jwt-audience', 'shop'];
    return check({ args, env: { AGENT_CHAT_CHECK_TOKEN: token } });
  }

  test('usable keys and a good token pass', async () => {
    const { code, output } = await withKeys({ keys }, await sign('shop'));
    expect([code, output]).toEqual([0, expect.stringMatching(/1 usable key.*admits the user "ada"/s)]);
  });

  test('a token that would be refused says why, and is not printed', async () => {
    const token = await sign('billing');
    const { failures, output } = await withKeys({ keys }, token);
    expect(failures).toEqual([expect.stringMatching(/"billing", but --jwt-audience .* is "shop"/)]);
    expect(output).not.toContain(token.slice(-20));
  });

  test.each([
    [{ jwks_uri: 'https://sign-in.example/keys' }, /--jwks-url .* discovery document/],
    [{ keys: [{ ...keys[0], use: 'enc' }, { kty: 'RSA' }] }, /--jwks-url .* no public key/],
  ])('an address that gives %j fails', async (published, advice) => {
    expect((await withKeys(published)).failures).toEqual([expect.stringMatching(advice)]);
  });

  test('a module that throws fails, and its open handles do not hold the command', async () => {
    const module = inFile(
      'auth.mjs',
      'setInterval(() => {}, 1000); export default () => { throw new Error("No store"); };',
    );
    const { failures } = await check({ args: ['--auth', 'module', '--auth-module', module] });
    expect(failures).toEqual([expect.stringMatching(/--auth-module .*No store/)]);
  });
});
