import { test as base, expect } from '../support/fixtures.js';
import { widgetScript } from '../support/site.js';
import { createLedger } from './ledger.js';
import { openProfile, plainHost } from './profile.js';

export function tabOn(page, origin) {
  const ready = () => expect.poll(() => page.evaluate(() => !!window.session).catch(() => false)).toBe(true);
  const state = () =>
    page.evaluate(() => JSON.stringify(window.session?.state ?? {})).then(JSON.parse, () => ({}));
  const until = async (pick) => {
    let found;
    const isFound = async () => {
      const now = await state();
      found = now.runs && pick(now);
      return found ? 'found' : JSON.stringify(now);
    };
    await expect.poll(isFound, { intervals: [25], timeout: 40_000 }).toBe('found');
    return found;
  };
  return {
    page,
    state,
    until,
    go: (path) => page.goto(origin + path).then(ready),
    reload: () => page.reload().then(ready),
    send: (text) => page.evaluate((given) => void window.session.send(given), text),
    respond: (id, answer) => page.evaluate((...given) => window.session.respond(...given), id, answer),
    pending: (kind) => until(({ pending }) => pending.find((item) => item.kind === kind)),
    /** The last run, once it has ended. */
    ended: () =>
      until(({ runs }) => /completed|limited|stopped|failed/.test(runs.at(-1)?.status) && runs.at(-1)),
  };
}

/** Gives each test a real browser on a profile of its own, and a `ledger` that counts effects. */
export const test = base.extend({
  engine: ['chromium', { option: true }],
  plainHttp: [false, { option: true }],

  ledger: async ({ site }, use) => {
    site.backend = createLedger();
    await use(site.backend);
  },

  profile: async ({ engine }, use) => {
    const profile = await openProfile(engine);
    await use(profile);
    await profile.close();
    expect(profile.errors).toEqual([]);
  },

  visitor: async ({ site, profile, plainHttp }, use) => {
    const origin = plainHttp ? `http://${plainHost}:${site.port}` : site.url;
    const body = `<agent-chat endpoint="/api/agent"></agent-chat>${widgetScript}<script type="module" src="/pages/ledger.js"></script>`;
    Object.assign(site.pages, { '/': body, '/orders': body, '/elsewhere': '<p>No agent here.</p>' });
    site.proxyOptions.allowedOrigins = [origin];

    await use({
      origin,
      async openTab(name = 'first', path = '/') {
        const tab = tabOn(await profile.newPage(), origin);
        await (path === '/elsewhere' ? tab.page.goto(origin + path) : tab.go(path));
        await tab.page.evaluate((given) => {
          window.name = given;
        }, name);
        expect(await tab.page.evaluate(() => 'locks' in navigator)).toBe(!plainHttp);
        return tab;
      },
      crash: profile.crash,
    });
  },
});

export { expect };

/** A model that plans the statements `steps(message)` and then answers, however often a request is repeated. */
export function planThenAnswer(steps) {
  return ({ messages }) => {
    const last = messages.at(-1);
    if (last.role !== 'user') return 'Done.';
    return { plan: { goal: 'The goal', script: steps(last.content.split('\n')[0]).join('\n') } };
  };
}

export const step = (tool, what = tool) => `await ${tool}(${JSON.stringify({ what })});`;
export const planIn = (run) => run.parts.find(({ kind }) => kind === 'plan').plan;
