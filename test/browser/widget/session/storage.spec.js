import { chatOn, expect, test } from '../../support/fixtures.js';
import { call } from '../../support/plans.js';

/** Gives the element a journal that already holds `records`, and that is full while `window.full` is set. */
async function openWithJournal({ chat, site, page }, records = []) {
  site.pages['/'] = '<agent-chat endpoint="/api/agent"></agent-chat>';
  await chat.open();
  await page.evaluate(async (saved) => {
    const element = document.querySelector('agent-chat');
    const { memoryJournal } = await import('/agent-chat/agent-chat.js');
    const { shopTools } = await import('/pages/shop-tools.js');
    const store = memoryJournal();
    const info = { id: 'saved', title: '', createdAt: 1, updatedAt: 1 };
    if (saved.length) await store.append(JSON.stringify(['stored', '', '']), info, 0, saved);
    const journal = {
      ...store,
      append: (...args) =>
        window.full ? Promise.reject(new Error('The disk is full.')) : store.append(...args),
    };
    Object.assign(element, { name: 'stored', options: { journal, tools: shopTools } });
  }, records);
}

test('with storage denied, the visitor is told and can still chat', async ({ chat, site, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException('Access is denied.', 'SecurityError');
    };
    for (const name of ['indexedDB', 'sessionStorage']) Object.defineProperty(window, name, { get });
  });
  site.provider.script(['Hello there.']);
  await chat.open();
  await expect(chat.element.getByRole('alert')).toContainText('not saving the conversation');
  await chat.say('Hello');
  await expect(chat.log).toContainText('Hello there.');
});

test('with storage full, no write runs until Retry finds room', async ({ chat, site, page }) => {
  site.provider.script([call('notifyTeam', { text: 'Hello' }), 'The team knows.']);
  await openWithJournal({ chat, site, page });
  await page.evaluate(() => {
    window.full = true;
  });
  await chat.say('Tell the team');
  await expect(chat.log).toContainText('Tell the team');
  await expect(chat.log).toContainText('could not be saved');
  expect(site.backend.calls).toEqual([]);
  await page.evaluate(() => {
    window.full = false;
  });
  await chat.button('Retry').click();
  await expect(chat.log).toContainText('The team knows.');
  await expect(chat.element.getByRole('alert')).toBeEmpty();
  expect(site.backend.counts()).toEqual({ notifyTeam: 1 });
});

test('a conversation from a newer version keeps the draft and offers a new chat', async ({
  chat,
  site,
  page,
}) => {
  site.provider.script(['Hello there.']);
  await openWithJournal({ chat, site, page }, [{ type: 'format', version: 999, at: 1 }]);
  await expect(chat.element.getByRole('alert')).toContainText('saved by a newer version');
  await chat.say('Hello');
  await chat.button('New chat').click();
  await expect(chat.element).toContainText('How can I help?');
  await expect(chat.field).toHaveValue('Hello');
  await chat.button('Send').click();
  await expect(chat.log).toContainText('Hello there.');
});

test('a damaged record is reported, and a new chat is clean', async ({ chat, site, page }) => {
  await openWithJournal({ chat, site, page }, [{ type: 'format', version: 1, at: 1 }, 'garbage']);
  await expect(chat.element.getByRole('alert')).toContainText('could not be read');
  await chat.button('New chat').click();
  await expect(chat.element.getByRole('alert')).toBeEmpty();
});

test('signing out in one tab clears the conversation and draft in another', async ({
  chat,
  site,
  context,
}) => {
  site.provider.script(['Your address is 1 Elm Street.', 'Hello again.']);
  await chat.open();
  await chat.say('Where do I live?');
  await expect(chat.log).toContainText('Elm Street');
  await chat.field.fill('A private draft');
  const other = chatOn(await context.newPage(), site);
  await other.open();
  await expect(other.log).toContainText('Elm Street');

  await other.element.evaluate((element) => element.agent.signOut());
  await expect(chat.element.getByRole('alert')).toContainText('was deleted');
  await expect(chat.element).not.toContainText('Elm Street');
  await expect(chat.field).toHaveValue('');
  await chat.say('Hello');
  await expect(chat.log).toContainText('Hello again.');
  await expect(chat.element.getByRole('alert')).toBeEmpty();
});
