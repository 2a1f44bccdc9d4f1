import { readFile } from 'node:fs/promises';
import { checkJournal } from 'agent-chat/testing';
import { expect, planIn, planThenAnswer, step, test } from '../durability/fixtures.js';

/** Runs `work(database)` in the page, on a connection of its own. */
const withDatabase = (page, work, ...args) =>
  page.evaluate(`new Promise((resolve) => {
    indexedDB.open('agent-chat').onsuccess = ({ target: { result: database } }) => {
      const transaction = database.transaction(['records', 'sessions'], 'readwrite');
      const request = (${work})(transaction.objectStore('records'), transaction.objectStore('sessions'), ...${JSON.stringify(args)});
      transaction.oncomplete = () => { database.close(); resolve(request?.result); };
    };
  })`);

test('the IndexedDB journal keeps the Journal contract', async ({ visitor }) => {
  const { page } = await visitor.openTab();
  await page.evaluate(async () => {
    window.journal = (await import('/agent-chat/agent-chat.js')).indexedDbJournal();
  });
  const remote = (method) => [
    method,
    (...args) => page.evaluate((name, given) => window.journal[name](...given), method, args),
  ];
  await expect(
    checkJournal(Object.fromEntries(['read', 'append', 'list', 'delete'].map(remote))),
  ).resolves.toBeUndefined();
});

test('a connection that is closed underneath is opened again', async ({ site, ledger, visitor }) => {
  site.provider.script(planThenAnswer(() => [step('pay')]));
  const tab = await visitor.openTab();
  await tab.page.evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      IDBDatabase.prototype.transaction = transaction;
      this.close();
      return transaction.apply(this, args);
    };
  });
  await tab.send('Go');
  expect((await tab.ended()).status).toBe('completed');
  await tab.reload();
  expect([(await tab.ended()).text, (await tab.state()).notice, ledger.calls.length]).toEqual([
    'Done.',
    undefined,
    1,
  ]);
});

test('a start whose transaction aborts after its requests succeeded runs nothing', async ({
  site,
  ledger,
  visitor,
}) => {
  site.provider.script(planThenAnswer(() => [step('pay')]));
  const tab = await visitor.openTab();
  await tab.page.evaluate(() => {
    const { add, put } = IDBObjectStore.prototype;
    let isStart = false;
    IDBObjectStore.prototype.add = function (record, key) {
      isStart = record.type === 'call-started';
      return add.call(this, record, key);
    };
    IDBObjectStore.prototype.put = function (...args) {
      const request = put.apply(this, args);
      if (isStart) request.addEventListener('success', () => this.transaction.abort());
      return request;
    };
  });
  await tab.send('Go');
  expect([(await tab.ended()).reason, ledger.calls]).toEqual(['storage_failed', []]);
  await tab.reload();
  await tab.page.evaluate(() => window.session.resume());
  expect(ledger.effects('pay')).toEqual(['pay']);
});

test('with the quota used up, no write runs until there is room', async ({ site, ledger, visitor }) => {
  // Large and incompressible, so that it cannot fit in what the browser has already set aside.
  const what = Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))).toString('base64');
  site.provider.script(planThenAnswer(() => [step('pay', what)]));
  const other = await visitor.openTab('inspector', '/elsewhere');
  const inspector = await other.page.createCDPSession();
  await inspector.send('Storage.overrideQuotaForOrigin', { origin: visitor.origin, quotaSize: 60_000 });
  const tab = await visitor.openTab();
  await tab.send('Go');
  expect([(await tab.ended()).error.message, ledger.calls]).toEqual([expect.stringMatching(/quota/i), []]);

  await inspector.send('Storage.overrideQuotaForOrigin', { origin: visitor.origin });
  await tab.page.evaluate(() => window.session.resume().then(() => {}));
  expect([(await tab.ended()).status, ledger.calls.length]).toEqual(['completed', 1]);
});

test("a newer page's upgrade is not blocked, and its database is then left alone", async ({
  site,
  visitor,
}) => {
  site.provider.script(() => 'Hello.');
  const tab = await visitor.openTab();
  await tab.send('Saved');
  await tab.ended();
  await tab.page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open('agent-chat', 2).onsuccess = ({ target }) => resolve(target.result.close());
      }),
  );
  const before = await withDatabase(tab.page, (records) => records.getAll());
  await tab.send('Refused');
  await tab.until(({ runs }) => runs[1]?.reason === 'newer_format');

  await tab.reload();
  await tab.send('In memory');
  expect([(await tab.ended()).text, (await tab.state()).notice.code]).toEqual(['Hello.', 'newer_format']);
  expect(await withDatabase(tab.page, (records) => records.getAll())).toEqual(before);
});

test('a database that another tab blocks is given up on, with a notice', async ({ site, visitor }) => {
  site.provider.script(['Hello.']);
  const blocker = await visitor.openTab('blocker', '/elsewhere');
  await blocker.page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open('agent-chat').onsuccess = ({ target }) => {
          window.stubborn = target.result;
          indexedDB.open('agent-chat', 2).onblocked = () => resolve();
        };
      }),
  );
  const tab = await visitor.openTab();
  await tab.send('Go');
  expect((await tab.ended()).text).toBe('Hello.');
  expect((await tab.state()).notice).toEqual({
    code: 'storage_unavailable',
    message: expect.stringContaining('Another tab'),
  });
});

test('a record that has gone missing is reported, and the rest is kept', async ({ site, visitor }) => {
  site.provider.script(() => 'Hello.');
  const tab = await visitor.openTab();
  await tab.send('One');
  await tab.ended();
  const keys = await withDatabase(tab.page, (records) => records.getAllKeys());
  await withDatabase(tab.page, (records, _, key) => records.delete(key), keys[3]);
  await tab.reload();
  await tab.send('Two');
  const { runs, notice } = await tab.until((state) => state.runs[1]?.text && state);
  expect([runs.map(({ text }) => text), notice.code]).toEqual([['Hello.', 'Hello.'], 'damaged_record']);
});

test('records read back the same from any position once their pages are packed', async ({ visitor }) => {
  const { page } = await visitor.openTab();
  const records = Array.from({ length: 400 }, (_, n) => (n % 50 ? { n, text: '你好 😀' } : [n]));
  const append = (from, to) =>
    page.evaluate(
      async (position, added) => {
        window.journal ??= (await import('/agent-chat/agent-chat.js')).indexedDbJournal();
        return window.journal.append('packed', { id: 'a' }, position, added);
      },
      from,
      records.slice(from, to),
    );
  const read = (from) => page.evaluate((position) => window.journal.read('packed', 'a', position), from);
  const change = (work, position) => withDatabase(page, work, ['packed', 'a', position]);

  await append(0, 127);
  await change((store, _, key) => store.delete(key), 5);
  expect([await append(127, 128), await append(127, 128), await append(128, 400)]).toEqual([
    true,
    false,
    true,
  ]);
  const keys = await withDatabase(page, (store) => store.getAllKeys(IDBKeyRange.lowerBound(['packed'])));
  expect(keys.slice(0, 4).map((key) => key[2])).toEqual([127, 255, 383, 384]);
  const kept = records.with(5, null);
  for (const from of [0, 1, 127, 128, 300, 384, 400]) expect(await read(from)).toEqual(kept.slice(from));

  await change((store, _, key) => store.put(new Uint8Array([91]), key), 255);
  expect(await read(0)).toEqual(kept.fill(null, 128, 256));
});

test('a database as format 1 laid it out opens whole', async ({ visitor }) => {
  const { records } = JSON.parse(
    await readFile(new URL('../../fixtures/format-1/finished.json', import.meta.url)),
  );
  const setter = await visitor.openTab('setter', '/elsewhere');
  await setter.page.evaluate(
    (saved) =>
      new Promise((resolve) => {
        const scope = '["default","",""]';
        const request = indexedDB.open('agent-chat', 1);
        request.onupgradeneeded = () => {
          const store = request.result.createObjectStore('records');
          for (const [position, record] of saved.entries()) store.add(record, [scope, 'old', position]);
          const info = { id: 'old', title: 'Old', createdAt: saved[0].at, updatedAt: saved.at(-1).at };
          request.result.createObjectStore('sessions').add(info, [scope, 'old']);
        };
        request.onsuccess = () => resolve(request.result.close());
      }),
    records,
  );
  const { id, runs, notice } = await (await visitor.openTab()).state();
  expect([id, notice, runs[0].status, planIn(runs[0]).done]).toEqual(['old', undefined, 'completed', 4]);
});

test('a large record reads back whole, before its page is packed and after', async ({ visitor }) => {
  const { page } = await visitor.openTab();
  const agrees = await page.evaluate(async () => {
    const journal = (await import('/agent-chat/agent-chat.js')).indexedDbJournal();
    const info = { id: 'large', title: '', createdAt: 1, updatedAt: 1 };
    const rows = Array.from({ length: 10_000 }, (_, id) => ({ id, note: '订单 😀' }));
    const records = Array.from({ length: 130 }, (_, n) => (n % 126 === 1 ? { n, rows } : { n }));
    const reads = async (from, to) =>
      JSON.stringify(await journal.read('scope', 'large', from)) === JSON.stringify(records.slice(from, to));
    await journal.append('scope', info, 0, records.slice(0, 2));
    const before = [await reads(0, 2), await reads(1, 2), await reads(2, 2)];
    await journal.append('scope', info, 2, records.slice(2));
    return [...before, await reads(0), await reads(127)];
  });
  expect(agrees).toEqual([true, true, true, true, true]);
});
