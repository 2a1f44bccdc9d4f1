// The command's session server: two replicas behind nginx, on a real PostgreSQL.
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { httpJournal } from 'agent-chat/sync';
import { checkJournal } from 'agent-chat/testing';
import { chatOn } from '../browser/support/fixtures.js';
import { plan } from '../browser/support/plans.js';
import { providerKey } from '../browser/support/provider.js';
import { shopScript } from '../browser/support/site.js';
import { test as base, expect } from './replicas/fixtures.js';
import { postgresPassword, startPostgres } from './replicas/postgres.js';

const users = ['u0', 'u1', 'u2', 'u3'];
const keyOf = (user) => `the-api-key-of-${user}`;
const headersOf = (user) => ({ authorization: `Bearer ${keyOf(user)}` });
const journalAt = (url, user = 'u0') => httpJournal({ url, headers: headersOf(user) });
const infoOf = (id) => ({ id, title: id, createdAt: 1, updatedAt: 1 });
const scope = 'shop';

const settingsFor = (database) => ({
  AGENT_CHAT_SESSIONS: database,
  AGENT_CHAT_AUTH: 'api-keys',
  AGENT_CHAT_API_KEYS: JSON.stringify(users.map((user) => ({ key: keyOf(user), user }))),
});

const test = base.extend({
  postgres: async ({ stack }, use) => use(stack.keep(await startPostgres())),
  /** Starts both replicas at once on the empty database, so they race to migrate it. */
  pair: ({ stack, postgres }, use) =>
    use(async (args, env) => {
      const { url, replicas } = await stack.pair(args, { ...settingsFor(postgres.url), ...env });
      return { nginx: url, url: `${url}/sessions`, replicas };
    }),
});

/** Opens a tail. `events` grows as they come, and `ended` resolves if the server ends it in good order. */
async function tail(url) {
  const init = { method: 'POST', headers: headersOf('u0'), body: JSON.stringify({ scope }) };
  const { body } = await fetch(`${url}/journal/tail`, init);
  let text = '';
  const write = (piece) => {
    text += piece;
  };
  const ended = body.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  ended.catch(() => {});
  const events = () =>
    [...text.matchAll(/^data: (.*)\n/gm)]
      .map(([, data]) => JSON.parse(data))
      .map(({ type, session }) => session ?? type);
  await expect.poll(events).toEqual(['ready']);
  return { events, ended };
}

test("a run's writes happen once each, while its replica is killed and the database stops twice", async ({
  pair,
  postgres,
  site,
  chat,
  page,
  browser,
}) => {
  const { nginx, url, replicas } = await pair(['--origin', site.url, '--widget-path', '/agent-chat'], {
    OPENAI_BASE_URL: `${site.url}/provider`,
    OPENAI_API_KEY: providerKey,
  });
  site.policy = `default-src 'self' ${nginx}; script-src 'self' 'unsafe-inline' ${nginx}`;
  site.pages['/'] = `<agent-chat endpoint="${url}" sync></agent-chat>
    <script>document.querySelector('agent-chat').headers = ${JSON.stringify(headersOf('u0'))};</script>
    <script type="module" src="${nginx}/agent-chat/agent-chat.js"></script>${shopScript}`;
  const texts = ['One', 'Two', 'Three', 'Four'];
  site.provider.script([
    plan('Tell the team', ...texts.map((text) => `await notifyTeam({ text: '${text}' });`)),
    'The team knows.',
  ]);

  const acknowledged = [];
  let tailedReplica;
  page.on('response', async (response) => {
    if (!response.ok()) return;
    if (response.url().endsWith('/journal/tail')) tailedReplica = response.headers()['x-replica'];
    if (response.url().endsWith('/journal/append') && (await response.json().catch(() => ({}))).appended)
      acknowledged.push(response.request().postDataJSON());
  });
  const written = () => site.backend.calls.map(({ args }) => args.text);
  let release = site.backend.hold('notifyTeam');
  /** Answers the write that is under way, and holds the next. */
  const answerWrite = () => {
    const answer = release;
    release = site.backend.hold('notifyTeam');
    answer();
  };

  await chat.open();
  await chat.say('Tell the team');
  await expect.poll(written).toEqual(['One']);
  const session = await chat.element.evaluateHandle(({ agent }) => agent.session());
  const noticeCode = () => session.evaluate(({ state }) => state.notice?.code);
  await expect.poll(() => tailedReplica).toBeDefined();
  const doomed = replicas.find((replica) => replica.url.endsWith(tailedReplica));
  doomed.child.kill('SIGKILL');
  await doomed.ended;
  answerWrite();

  for (const [index, mode] of ['fast', 'immediate'].entries()) {
    const soFar = texts.slice(0, index + 2);
    await expect.poll(written).toEqual(soFar);
    await expect.poll(noticeCode).toBeUndefined();
    await postgres.down(mode);
    const refusal = page.waitForResponse((got) => got.url().endsWith('/append') && got.status() === 503);
    answerWrite();
    await refusal;
    await expect.poll(noticeCode).toBe('sync_unreachable');
    expect(written()).toEqual(soFar);
    await postgres.up();
  }
  expect(postgres.log).toContain('automatic recovery in progress');
  release();
  await expect(chat.log).toContainText('The team knows.');
  await expect(chat.button('Stop')).toBeHidden();
  expect(written()).toEqual(texts);
  expect(site.provider.requests).toHaveLength(2);

  expect(acknowledged.length).toBeGreaterThan(texts.length);
  for (const { scope, info, position, records } of acknowledged) {
    const stored = await journalAt(url).read(scope, info.id, position);
    expect(stored.slice(0, records.length)).toEqual(records);
  }
  const otherDevice = await browser.newPage();
  const other = chatOn(otherDevice, site);
  await other.open();
  await expect(other.log).toContainText('The team knows.');
  await otherDevice.close();
  expect(written()).toEqual(texts);
});

test('no acknowledged record is lost among racing appends, through a kill, a restart and a crash', async ({
  pair,
  postgres,
}) => {
  const { url, replicas } = await pair();
  const acknowledged = [];
  const refused = [];
  let isOver = false;

  /** Two writers race for each session. An append that rejects has an unknown outcome, so it is on neither list. */
  async function write(user, session, writer) {
    const journal = journalAt(url, user);
    let position = 0;
    for (let count = 0; !isOver && count < 5000; count++) {
      const records = [0, 1].map((part) => ({ append: `${user} ${session} ${writer} ${count}`, part }));
      try {
        if (await journal.append(scope, infoOf(session), position, records)) {
          acknowledged.push({ user, session, position, records });
          position += records.length;
        } else {
          refused.push(records[0].append);
          position += (await journal.read(scope, session, position)).length;
        }
      } catch {
        await sleep(50);
      }
    }
  }
  const sessions = users.flatMap((user) => ['a', 'b'].map((session) => [user, session]));
  const writers = sessions.flatMap(([user, session]) => [0, 1].map((writer) => write(user, session, writer)));
  const progress = () => {
    const wanted = acknowledged.length + 50;
    return expect.poll(() => acknowledged.length, { intervals: [10] }).toBeGreaterThan(wanted);
  };
  try {
    for (const fault of [
      () => postgres.down('immediate').then(postgres.up),
      () => replicas[0].child.kill('SIGKILL'),
      () => postgres.down('fast').then(postgres.up),
      () => postgres.down('immediate').then(postgres.up),
    ]) {
      await progress();
      await fault();
    }
    await progress();
  } finally {
    isOver = true;
    await Promise.all(writers);
  }

  const stored = {};
  for (const [user, session] of sessions)
    stored[[user, session]] = await journalAt(url, user).read(scope, session, 0);
  const asStored = acknowledged.map(({ user, session, position }) =>
    stored[[user, session]].slice(position, position + 2),
  );
  expect(asStored).toEqual(acknowledged.map(({ records }) => records));

  // Every append that is stored is whole and there once, and none of them was refused.
  const all = Object.values(stored).flat();
  const appends = new Set(all.map(({ append }) => append));
  expect(all).toEqual([...appends].flatMap((append) => [0, 1].map((part) => ({ append, part }))));
  expect(refused.length).toBeGreaterThan(0);
  expect(refused.filter((append) => appends.has(append))).toEqual([]);
});

test('a tail hears appends on the other replica, also after the database has crashed', async ({
  pair,
  postgres,
}) => {
  const { url, replicas } = await pair();
  // The third goes through nginx, which must not buffer it.
  const tails = await Promise.all([...replicas.map((replica) => replica.url), url].map(tail));
  const heard = ['ready'];
  const expectHeard = async (...events) => {
    heard.push(...events);
    for (const { events } of tails) await expect.poll(events).toEqual(heard);
  };
  const appendOnEach = async (name) => {
    for (const [index, replica] of replicas.entries()) {
      expect(await journalAt(replica.url).append(scope, infoOf(name + index), 0, [{}])).toBe(true);
      await expectHeard(name + index);
    }
  };
  await appendOnEach('before');
  await postgres.down('immediate');
  await postgres.up();
  await expectHeard('ready');
  await appendOnEach('after');

  for (const { child } of replicas) child.kill('SIGTERM');
  for (const { ended } of tails) await ended;
  for (const { ended } of replicas) {
    const { code, errors, output } = await ended;
    expect([code, errors]).toEqual([0, '']);
    expect(output).toContain('store_unavailable');
    expect(output).not.toContain(postgresPassword);
  }
});

test('httpJournal passes checkJournal through nginx, and a large record needs its body size raised', async ({
  pair,
}) => {
  const { nginx, url } = await pair();
  await checkJournal(journalAt(url));

  const records = [{ text: 'x'.repeat(2_000_000) }];
  await expect(journalAt(nginx).append(scope, infoOf('large'), 0, records)).rejects.toThrow();
  expect(await journalAt(url).append(scope, infoOf('large'), 0, records)).toBe(true);
  expect(await journalAt(url).read(scope, 'large', 0)).toEqual(records);
});

test('a wrong password, a missing database and a stopped one each stop the command, with the cause', async ({
  stack,
  postgres,
}) => {
  const expectStopped = async (database, cause) => {
    const { code, errors, output } = await stack.command([], settingsFor(database)).ended;
    expect([code, errors]).toEqual([1, expect.stringMatching(new RegExp(`--sessions .*${cause}`))]);
    expect(errors + output).not.toContain(new URL(database).password);
  };
  await expectStopped(postgres.url.replace(postgresPassword, 'hunter2'), 'password authentication failed');
  await expectStopped(`${postgres.url}_absent`, 'does not exist');
  await postgres.down('fast');
  await expectStopped(postgres.url, 'ECONNREFUSED');
});

test("the stores' own suite passes on PostgreSQL", async ({ postgres }) => {
  const { stdout } = await promisify(execFile)('npx', ['vitest', 'run', 'test/server/stores'], {
    cwd: new URL('../..', import.meta.url),
    env: { ...process.env, NO_COLOR: '1', AGENT_CHAT_TEST_POSTGRES: postgres.url },
  }).catch((error) => Promise.reject(new Error(error.stdout + error.stderr)));
  expect(stdout).toMatch(/Tests +\d+ passed/);
  const [{ count }] = await postgres.query(
    "select count(*) from pg_tables where tablename = 'agent_chat_sessions'",
  );
  expect(Number(count)).toBeGreaterThan(0);
});
