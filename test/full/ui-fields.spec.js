// Fills each kind of field of three UI libraries through `pageTools()`, and checks the app's own state.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { drive } from '../browser/integrations/page-controls/drive.js';
import { expect, test } from '../browser/support/fixtures.js';
import { loosePolicy } from '../browser/support/libraries.js';
import { cases } from './ui-fields/cases.js';
import { buildApps } from './ui-libraries/build.js';

test.use({ timezoneId: 'UTC' });

/** Bundles a form with the packages that the apps of `ui-libraries/` have installed. */
function bundle(library) {
  const packages = join(buildApps(), '../..');
  return createRequire(join(packages, 'package.json'))('esbuild').buildSync({
    absWorkingDir: packages,
    entryPoints: [fileURLToPath(new URL(`ui-fields/${library}.jsx`, import.meta.url))],
    nodePaths: [join(packages, 'node_modules')],
    alias: { react: 'react', 'react-dom': 'react-dom' },
    outdir: 'forms',
    write: false,
    bundle: true,
    minify: true,
    jsx: 'automatic',
    tsconfigRaw: {},
  }).outputFiles;
}

for (const [library, fills] of Object.entries(cases))
  test(`the fields of ${library}`, async ({ chat, page, site }) => {
    test.slow();
    site.policy = loosePolicy;
    site.pages['/'] = '<main></main><agent-chat endpoint="/api/agent" mode="floating"></agent-chat>';
    await chat.open('/?dialog');
    for (const { path, text: content } of bundle(library).reverse())
      await (path.endsWith('.css') ? page.addStyleTag({ content }) : page.addScriptTag({ content }));
    const agent = await drive(page);
    const stateOf = (name) => page.evaluate((name) => JSON.stringify(values[name]), name);

    for (const [name, value, expected] of fills) {
      const title = `${name}: ${JSON.stringify(value)}`;
      const before = await stateOf(name);
      const isRefused = expected instanceof RegExp;
      expect.soft(await agent.fill({ [name]: value }), title).toMatch(isRefused ? expected : /^succeeded$/);
      expect.soft(await stateOf(name), title).toBe(isRefused ? before : JSON.stringify(expected));
      await expect(page.locator('[role=combobox][aria-expanded=true]'), title).toHaveCount(0);
    }
    expect(await page.evaluate(() => submits)).toBe(0);
  });
