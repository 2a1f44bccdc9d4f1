// What the browser benchmarks share: one site on loopback, and a Chromium that can reach nothing else.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from '@playwright/test';
import config from '../../playwright.config.mjs';
import { startSite } from './site.js';

/** A proxy that forwards nothing. Intercepting in Playwright would slow each request and switch off the cache. */
async function startRefusingProxy() {
  const proxy = createServer((_, response) => response.writeHead(403).end());
  proxy.on('connect', (_, socket) => socket.destroy());
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

/**
 * Starts the site, whose options are those of `startSite`, and the browser, which may also reach loopback's
 * `otherPorts`. Call `close` in a `finally`.
 */
export async function startRig({ otherPorts = [], ...options }) {
  const [site, proxy] = await Promise.all([startSite(options), startRefusingProxy()]);
  const { launchOptions } = config.use;
  const hosts = [new URL(site.url).port, ...otherPorts].map((port) => `127.0.0.1:${port}`);
  const launch = {
    ...launchOptions,
    args: [
      ...launchOptions.args,
      `--proxy-server=http://127.0.0.1:${proxy.address().port}`,
      `--proxy-bypass-list=<-loopback>;${hosts.join(';')}`,
    ],
  };
  const pageDefaults = { baseURL: site.url, viewport: { width: 800, height: 720 } };
  const browser = await chromium.launch(launch);
  return {
    url: site.url,
    browser,
    /**
     * A blank page with storage and a process of its own, whose `goto` takes the site's paths. `page.close()`
     * discards both.
     */
    newPage: (pageOptions) => browser.newPage({ ...pageDefaults, ...pageOptions }),
    /** A context in a temporary profile, to be closed by the caller. Its storage is on disk; `newPage`'s is in memory. */
    newProfile: () => chromium.launchPersistentContext('', { ...launch, ...pageDefaults }),
    async close() {
      await browser.close();
      site.close();
      proxy.closeAllConnections();
      proxy.close();
    },
  };
}
