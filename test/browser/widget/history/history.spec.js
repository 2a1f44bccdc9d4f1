import { expect, test } from '../../support/fixtures.js';
import { exchange, storeSessions } from '../../support/sessions.js';

const titles = (chat) => chat.element.locator('agent-chat-history .open .title');
const row = (chat, title) => chat.element.getByRole('button', { name: new RegExp(`^${title}`) });

test.beforeEach(async ({ chat, site }) => {
  await chat.open();
  await exchange({ chat, site }, 'Lamps', 'About lamps.');
  await chat.button('New chat').click();
  await expect(chat.element).toContainText('How can I help?');
});

test('the history is fetched on first need, and leaves out empty conversations', async ({ chat, page }) => {
  const isFetched = () =>
    page.evaluate(() => performance.getEntries().some(({ name }) => /extras-/.test(name)));
  expect(await isFetched()).toBe(false);
  await chat.button('History').click();
  await expect(titles(chat)).toHaveText(['Lamps']);
  expect(await isFetched()).toBe(true);
});

test('a history that cannot be fetched says so, and the chat goes on', async ({ chat, page, site }) => {
  await page.route('**/extras-*.js', (route) => route.abort());
  await chat.button('History').click();
  await expect(chat.element.getByRole('alert')).toContainText('could not be loaded');
  await exchange({ chat, site }, 'Vases', 'About vases.');
});

test('an earlier conversation opens, outlasts a reload and carries on', async ({ chat, page, site }) => {
  await exchange({ chat, site }, 'Vases', 'About vases.');
  await chat.button('History').click();
  await expect(titles(chat)).toHaveText(['Vases', 'Lamps']);
  await expect(row(chat, 'Vases')).toHaveAttribute('aria-current', 'true');
  await row(chat, 'Lamps').click();
  await expect(chat.log).toContainText('About lamps.');
  await page.reload();
  await expect(chat.log).toContainText('About lamps.');
  await exchange({ chat, site }, 'More', 'More on lamps.');
  const sent = JSON.stringify(site.provider.requests.at(-1).messages);
  expect([sent.includes('About lamps.'), sent.includes('Vases')]).toEqual([true, false]);
});

test('renaming works by keyboard, and waits for an input method', async ({ chat, page }) => {
  const name = chat.element.getByRole('textbox', { name: 'Conversation name' });
  await chat.button('History').press('Enter');
  await chat.button('Rename “Lamps”').press('Enter');
  await expect(name).toBeFocused();
  await page.keyboard.type('Never mind');
  await page.keyboard.press('Escape');
  await expect(chat.button('Rename “Lamps”')).toBeFocused();
  await page.keyboard.press('Enter');
  await name.fill('<b>台灯</b>');
  for (const key of ['Enter', 'Escape']) await name.dispatchEvent('keydown', { key, keyCode: 229 });
  await name.press('Enter');
  await expect(chat.button('Rename “<b>台灯</b>”')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(chat.button('History')).toBeFocused();
  await page.reload();
  await expect(chat.element).toContainText('How can I help?');
  await chat.button('History').click();
  await expect(titles(chat)).toHaveText(['<b>台灯</b>']);
});

test('deleting asks first, and deleting the one on show keeps the draft', async ({ chat, site, page }) => {
  await exchange({ chat, site }, 'Vases', 'About vases.');
  await chat.field.fill('Unsent');
  await chat.button('History').click();
  await chat.button('Delete “Lamps”').click();
  await expect(chat.button('Cancel')).toBeFocused();
  await chat.button('Cancel').click();
  await chat.button('Delete “Vases”').click();
  await chat.button('Delete').click();
  await expect(titles(chat)).toHaveText(['Lamps']);
  await expect(row(chat, 'Lamps')).toBeFocused();
  await chat.button('Back').click();
  await expect(chat.element).toContainText('How can I help?');
  await expect(chat.field).toHaveValue('Unsent');
  await page.reload();
  await chat.button('History').click();
  await chat.button('Delete “Lamps”').click();
  await chat.button('Delete').click();
  await expect(chat.element).toContainText('Your conversations will appear here.');
});

test('leaving a run asks first, then stops it in its own conversation', async ({ chat, site }) => {
  const reply = site.provider.stream();
  await chat.say('Vases');
  reply.write('Glass ones');
  await expect(chat.log).toContainText('Glass ones');
  await chat.button('History').click();
  await row(chat, 'Lamps').click();
  await chat.button('Cancel').click();
  expect(reply.cancelled).toBe(false);
  await row(chat, 'Lamps').click();
  await chat.button('Stop and open').click();
  await expect(chat.log).toContainText('About lamps.');
  await expect(chat.log).not.toContainText(/Glass|stopped/);
  await expect.poll(() => reply.cancelled).toBe(true);
  await chat.button('History').click();
  await row(chat, 'Vases').click();
  await expect(chat.log).toContainText('You stopped this request.');
});

test('deleting another conversation leaves the run on show alone', async ({ chat, site }) => {
  const reply = site.provider.stream();
  await chat.say('Vases');
  await chat.button('History').click();
  await chat.button('Delete “Lamps”').click();
  await chat.button('Delete').click();
  await expect(titles(chat)).toHaveText(['Vases']);
  reply.write('Glass ones.');
  reply.end();
  await row(chat, 'Vases').click();
  await expect(chat.button('Good answer')).toBeVisible();
  await expect(chat.log).not.toContainText('stopped');
});

test('a long list comes in pages, with dates in the language of the panel', async ({ chat }) => {
  await storeSessions(
    chat,
    Array.from({ length: 52 }, (_, day) => [`${day + 1} ${'long'.repeat(45)}`, day + 1.001]),
  );
  await chat.element.evaluate(async ({ agent }) => {
    const lamps = (await agent.sessions()).find(({ title }) => title === 'Lamps');
    await agent.renameSession(lamps.id, 'Lamps');
  });
  await chat.button('History').click();
  await expect(titles(chat)).toHaveCount(50);
  await expect(row(chat, 'Lamps')).toContainText('today');
  await chat.button('Show older').click();
  await expect(row(chat, '50 ')).toBeFocused();
  await expect(titles(chat)).toHaveCount(53);
  const list = chat.element.locator('agent-chat-history');
  expect(await list.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await chat.element.evaluate((element) => element.setAttribute('lang', 'zh-CN'));
  await expect(row(chat, '52 ')).toContainText(/\d+年\d+月\d+日/);
});

test('the list of one user is not shown to the next', async ({ chat }) => {
  await chat.button('History').click();
  await expect(titles(chat)).toHaveText(['Lamps']);
  await chat.element.evaluate((element) => element.setAttribute('user', 'other'));
  await expect(chat.element).toContainText('Your conversations will appear here.');
});
