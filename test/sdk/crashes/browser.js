import { createAgent, memoryJournal } from 'agent-chat';
import { vi } from 'vitest';
import { deferred, never } from '../support.js';

/**
 * A simulated browser: pages that share a journal, a channel and locks. All that a page does to the
 * outside goes through `page.awake()`, so it can be killed or frozen at any such point.
 */
export function simulateBrowser({ hasLocks, onAppend, store = (record) => record }) {
  const journal = memoryJournal();
  const pages = [];
  const locks = new Set();
  let opening;

  vi.stubGlobal('indexedDB', {});
  vi.stubGlobal('localStorage', { getItem: () => 'profile.' });
  vi.stubGlobal(
    'BroadcastChannel',
    class {
      page = opening;
      addEventListener(_, listener) {
        this.page.hear = listener;
      }
      async postMessage(data) {
        await this.page?.awake();
        for (const other of pages) if (other !== this.page) other.awake().then(() => other.hear({ data }));
      }
      close() {}
    },
  );
  const isHeld = ({ name }) => !pages.some(({ isDead, driver }) => isDead && name.endsWith(driver));
  const lockManager = {
    async request(name, _, hold) {
      const lock = { name };
      locks.add(lock);
      await hold();
      locks.delete(lock);
    },
    query: async () => ({ held: [...locks].filter(isHeld) }),
  };
  vi.stubGlobal('navigator', hasLocks ? { locks: lockManager } : {});

  function open(optionsFor) {
    let barrier;
    const page = {
      awake: async () => barrier,
      kill() {
        page.isDead = true;
        barrier = never();
      },
      freeze(ms) {
        const thaw = deferred();
        barrier = thaw.promise;
        setTimeout(thaw.resolve, ms);
      },
    };
    const gated =
      (method) =>
      async (...args) => {
        await page.awake();
        return journal[method](...args);
      };
    const append = async (scope, info, position, records) => {
      page.driver ??= records.find(({ driver }) => driver)?.driver;
      onAppend(page, records);
      await page.awake();
      const accepted = await journal.append(scope, info, position, records.map(store));
      onAppend(page, records, accepted);
      await page.awake();
      return accepted;
    };
    pages.push(page);
    opening = page;
    page.agent = createAgent({
      ...optionsFor(page),
      journal: { append, read: gated('read'), list: gated('list'), delete: gated('delete') },
    });
    opening = undefined;
    return page;
  }

  return { open, pages };
}
