import { createAgent, memoryJournal } from 'agent-chat';
import { pause, reset } from './simulation.js';

/**
 * A simulated browser: pages that share a journal, a channel, locks, a cookie and a network. All that a page does to
 * the outside goes through `page.awake()`, so it can be killed or frozen at any such point.
 */
export function simulateBrowser({ hasLocks, onAppend, store = (record) => record }) {
  const journal = memoryJournal();
  const channels = new Set();
  const locks = new Set();
  let opening;
  const browser = {
    open,
    pages: [],
    /** Who is signed in. */
    cookie: 'ada',
    /** The next appends fail: `before` or `after` they are stored. */
    journalFaults: [],
    setOnline(onLine) {
      navigator.onLine = onLine;
      if (onLine) for (const listener of [...browser.onOnline]) listener();
    },
    needNetwork() {
      if (!navigator.onLine) throw new TypeError('Failed to fetch');
    },
    notes: new Map(),
    onOnline: new Set(),
    /** Only the identity route is fetched. The model and the tools are objects. */
    async fetch() {
      browser.needNetwork();
      const { cookie: id } = browser;
      const body = id ? { id, history: 'user' } : { error: { code: 'unauthorized', message: 'Sign in.' } };
      return Response.json(body, { status: id ? 200 : 401, headers: { 'agent-chat-proxy': '1' } });
    },
    openChannel(name) {
      const channel = {
        name,
        page: opening,
        addEventListener: (_, listener) => channels.add(Object.assign(channel, { listener })),
        async postMessage(data) {
          await channel.page.awake();
          for (const other of channels)
            if (other !== channel && other.name === name)
              other.page.awake().then(() => other.listener({ data }));
        },
        close: () => channels.delete(channel),
      };
      return channel;
    },
  };
  const isHeld = ({ name }) => !browser.pages.some(({ isDead, driver }) => isDead && name.endsWith(driver));
  const lockManager = {
    async request(name, _, hold) {
      const lock = { name };
      locks.add(lock);
      await hold();
      locks.delete(lock);
    },
    query: async () => ({ held: [...locks].filter(isHeld) }),
  };
  Object.assign(navigator, { onLine: true, locks: hasLocks ? lockManager : undefined });
  reset(browser);

  function open(optionsFor) {
    let barrier;
    const page = {
      awake: async () => barrier,
      kill() {
        page.isDead = true;
        barrier = new Promise(() => {});
      },
      freeze(ms) {
        barrier = pause(ms);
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
      const fault = browser.journalFaults.shift();
      if (fault === 'before') throw new Error('HTTP 503');
      const accepted = await journal.append(scope, info, position, records.map(store));
      onAppend(page, records, accepted);
      await page.awake();
      if (fault === 'after') throw new Error('The reply was lost.');
      return accepted;
    };
    browser.pages.push(page);
    opening = page;
    page.agent = createAgent({
      ...optionsFor(page),
      journal: { append, read: gated('read'), list: gated('list'), delete: gated('delete') },
    });
    return page;
  }

  return browser;
}
