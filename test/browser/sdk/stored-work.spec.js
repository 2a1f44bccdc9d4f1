import { readFile } from 'node:fs/promises';
import { chatOn, expect, test } from '../support/fixtures.js';
import { exchange } from '../support/sessions.js';
import { launcherOf, pageIn } from '../support/shell.js';
import { requireSignIn, setUser } from '../support/sign-in.js';

const hasEngine = (page) =>
  page.evaluate(() => performance.getEntriesByType('resource').some(({ name }) => /\/engine-/.test(name)));

/** Loads a page with a closed launcher in a new tab, and waits until it has fetched all that it is going to. */
async function visitClosed(context, site, attributes) {
  site.pages['/closed'] = pageIn('floating', attributes);
  const page = await context.newPage();
  await page.goto(`${site.url}/closed`, { waitUntil: 'networkidle' });
  await expect(launcherOf(chatOn(page, site))).toBeVisible();
  return page;
}

async function startsEngine(context, site, attributes) {
  const page = await visitClosed(context, site, attributes);
  return hasEngine(page).finally(() => page.close());
}

/** The same where the engine is expected, which on a slow machine may come after the network has been idle. */
async function expectEngine(context, site) {
  const page = await visitClosed(context, site);
  await expect.poll(() => hasEngine(page)).toBe(true);
  return page;
}

/** Sends a message whose reply never comes. */
async function leaveUnfinished(chat, site) {
  site.provider.stream();
  await chat.say('Go');
  await expect.poll(() => site.provider.requests.length).toBe(1);
}

test('a first-time visitor fetches no engine and gets no database', async ({ chat, context, page, site }) => {
  expect(await startsEngine(context, site)).toBe(false);
  await page.goto(site.url, { waitUntil: 'networkidle' });
  await expect(chat.field).toBeVisible();
  expect([await hasEngine(page), await page.evaluate(() => indexedDB.databases())]).toEqual([false, []]);
});

test('a finished conversation starts the engine only when the panel opens, even with localStorage cleared', async ({
  chat,
  context,
  page,
  site,
}) => {
  await chat.open();
  await exchange({ chat, site }, 'Hi', 'Hello.');
  await page.evaluate(() => localStorage.clear());
  const tab = await visitClosed(context, site);
  expect(await hasEngine(tab)).toBe(false);
  await launcherOf(chatOn(tab, site)).click();
  await expect(chatOn(tab, site).log).toContainText('Hello.');
});

test('a run carries on behind a closed launcher, but not that of another agent or tenant', async ({
  chat,
  context,
  page,
  site,
}) => {
  await chat.open();
  await leaveUnfinished(chat, site);
  await page.close();
  for (const other of ['name="default2"', 'tenant="other"'])
    expect(await startsEngine(context, site, other)).toBe(false);
  site.provider.script(['Done.']);
  await visitClosed(context, site);
  await expect.poll(() => site.provider.requests.length).toBe(2);
});

test('a tab that loaded earlier takes over a run that another began', async ({
  chat,
  context,
  page,
  site,
}) => {
  const idle = await visitClosed(context, site);
  await chat.open();
  await chat.element.evaluate(({ agent }) => agent.session().then(() => {}));
  expect(await hasEngine(idle)).toBe(false);
  await leaveUnfinished(chat, site);
  site.provider.script(['Done.']);
  await page.close();
  await expect.poll(() => site.provider.requests.length).toBe(2);
});

test('a stopped run whose write has an unknown outcome starts the engine', async ({
  chat,
  context,
  site,
}) => {
  site.provider.script([{ calls: [{ name: 'pay' }] }]);
  await chat.open();
  const { status, receipt } = await chat.element.evaluate(async ({ agent }) => {
    const session = await agent.session();
    const execute = () => session.stop().then(() => new Promise(() => {}));
    agent.registerTool({ name: 'pay', description: 'Pays.', needsApproval: false, execute });
    return session.send('Pay');
  });
  expect([status, JSON.stringify(receipt)]).toEqual(['stopped', expect.stringContaining('unknown')]);
  await expectEngine(context, site);
});

for (const [fixture, isIdle] of [
  ['finished', true],
  ['awaiting-approval', false],
]) {
  test(`a format 1 session that is ${fixture} starts the engine, which marks it`, async ({
    context,
    site,
  }) => {
    const { records } = JSON.parse(
      await readFile(new URL(`../../fixtures/format-1/${fixture}.json`, import.meta.url)),
    );
    const setter = await visitClosed(context, site);
    await setter.evaluate(async (saved) => {
      const journal = (await import('/agent-chat/agent-chat.js')).indexedDbJournal();
      const info = { id: 'old', title: 'Old', createdAt: saved[0].at, updatedAt: saved.at(-1).at };
      await journal.append('["default","",""]', info, 0, saved);
    }, records);
    await setter.close();
    const first = await expectEngine(context, site);
    const readMarker = async () => {
      const journal = (await import('/agent-chat/agent-chat.js')).indexedDbJournal();
      return (await journal.list('["default","",""]'))[0].idle;
    };
    await expect.poll(() => first.evaluate(readMarker)).toBe(isIdle);
    await first.close();
    if (isIdle) expect(await startsEngine(context, site)).toBe(false);
    else await expectEngine(context, site);
  });
}

test('a conversation past its retention is deleted behind a closed launcher', async ({
  chat,
  context,
  page,
  site,
}) => {
  await chat.open();
  await exchange({ chat, site }, 'Hi', 'Hello.');
  await page.close();
  const tab = await visitClosed(context, site);
  const closed = chatOn(tab, site);
  expect(await hasEngine(tab)).toBe(false);
  await tab.addInitScript(() => {
    const retain = () => {
      document.querySelector('agent-chat').options = { retentionDays: 1e-6 };
    };
    document.addEventListener('readystatechange', retain, { once: true });
  });
  await tab.reload({ waitUntil: 'networkidle' });
  await expect.poll(() => hasEngine(tab)).toBe(true);
  expect(await closed.element.evaluate(({ agent }) => agent.sessions())).toMatchObject([{ title: '' }]);
});

test('a site’s own journal, or storage that is refused, starts the engine', async ({ context, site }) => {
  const tab = await visitClosed(context, site);
  await chatOn(tab, site).element.evaluate(async (element) => {
    element.options = { journal: (await import('/agent-chat/agent-chat.js')).memoryJournal() };
  });
  await expect.poll(() => hasEngine(tab)).toBe(true);

  await context.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException('Denied.', 'SecurityError');
    };
  });
  await expectEngine(context, site);
});

test.describe('on a site with sign-in', () => {
  test.beforeEach(async ({ chat, context, page, site }) => {
    requireSignIn(site);
    await setUser(context, site, 'alice');
    await chat.open();
    await exchange({ chat, site }, 'Where do I live?', 'In Elm Street.');
    await page.goto('about:blank');
  });

  for (const [last, titles] of [
    ['alice', []],
    ['bob', ['Where do I live?']],
  ]) {
    test(`a logout page signs out ${last}, who was last here and never opened the panel`, async ({
      chat,
      context,
      site,
    }) => {
      await setUser(context, site, last);
      if (last === 'alice') expect(await startsEngine(context, site)).toBe(false);
      else {
        const page = await expectEngine(context, site);
        await expect.poll(() => chatOn(page, site).element.evaluate(({ agent }) => agent.scope)).toBeTruthy();
        await page.close();
      }
      await setUser(context, site, 'nobody');
      const logout = await visitClosed(context, site);
      await chatOn(logout, site).element.evaluate(({ agent }) => agent.signOut());
      await logout.close();

      await setUser(context, site, 'alice');
      await chat.open();
      const sessions = await chat.element.evaluate(({ agent }) => agent.sessions());
      expect(sessions.map(({ title }) => title).filter(Boolean)).toEqual(titles);
    });
  }

  test('signOut spares the previous user when a single-page app changed users behind a closed launcher', async ({
    chat,
    context,
    site,
  }) => {
    await setUser(context, site, 'alice');
    const page = await visitClosed(context, site);
    const { element } = chatOn(page, site);
    await setUser(context, site, 'bob');
    await page.getByRole('link', { name: 'Before' }).click();
    await page.evaluate(() => fetch('/closed').then((response) => response.text()));
    await expect.poll(() => element.evaluate(({ agent }) => agent.scope)).toBeTruthy();
    await page.close();
    await setUser(context, site, 'nobody');
    const logout = await visitClosed(context, site);
    await chatOn(logout, site).element.evaluate(({ agent }) => agent.signOut());

    await setUser(context, site, 'alice');
    await chat.open();
    const sessions = await chat.element.evaluate(({ agent }) => agent.sessions());
    expect(sessions.filter(({ title }) => title)).toHaveLength(1);
  });

  /** Asks for a session, and waits for records to be read. The function that it gives lets the endpoint answer. */
  async function readBeforeAnswer(page, site, id) {
    let letThrough;
    const held = new Promise((resolve) => {
      letThrough = resolve;
    });
    await page.route('**/identity', (route) => held.then(() => route.continue()));
    await page.addInitScript(() => {
      const { getAll } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.getAll = function (range) {
        const request = getAll.call(this, range);
        request.addEventListener('success', () => {
          window.hasRead ||= this.name === 'records';
        });
        return request;
      };
    });
    site.pages['/headless'] = '<p>No widget here.</p>';
    await page.goto(`${site.url}/headless`);
    await page.evaluate(async (given) => {
      const { createAgent } = await import('/agent-chat/agent-chat.js');
      window.opening = createAgent({ endpoint: '/api/agent' }).session(given);
      window.opening.catch(() => {});
    }, id);
    await expect.poll(() => page.evaluate(() => window.hasRead)).toBe(true);
    return () => {
      letThrough();
      return page.evaluate(async () => (await window.opening).state.runs.map(({ text }) => text));
    };
  }

  test('a conversation is read while the endpoint is asked, with what another tab adds meanwhile', async ({
    context,
    page,
    site,
  }) => {
    const answer = await readBeforeAnswer(page, site);
    const other = chatOn(await context.newPage(), site);
    await other.open();
    await exchange({ chat: other, site }, 'And work?', 'In Oak Lane.');
    expect(await answer()).toEqual(['In Elm Street.', 'In Oak Lane.']);
  });

  test('what was read ahead is not shown to another user', async ({ context, page, site }) => {
    await setUser(context, site, 'bob');
    expect(await (await readBeforeAnswer(page, site))()).toEqual([]);
  });

  test('what was read ahead is not opened once another tab has deleted it', async ({
    context,
    page,
    site,
  }) => {
    const other = chatOn(await context.newPage(), site);
    await other.open();
    const [{ id }] = await other.element.evaluate(({ agent }) => agent.sessions());
    const answer = await readBeforeAnswer(page, site, id);
    await other.element.evaluate(({ agent }) => agent.signOut());
    await expect(answer()).rejects.toThrow(/There is no session/);
  });
});
