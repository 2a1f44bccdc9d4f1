import { expect, test } from '@playwright/test';
import { startSite } from '../../bench/browser/site.js';
import { budget } from '../../bench/size/budget.js';
import { fetchedDuring, totalOf } from '../../bench/size/fetched.js';
import { ourSite, ourVisits } from '../../bench/size/ours.js';

let site;
test.beforeAll(async () => {
  site = await startSite(await ourSite());
});
test.afterAll(() => site.close());

for (const [name, { title, path, act }] of Object.entries(ourVisits))
  test(`${title}: the script fetched is within its budget`, async ({ page }) => {
    const files = await fetchedDuring(page, () => page.goto(site.url + path).then(() => act(page)));
    expect(totalOf(files), JSON.stringify(files)).toBeLessThanOrEqual(budget[name]);
  });

test('the imports of a lazy chunk are fetched beside it, and not after it', async ({ page }) => {
  const requested = [];
  page.on('request', (request) => requested.push(request.url().split('/').at(-1)));
  // The chunk never reaches the page, so the page cannot have learnt its imports from it.
  const held = new Promise((resolve) => page.route('**/engine-*.js', resolve));
  await page.goto(`${site.url}/widget`);
  await page.getByRole('textbox', { name: 'Message' }).focus();
  const code = await (await (await held).fetch()).text();
  const imports = [...code.matchAll(/(?:from|import)"\.\/([\w-]+\.js)"/g)].map(([, name]) => name);
  expect(imports.length).toBeGreaterThan(1);
  await expect.poll(() => requested).toEqual(expect.arrayContaining(imports));
});

test('each script file exports only the public names', async () => {
  const namesOf = async (...entries) =>
    (await Promise.all(entries.map((entry) => import(entry)))).flatMap(Object.keys).sort();
  const built = (name) => namesOf(`agent-chat/dist/browser/${name}.js`);
  expect(await built('agent-chat')).toEqual(await namesOf('agent-chat', 'agent-chat/widget'));
  for (const name of ['mcp', 'webmcp', 'a2a', 'knowledge', 'inspector'])
    expect(await built(name)).toEqual(await namesOf(`agent-chat/${name}`));
});
