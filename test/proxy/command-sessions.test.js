import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { answer, listen, mockProvider, origin, question, reading, refusal } from './harness.js';
import { startCommand } from './start-command.js';

const keyOf = (user) => `the-api-key-of-${user}`;
const environment = {
  OPENAI_BASE_URL: 'http://127.0.0.1:1/v1',
  OPENAI_MODEL: 'real-model',
  AGENT_CHAT_ORIGINS: origin,
  AGENT_CHAT_AUTH: 'api-keys,anonymous',
  AGENT_CHAT_API_KEYS: JSON.stringify(['ada', 'staff'].map((user) => ({ key: keyOf(user), user }))),
  PORT: '0',
};
const scope = 'shop';
const first = { scope, info: { id: 's1', title: 'Lamp' }, position: 0, id: 'a1', records: [{ n: 1 }] };

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'command-sessions-'));
  return () => rmSync(folder, { recursive: true });
});

function start(args, env) {
  const running = startCommand(args, { ...environment, ...env }, undefined, folder);
  onTestFinished(() => running.child.kill('SIGKILL'));
  return running;
}

async function serve(args, env) {
  const running = start(args, env);
  const { url } = await running.logged('listening');
  const post = (route, body = {}, { user = 'ada', ...headers } = {}) =>
    fetch(`${url}/api/agent/${route}`, {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { origin, ...(user && { authorization: `Bearer ${keyOf(user)}` }), ...headers },
    });
  return { ...running, post, ask: async (...given) => (await post(...given)).json() };
}

test("--sessions answers at the proxy's address, with its sign-in and origins", async () => {
  const { baseURL } = await mockProvider();
  const { post, ask, entries } = await serve(['--sessions', '--base-url', baseURL]);
  expect(entries('listening')).toMatchObject([{ sessions: 'SQLite' }]);
  expect(await (await post('chat/completions', question)).text()).toBe(answer);
  expect(await ask('identity')).toEqual({ ...(await ask('journal/identity')), history: 'user' });

  const appended = await post('journal/append', first);
  expect(appended.headers.get('access-control-allow-origin')).toBe(origin);
  expect(await appended.json()).toEqual({ appended: true });
  expect(await ask('journal/list', { scope }, { user: 'staff' })).toEqual({ sessions: [] });
  const refused = (headers) => refusal(post('journal/list', { scope }, headers));
  expect(await refused({ user: '' })).toEqual([403, 'no_user']);
  expect(await refused({ user: 'unknown' })).toEqual([401, 'unauthorized']);
  expect(await refused({ origin: 'https://other.example' })).toEqual([403, 'origin_not_allowed']);
  expect(await refusal(post('support/list', {}, { user: 'staff' }))).toEqual([403, 'not_staff']);
});

test('a shutdown ends the tails and closes the file, which the next start opens', async () => {
  const { post, child, ended } = await serve(['--sessions']);
  const read = reading(await post('journal/tail', { scope }));
  await post('journal/append', first);
  await read(/appended/);
  child.kill();
  expect(await read()).toMatch(/"appended".*\n\n$/);
  expect(await ended).toMatchObject({ code: 0, errors: '' });
  // SQLite removes its write-ahead log when the last connection is closed.
  const file = join(folder, 'agent-chat-sessions.db');
  expect([existsSync(file), existsSync(`${file}-wal`)]).toEqual([true, false]);

  const { ask } = await serve([], { AGENT_CHAT_SESSIONS: file });
  expect(await ask('journal/read', { scope, session: 's1', from: 0 })).toMatchObject({
    records: first.records,
  });
});

test('a module admits staff, and the config file sets limits', async () => {
  writeFileSync(join(folder, 'staff.mjs'), "export default ({ user }) => user === 'staff';");
  writeFileSync(join(folder, 'config.json'), '{ "sessions": { "limits": { "recordBytes": 20 } } }');
  const { post, ask } = await serve(['--staff-module', 'staff.mjs', '--config', 'config.json']);
  const large = { ...first, records: ['x'.repeat(30)] };
  expect(await refusal(post('journal/append', large))).toEqual([413, 'record_too_large']);
  await post('journal/append', first);
  expect((await ask('support/list', {}, { user: 'staff' })).conversations).toMatchObject([{ user: 'ada' }]);
  expect(await refusal(post('support/list'))).toEqual([403, 'not_staff']);
});

test('a wrong limit is named as the config file spells it', async () => {
  writeFileSync(join(folder, 'config.json'), '{ "sessions": { "limits": { "userBytes": -1 } } }');
  const { code, errors } = await start(['--config', 'config.json']).ended;
  expect([code, errors]).toEqual([
    2,
    expect.stringContaining('sessions.limits.userBytes in the config file must'),
  ]);
});

test.each([
  ['postgres://shop:hunter2@HOST/shop', 1, 'could not be opened'],
  ['postgres://HOST/shop?password=hunter2', 1, 'could not be opened'],
  ['postgres://shop:hunter2@HOST:port/shop', 1, 'could not be opened'],
  ['mysql://shop:hunter2@HOST/shop', 2, 'must be'],
  ['.', 1, 'could not be opened'],
])('the database %s stops it at the start, and no password is shown', async (database, exitCode, words) => {
  const { host } = new URL(await listen(() => {}));
  const { code, errors, output } = await start([], { AGENT_CHAT_SESSIONS: database.replace('HOST', host) })
    .ended;
  expect([code, errors]).toEqual([
    exitCode,
    expect.stringContaining(`--sessions (AGENT_CHAT_SESSIONS) ${words}`),
  ]);
  expect(errors + output).not.toContain('hunter2');
});

test('a password on the command line gets a warning that does not repeat it', async () => {
  const { host } = new URL(await listen(() => {}));
  const { errors } = await start(['--sessions', `postgres://shop:hunter2@${host}/shop`]).ended;
  expect(errors).toContain('Set AGENT_CHAT_SESSIONS instead');
  expect(errors).not.toContain('hunter2');
});

test('--check opens the database', async () => {
  const { baseURL } = await mockProvider();
  const check = async (database) =>
    (await start(['--check', '--base-url', baseURL, '--sessions', database]).ended).output;
  expect(await check('a.db')).toMatch(/Sessions\n +ok +SQLite is open/);
  expect(await check('.')).toMatch(/Sessions\n +FAIL .*could not be opened/);
});

test('without --sessions, the log says why a page gets none', async () => {
  const { post, logged } = await serve([]);
  expect(await refusal(post('journal/list', { scope }))).toEqual([404, 'not_found']);
  expect((await logged('warning')).cause).toContain('Start the command with --sessions');
});
