import { readFile } from 'node:fs/promises';
import { createSessionServer } from 'agent-chat/server';
import { userOf } from '../support/sign-in.js';
import { widgetScript } from '../support/site.js';
import { test as base, expect, planIn, planThenAnswer, step, tabOn } from './fixtures.js';
import { openProfile } from './profile.js';

const page = (attributes) =>
  `<agent-chat endpoint="/api/agent" ${attributes}></agent-chat>${widgetScript}<script type="module" src="/pages/ledger.js"></script>`;

/** The cookie `alice_other` is another tenant's Alice. */
function auth(request) {
  const [user, tenant = 'acme'] = userOf(request)?.split('_') ?? [];
  return user && { user, tenant };
}

const test = base.extend({
  limits: [{}, { option: true }],

  /** A session server beside the proxy. While `isDown`, it answers as a gateway with nothing behind it. */
  server: async ({ site, limits }, use) => {
    const sessions = createSessionServer({ auth, limits, database: ':memory:', onWarning() {} });
    const server = {
      isDown: false,
      appends: [],
      tails: new Set(),
      async stored(user = 'alice') {
        const found = [];
        for await (const { records } of sessions.exportUser({ user, tenant: 'acme' })) found.push(records);
        return found;
      },
    };
    site.proxyOptions.auth = auth;
    site.sessions = async (request) => {
      if (server.isDown) return new Response('Bad gateway', { status: 502 });
      if (request.url.endsWith('/append')) server.appends.push(await request.clone().json());
      if (request.url.endsWith('/tail')) {
        server.tails.add(request);
        request.signal.addEventListener('abort', () => server.tails.delete(request));
      }
      return sessions(request);
    };
    Object.assign(site.pages, { '/': page('sync'), '/unsynced': page('') });
    await use(server);
    await sessions.close();
  },

  /** Starts a browser on a profile of its own. Its tabs are named after it. */
  device: async ({ site, server: _ }, use) => {
    const profiles = [];
    await use(async (name, user = 'alice') => {
      const profile = await openProfile('chromium');
      profiles.push(profile);
      return {
        crash: profile.crash,
        async openTab(path = '/') {
          const tab = tabOn(await profile.newPage(), site.url);
          await tab.page.goto(`${site.url}/sign-in/${user}`);
          await tab.page.evaluate((given) => (window.name = given), name);
          await tab.go(path);
          return tab;
        },
      };
    });
    for (const profile of profiles) await profile.close();
    expect(profiles.flatMap(({ errors }) => errors)).toEqual([]);
  },
});

const press = (tab, name) => tab.page.locator(`::-p-aria([name="${name}"][role="button"])`).click();
const titles = (tab) =>
  tab.page.evaluate(async () => {
    const sessions = await document.querySelector('agent-chat').agent.sessions();
    return sessions.flatMap(({ title }) => title || []).sort();
  });

/** All that the device has stored for the site, as text. */
const onDevice = (tab) =>
  tab.page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('agent-chat'));
    const all = (name) => result(database.transaction(name).objectStore(name).getAll());
    const entries = [...(await all('records')), ...(await all('sessions'))];
    database.close();
    const asText = (entry) => (entry instanceof Uint8Array ? new TextDecoder().decode(entry) : entry);
    return JSON.stringify([entries.map(asText), { ...localStorage }, { ...sessionStorage }]);
  });

for (const [tool, how] of [
  ['pay', 'reconcile'],
  ['mail', 'the visitor'],
]) {
  test(`a plan begun on one device is approved on another, which finishes it when the first dies in mid-write and ${how} says that it happened`, async ({
    site,
    ledger,
    device,
  }) => {
    site.provider.script(planThenAnswer(() => [step('refund'), step(tool), step('pay', 'last')]));
    const laptop = await device('laptop');
    const [first, second] = [await laptop.openTab(), await (await device('phone')).openTab()];
    ledger.hold(tool);
    await first.send('Go');
    await press(second, 'Approve');
    await expect.poll(() => ledger.calls.length).toBe(2);
    await laptop.crash();

    if (tool === 'mail') await second.respond((await second.pending('unknown-outcome')).id, 'happened');
    const run = await second.ended();
    expect([run.status, planIn(run).done]).toEqual(['completed', 3]);
    expect(ledger.calls.map(({ what, tab }) => `${what} on ${tab}`)).toEqual([
      'refund on laptop',
      `${tool} on laptop`,
      'last on phone',
    ]);
    expect(await (await laptop.openTab()).ended()).toEqual(run);
  });
}

for (const stranger of ['bob', 'alice_other']) {
  test(`${stranger}, who knows the id, can neither read, append to, tail nor delete it`, async ({
    site,
    server,
    device,
  }) => {
    site.provider.script(['In Elm Street.', 'Number 9.']);
    const own = await (await device('laptop')).openTab();
    await own.send('Where do I live?');
    await own.ended();
    const [{ scope, info }] = server.appends;
    const [before] = await server.stored();

    const other = await (await device('other', stranger)).openTab();
    const answers = await other.page.evaluate(
      async (scope, info, position) => {
        const post = (route, body) =>
          fetch(`/api/agent/journal/${route}`, { method: 'POST', body: JSON.stringify({ scope, ...body }) });
        const ask = async (...request) => (await post(...request)).json();
        window.ask = ask;
        window.heard = '';
        const write = (text) => (window.heard += text);
        (await post('tail')).body
          .pipeThrough(new TextDecoderStream())
          .pipeTo(new WritableStream({ write }))
          .catch(() => {});
        const { agent } = document.querySelector('agent-chat');
        return [
          await agent.session(info.id).catch(({ code }) => code),
          await ask('list'),
          await ask('read', { session: info.id, from: 0 }),
          await ask('append', { info, position, id: 'mine', records: [{ type: 'renamed', title: 'Mine' }] }),
          await ask('delete', { session: info.id }),
        ];
      },
      scope,
      info,
      before.length,
    );
    expect(answers).toEqual([
      'no_such_session',
      { sessions: [] },
      { records: [], hasMore: false },
      { appended: false },
      {},
    ]);
    expect(await server.stored()).toEqual([before]);

    await own.send('Which number?');
    await own.until(({ runs }) => runs[1]?.status === 'completed');
    // Their own signal comes after any news of that run would have.
    await other.page.evaluate(() => window.ask('signal', { message: 'last' }));
    await expect.poll(() => other.page.evaluate(() => window.heard)).toContain('last');
    expect(await other.page.evaluate(() => window.heard)).not.toContain('appended');
  });
}

test('an outcome and a message that the server lacks outlast the browser', async ({
  site,
  ledger,
  server,
  device,
}) => {
  site.provider.script(
    planThenAnswer((text) => (text === 'Go' ? [step('mail'), step('pay')] : [step('look')])),
  );
  const laptop = await device('laptop');
  const tab = await laptop.openTab();
  const release = ledger.hold('mail');
  await tab.send('Go');
  await expect.poll(() => ledger.calls.length).toBe(1);
  server.isDown = true;
  release();
  await tab.until(({ notice }) => notice?.code === 'sync_unreachable');
  await tab.send('And then look');
  await expect.poll(() => onDevice(tab)).toContain('And then look');
  await laptop.crash();
  expect(ledger.calls).toHaveLength(1);

  server.isDown = false;
  const next = await laptop.openTab();
  await next.until(({ runs }) => runs.length === 2 && runs.every(({ status }) => status === 'completed'));
  expect(ledger.effects('mail', 'pay', 'look')).toEqual(['mail', 'pay', 'look']);
  expect(await onDevice(next)).not.toContain('And then look');
});

test.describe('conversations that the device has already', () => {
  test.use({ limits: { recordBytes: 50_000 } });

  /** Stores sessions as a page with no session server has, under the verified user or under none. */
  const store = (tab, sessions) =>
    tab.page.evaluate(async (sessions) => {
      const { indexedDbJournal } = await import('/agent-chat/agent-chat.js');
      const own = document.querySelector('agent-chat').agent.scope;
      for (const { id, records, scope = own } of sessions)
        await indexedDbJournal().append(scope, { id, title: id, createdAt: 1, updatedAt: 1 }, 0, records);
    }, sessions);

  test('go up once and whole, but for one past a limit and one of no user, which stay', async ({
    site,
    server,
    device,
  }) => {
    const fixture = new URL('../../fixtures/format-1/finished.json', import.meta.url);
    const { records } = JSON.parse(await readFile(fixture, 'utf8'));
    const renamed = (title, more) => [...records, { type: 'renamed', title, at: 1, ...more }];
    site.provider.script(['Hello.', 'Still here.']);
    const laptop = await device('laptop');
    const tab = await laptop.openTab('/unsynced');
    await tab.send('Recent');
    await tab.ended();
    await store(tab, [
      { id: 'Old', records: renamed('Old') },
      { id: 'Large', records: renamed('Large', { padding: 'x'.repeat(60_000) }) },
      { id: 'Nobody', records: renamed('Nobody'), scope: '["default","",""]' },
    ]);
    const recent = await tab.page.evaluate(async () => (await window.session.export()).records);

    await tab.go('/');
    expect(await titles(tab)).toEqual(['Large', 'Old', 'Recent']);
    await expect.poll(async () => (await server.stored()).length).toBe(2);
    const fence = expect.objectContaining({ type: 'format', version: 2 });
    expect(await server.stored()).toEqual(expect.arrayContaining([recent, [...renamed('Old'), fence]]));
    const phone = await (await device('phone')).openTab();
    expect(await titles(phone)).toEqual(['Old', 'Recent']);

    await phone.page.evaluate(() => document.querySelector('agent-chat').agent.deleteSession('Old'));
    await tab.page.evaluate(() => document.querySelector('agent-chat').agent.signOut());
    await tab.reload();
    expect(await titles(tab)).toEqual(['Large', 'Recent']);
    const answer = await tab.page.evaluate(async () => {
      const session = await document.querySelector('agent-chat').agent.session('Large');
      return (await session.send('Hello?')).text;
    });
    expect(answer).toBe('Still here.');
    expect(await onDevice(tab)).not.toContain('Recent');
    expect(server.appends.filter(({ info }) => info.id === 'Old')).toHaveLength(1);
  });
});

test('signing out clears every tab and draft, and leaves the server’s copy', async ({
  site,
  server,
  device,
}) => {
  site.provider.script(['In Elm Street.']);
  const laptop = await device('laptop');
  const tabs = [await laptop.openTab(), await laptop.openTab()];
  await tabs[0].send('Where do I live?');
  for (const tab of tabs) {
    await tab.page.bringToFront();
    await tab.ended();
    await tab.page.locator('::-p-aria([name="Message"][role="textbox"])').fill('Half a secret');
    expect(await onDevice(tab)).toContain('Half a secret');
  }
  const before = await server.stored();
  await tabs[1].page.evaluate(async () => {
    await fetch('/sign-in/nobody');
    await document.querySelector('agent-chat').agent.signOut();
  });
  for (const tab of tabs) {
    await tab.until(({ runs }) => !runs.length);
    await expect.poll(() => onDevice(tab)).not.toMatch(/secret|Elm|Where/);
  }
  expect(await server.stored()).toEqual(before);
  expect((await (await laptop.openTab()).ended()).text).toBe('In Elm Street.');
});

test('eight tabs share one connection, which another takes up when its tab closes', async ({
  site,
  server,
  device,
}) => {
  site.provider.script(['One.', 'Two.']);
  const laptop = await device('laptop');
  const tabs = [];
  for (let count = 0; count < 8; count++) tabs.push(await laptop.openTab());
  await expect.poll(() => server.tails.size).toBe(1);
  const phone = await (await device('phone')).openTab();
  await phone.send('Count');
  for (const tab of tabs) await tab.until(({ runs }) => runs[0]?.text === 'One.');

  await tabs.pop().page.close();
  await phone.send('Go on');
  for (const tab of tabs) await tab.until(({ runs }) => runs[1]?.text === 'Two.');
  await expect.poll(() => server.tails.size).toBe(2);
});
