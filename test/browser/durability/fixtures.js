import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { findChromium } from '../../../scripts/ensure-chromium.mjs';
import { findFirefox } from '../../../scripts/ensure-firefox.mjs';
import { test as base, expect } from '../support/fixtures.js';
import { widgetScript } from '../support/site.js';
import { createLedger } from './ledger.js';

/** Not a secure context, unlike localhost. Each browser is told that it is loopback. */
const plainHost = 'shop.test';

// Puppeteer, because it can kill the process, keeps the back/forward cache, and drives a stock Firefox.
const launchOptions = {
  chromium: () => ({
    executablePath: findChromium(),
    args: [
      `--host-resolver-rules=MAP ${plainHost} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
      '--disable-gpu',
      '--disable-quic',
      '--disable-component-update',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  }),
  // Firefox calls home whatever its settings, so all but the site goes to a proxy that hangs up.
  firefox: (proxyPort) => ({
    browser: 'firefox',
    executablePath: findFirefox(),
    extraPrefsFirefox: {
      'network.dns.localDomains': plainHost,
      'network.proxy.type': 1,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': proxyPort,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': proxyPort,
      'network.proxy.no_proxies_on': plainHost,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
    },
  }),
};

function tabOn(page, origin) {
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

  visitor: async ({ site, engine, plainHttp }, use) => {
    const origin = plainHttp ? `http://${plainHost}:${site.port}` : site.url;
    const body = `<agent-chat endpoint="/api/agent"></agent-chat>${widgetScript}<script type="module" src="/pages/ledger.js"></script>`;
    Object.assign(site.pages, { '/': body, '/orders': body, '/elsewhere': '<p>No agent here.</p>' });
    site.proxyOptions.allowedOrigins = [origin];
    const userDataDir = await mkdtemp(join(tmpdir(), 'agent-chat-profile-'));
    const refuser = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(refuser, 'listening');
    const launch = () => puppeteer.launch({ userDataDir, ...launchOptions[engine](refuser.address().port) });
    let browser = await launch();
    const errors = [];

    await use({
      origin,
      async openTab(name = 'first', path = '/') {
        const tab = tabOn(await browser.newPage(), origin);
        tab.page.on('pageerror', (error) => errors.push(error.message));
        await (path === '/elsewhere' ? tab.page.goto(origin + path) : tab.go(path));
        await tab.page.evaluate((given) => {
          window.name = given;
        }, name);
        expect(await tab.page.evaluate(() => 'locks' in navigator)).toBe(!plainHttp);
        return tab;
      },
      /** Kills the browser and its children with no warning, and starts it again on the same profile. */
      async crash() {
        const child = browser.process();
        const exited = once(child, 'exit');
        // Puppeteer makes it the leader of a process group, except on Windows, which has none.
        process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
        await exited;
        browser = await launch();
      },
    });

    await browser.close();
    refuser.close();
    await rm(userDataDir, { recursive: true, force: true, maxRetries: 5 });
    expect(errors).toEqual([]);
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
