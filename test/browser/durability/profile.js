import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { findChromium } from '../../../scripts/ensure-chromium.mjs';
import { findFirefox } from '../../../scripts/ensure-firefox.mjs';
import { launchWebKit } from './webkit.js';

/** Not a secure context, unlike localhost. Each browser is told that it is loopback. */
export const plainHost = 'shop.test';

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

/** A real browser on a profile of its own. `errors` are its pages' uncaught ones, which WebKit does not report. */
export async function openProfile(engine) {
  const userDataDir = await mkdtemp(join(tmpdir(), 'agent-chat-profile-'));
  const refuser = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(refuser, 'listening');
  const launch = () =>
    engine === 'webkit'
      ? launchWebKit(userDataDir)
      : puppeteer.launch({ userDataDir, ...launchOptions[engine](refuser.address().port) });
  let browser = await launch();
  const errors = [];

  return {
    errors,
    async newPage() {
      const page = await browser.newPage();
      page.on?.('pageerror', (error) => errors.push(error.message));
      return page;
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
    async close() {
      await browser.close();
      refuser.close();
      await rm(userDataDir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
