import { expect } from '@playwright/test';
import { test } from '../support/fixtures.js';
import { bundle } from './bundle.js';

const styles = '.refund { color: light-dark(rgb(0, 90, 60), rgb(120, 220, 170)); margin: 0 }';

/** Gives each test an `app`, on the React that the file `from` resolves. */
export const testWithReactOf = (from) =>
  test.extend({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    files: [async ({}, use) => use(await bundle('client.jsx', from, 'browser')), { scope: 'worker' }],
    app: async ({ chat, site, page, context, files }, use) => {
      const app = {
        /** What the console has warned of. The test fails unless it takes each out. */
        warnings: [],
        /** The source files of all the code that the page has fetched. */
        fetched: [],
        /** Opens one of `apps/`. With a server's `html`, it waits for `hydrate()`. */
        async open(name, html = '') {
          site.head = '<link rel="stylesheet" href="/react/app.css">';
          site.pages['/'] =
            `<div id="root" data-app="${name}">${html}</div><script type="module" src="/react/client.js"></script>`;
          await chat.open();
          if (!html) await chat.element.first().waitFor({ state: 'attached' });
        },
        async change(changes = {}) {
          await page.waitForFunction(() => window.change);
          await page.evaluate((changes) => window.change(changes), changes);
        },
        /** Takes what the app has noted since the last call. */
        notes: () => page.evaluate(() => window.notes?.splice(0) ?? []),
        tools: (element = chat.element) =>
          element.evaluate(({ agent }) =>
            agent
              .tools()
              .map(({ name }) => name)
              .sort(),
          ),
        call: (name, args) => chat.element.evaluate((chat, call) => chat.callTool(...call), [name, args]),
        /** The latest request to the model, as text. */
        prompt: () =>
          site.provider.requests
            .at(-1)
            .messages.map(({ content }) => content)
            .join('\n'),
      };
      page.on(
        'console',
        (message) => /error|warning/.test(message.type()) && app.warnings.push(message.text()),
      );
      await context.route('**/react/*', (route) => {
        const url = route.request().url();
        if (url.endsWith('.css')) return route.fulfill({ contentType: 'text/css', body: styles });
        const { code, moduleIds } = files.find(({ fileName }) => url.endsWith(`/${fileName}`));
        app.fetched.push(...moduleIds);
        return route.fulfill({ contentType: 'text/javascript', body: code });
      });
      await use(app);
      expect(app.warnings).toEqual([]);
    },
  });
