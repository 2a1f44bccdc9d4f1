import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readSettings } from '../../src/proxy/command/settings.ts';
import { rows } from '../../src/proxy/command/table.ts';
import { origin } from './harness.js';

const secret = 'hunter2-hunter2-hunter2-hunter2-hunter2';
const environment = {
  OPENAI_BASE_URL: 'http://127.0.0.1:1/v1',
  OPENAI_MODEL: 'real-model',
  AGENT_CHAT_ORIGINS: origin,
  AGENT_CHAT_AUTH: 'anonymous',
};
const folder = mkdtempSync(join(tmpdir(), 'proxy-settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(folder, name);
}
const read = (line, env) => readSettings(line.split(' ').filter(Boolean), { ...environment, ...env });

test('flags win over the environment, and lists repeat', async () => {
  const { proxy } = await read(
    `--model big --model fast=small,cheap=tiny --fallback tiny --embedding-model vectors --price tiny=0.1/0.4,vectors=1/0 --user-tokens-per-day none --tenant-concurrent-streams 5 --system-prompt-file ${file('prompt', 'Be brief.\n')}`,
    { AGENT_CHAT_SYSTEM_PROMPT: 'Ramble.', AGENT_CHAT_TOTAL_REQUESTS_PER_MINUTE: '0' },
  );
  const tiny = { name: 'tiny', price: { input: 0.1, output: 0.4 } };
  expect(proxy).toMatchObject({
    models: { default: { name: 'big', fallback: tiny }, fast: { name: 'small' }, cheap: tiny },
    embeddingModels: { default: { name: 'vectors', price: { input: 1, output: 0 } } },
    limits: {
      user: { tokensPerDay: Infinity },
      tenant: { concurrentStreams: 5 },
      total: { requestsPerMinute: 0 },
    },
    systemPrompt: 'Be brief.',
  });
});

test('every kind of sign-in can be listed, with its secrets in files', async () => {
  const apiKeys = [{ key: secret, user: 'robot' }];
  const module = file('auth.mjs', 'export default () => ({ user: "ada" });');
  const { proxy } = await read(
    `--auth jwt,api-keys,module,anonymous --jwt-audience shop --auth-module ${module}`,
    {
      AGENT_CHAT_JWT_SECRET_FILE: file('secret', `${secret}\n`),
      AGENT_CHAT_API_KEYS_FILE: file('keys', apiKeys),
    },
  );
  expect(proxy.auth).toEqual([
    { jwt: { secret, audience: 'shop' } },
    { apiKeys },
    expect.any(Function),
    'anonymous',
  ]);
  expect(proxy.auth[2]()).toEqual({ user: 'ada' });
});

test('a config file gives the rest, under the flags and the environment', async () => {
  file('prompt.md', 'Be kind.');
  const config = file('config.json', {
    upstream: { apiKey: { $env: 'OTHER_KEY' }, timeoutMs: 5 },
    systemPrompt: { $file: 'prompt.md' },
    limits: { user: { tokensPerDay: 'none', concurrentStreams: 1 } },
    server: { port: 1, host: '::1' },
  });
  expect(
    await read(`--config ${config} --user-concurrent-streams 2`, { OTHER_KEY: secret, PORT: '2' }),
  ).toMatchObject({
    proxy: {
      upstream: { apiKey: secret, timeoutMs: 5, baseURL: environment.OPENAI_BASE_URL },
      systemPrompt: 'Be kind.',
      limits: { user: { tokensPerDay: Infinity, concurrentStreams: 2 } },
    },
    server: { port: 2, host: '::1' },
  });
});

const signIn = { AGENT_CHAT_AUTH: 'jwt', AGENT_CHAT_JWT_SECRET: secret, AGENT_CHAT_JWT_AUDIENCE: 'shop' };
const url = `postgres://shop:${secret}@127.0.0.1/shop`;

test.each([
  ['', {}, undefined],
  ['--sessions', {}, {}],
  ['--sessions --port 1', {}, {}],
  ['', { AGENT_CHAT_SESSIONS: 'true' }, {}],
  ['--sessions a.db', { AGENT_CHAT_SESSIONS: url }, { database: 'a.db' }],
  ['--sessions', { AGENT_CHAT_SESSIONS: url }, { database: url }],
  ['', { AGENT_CHAT_SESSIONS_FILE: file('database', `${url}\n`) }, { database: url }],
  [
    `--sessions --config ${file('sessions.json', { sessions: { database: 'b.db' } })}`,
    {},
    { database: 'b.db' },
  ],
])('the sessions of "%s" with %j', async (line, env, sessions) => {
  expect((await read(line, { ...signIn, ...env })).sessions).toEqual(sessions);
});

test.each(Object.keys(environment))('a missing %s is named', (name) =>
  expect(read('', { [name]: undefined })).rejects.toThrow(name),
);

test.each([
  [`--api-key=${secret}`, {}, 'A secret has none: set OPENAI_API_KEY'],
  [`--redis-url ${secret}`, {}, 'set AGENT_CHAT_REDIS_URL'],
  [secret, {}, 'Argument 1 belongs to no flag'],
  ['--model --port 1', {}, '--model needs a value'],
  ['--model a,b', {}, 'gives "default" twice'],
  ['--fallback fast=b', {}, '--fallback (AGENT_CHAT_FALLBACK) names "fast"'],
  ['--price default=1/2', {}, '--price (AGENT_CHAT_PRICE) names "default"'],
  ['--price real-model=1', {}, 'model=input/output'],
  ['--user-tokens-per-day 1e6', {}, 'a whole number, or "none"'],
  ['--max-output-tokens 0', {}, '--max-output-tokens (AGENT_CHAT_MAX_OUTPUT_TOKENS) must be'],
  ['--trusted-proxy nginx', {}, '--trusted-proxy (AGENT_CHAT_TRUSTED_PROXIES) must list'],
  ['--redis-when-down refuse', {}, 'AGENT_CHAT_REDIS_URL must be'],
  ['--sessions', {}, 'anonymous names nobody. List jwt, api-keys or module in --auth'],
  ['', { AGENT_CHAT_SESSIONS: 'false' }, 'Leave it out to keep no sessions'],
  ['--staff-module staff.js', {}, '--staff-module (AGENT_CHAT_STAFF_MODULE) needs --sessions'],
  ['--sessions --staff-module absent.js', signIn, '--staff-module (AGENT_CHAT_STAFF_MODULE) could not be'],
  ['--auth everyone', {}, 'must list any of'],
  ['--auth jwt --jwt-audience a', {}, 'exactly one of AGENT_CHAT_JWT_SECRET, --jwt-public-key-file'],
  ['--auth jwt', { AGENT_CHAT_JWT_SECRET: secret }, '--jwt-audience (AGENT_CHAT_JWT_AUDIENCE) must'],
  ['--auth module', {}, '--auth-module (AGENT_CHAT_AUTH_MODULE) must name'],
  ['--auth api-keys', {}, 'AGENT_CHAT_API_KEYS must be a list'],
  ['--auth api-keys', { AGENT_CHAT_API_KEYS: secret }, 'AGENT_CHAT_API_KEYS is not valid JSON'],
  ['--auth api-keys', { AGENT_CHAT_API_KEYS: `[{"key":"${secret}"}]` }, 'AGENT_CHAT_API_KEYS, at 0.user,'],
  ['--auth api-keys', { AGENT_CHAT_API_KEYS: `[{"${secret}":"ada"}]` }, 'AGENT_CHAT_API_KEYS, at 0'],
  ['', { AGENT_CHAT_JWT_SECRET: secret }, 'settings for jwt, but --auth'],
  ['', { AGENT_CHAT_REDIS_URL: `http://:${secret}@127.0.0.1` }, 'AGENT_CHAT_REDIS_URL must be'],
  ['', { OPENAI_API_KEY_FILE: secret }, 'OPENAI_API_KEY_FILE names a file that cannot be read'],
  ['', { OPENAI_API_KEY_FILE: 'a', OPENAI_API_KEY: secret }, 'not both'],
])('"%s" with %j is refused in its own words, with no secret', async (line, env, words) => {
  const { message, exitCode } = await read(line, env).catch((error) => error);
  expect([exitCode, message]).toEqual([2, expect.stringContaining(words)]);
  expect(message).not.toMatch(/hunter2|createProxy/);
});

test.each([
  [`{ "upstream": { "apiKey": ${secret} } }`, 'is not valid JSON'],
  ['[]', 'must hold a JSON object'],
  [{ limit: {} }, 'The config file has no setting "limit"'],
  [{ server: { prot: 1 } }, 'server in the config file has no setting "prot"'],
  [{ sessions: { auth: 'anonymous' } }, 'sessions in the config file has no setting "auth"'],
  [{ maxBodyBytes: -1 }, 'maxBodyBytes in the config file must be'],
  [{ systemPrompt: { $env: 'UNSET' } }, 'systemPrompt in the config file names a variable that is not set'],
])('the config file %j is refused', async (config, words) => {
  const { message } = await read(`--config ${file('bad.json', config)}`).catch((error) => error);
  expect(message).toContain(words);
  expect(message).not.toContain('hunter2');
});

test('the manual names only flags and variables that exist', () => {
  const known = rows.flatMap(({ flag, variable }) => [`--${flag}`, variable, `${variable}_FILE`]);
  const named = readFileSync('docs/proxy/running.md', 'utf8').match(
    /(?<![\w-])--[a-z][\w-]+|\b(AGENT_CHAT|OPENAI)_\w+/g,
  );
  expect(named.filter((name) => !known.includes(name) && !['--help', '--check'].includes(name))).toEqual([]);
});
