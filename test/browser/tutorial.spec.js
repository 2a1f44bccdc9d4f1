import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from './durability/fixtures.js';
import { userCases } from './durability/user-cases.js';
import { tutorialSite } from './tutorial-site.js';

/** `shop` is the tutorial's site as a reader with no model starts it. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  shop: async ({}, use) => {
    const shop = await tutorialSite.start();
    await use(shop);
    await shop.stop();
  },
});

async function signIn(page, name, password) {
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

test('a reader with no model sees what each step of the tutorial says', async ({ shop, chat, page }) => {
  const orders = page.locator('body > pre');
  const signOut = page.getByRole('button', { name: 'Sign out' });
  const request = 'Refund my orders under $40';

  await page.goto(shop.url);
  await signIn(page, 'ada', 'lamp');
  await expect(orders).toHaveText('A-1 $49 paid A-2 $32 paid A-3 $18 paid');

  await chat.say(request);
  await expect(chat.step('Find your orders')).toBeVisible();
  await expect(chat.card).toContainText(/Refund order A-2.*Refund order A-3/s);

  await page.reload();
  await expect(chat.log).toContainText(request);
  await expect(chat.card).toContainText(/Refund order A-2.*Refund order A-3/s);
  await expect(orders).toHaveText('A-1 $49 paid A-2 $32 paid A-3 $18 paid');

  await chat.button('Approve 2 changes').click();
  await expect(chat.log).toContainText('2 changed');
  await expect(chat.log).toContainText('This is a scripted reply.');
  await expect(orders).toHaveText('A-1 $49 paid A-2 $32 refunded A-3 $18 refunded');

  await signOut.click();
  await signIn(page, 'bob', 'vase');
  await expect(orders).toHaveText('B-1 $25 paid');
  await chat.button('History').click();
  await expect(chat.element.getByText('Your conversations will appear here.')).toBeVisible();
  await expect(chat.element).not.toContainText(request);

  await signOut.click();
  await signIn(page, 'ada', 'lamp');
  await expect(chat.log).toContainText(request);
});

test('the tutorial’s server refuses a wrong password, a stranger and another user’s order', async ({
  shop,
  request,
}) => {
  const post = async (path, form) => (await request.post(shop.url + path, { form })).status();
  expect(await post('/sign-in', { name: 'ada', password: 'vase' })).toBe(401);
  expect([await post('/api/refunds/A-1'), await post('/api/agent/chat/completions')]).toEqual([401, 401]);

  await post('/sign-in', { name: 'bob', password: 'vase' });
  expect([await post('/api/refunds/A-1'), await post('/api/refunds/B-1')]).toEqual([404, 200]);

  await post('/sign-out');
  expect(await post('/api/refunds/B-1')).toBe(401);
});

test('the README’s page works on the tutorial’s server', async ({ shop, chat, page }) => {
  const [, html] = /^```html\n(.*?)^```/ms.exec(readFileSync('README.md', 'utf8'));
  const button = `<button onclick="this.after('Refunded')">Refund A-1</button>`;
  writeFileSync(join(shop.folder, 'public/readme.html'), button + html);
  await page.request.post(`${shop.url}/sign-in`, { form: { name: 'ada', password: 'lamp' } });
  await page.goto(`${shop.url}/readme.html`);

  const outcome = chat.element.evaluate(async (element) => {
    const { result } = await element.callTool('read_page');
    return element.callTool('press', { ref: result.outline[0] });
  });
  await expect(chat.card).toContainText('Press “Refund A-1”');
  await chat.button('Approve').click();
  expect((await outcome).result.page.outline).toContain('text: Refunded');
});

test.describe('Chromium, on the tutorial’s site', () => userCases(tutorialSite));
