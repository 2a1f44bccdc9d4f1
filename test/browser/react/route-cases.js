import { expect } from '@playwright/test';
import { call, plan } from '../support/plans.js';

export function routeCases(test) {
  test('a run waits while the chat is loading', async ({ app, chat, site, page }) => {
    site.provider.script(['Ready.']);
    await app.open('Routed');
    await app.change({ loading: true });
    await chat.say('Hello');
    await expect(chat.log).toContainText('Hello');
    await page.waitForTimeout(500);
    expect(site.provider.requests).toEqual([]);
    await app.change({ loading: false });
    await expect(chat.log).toContainText('Ready.');
  });

  for (const [title, url, changes] of [
    ['a route', '/orders', {}],
    ['a route whose code comes late', '/lazy', {}],
    ['a route with a chat of its own', '/orders', { isChatPerRoute: true }],
  ]) {
    test(`a run goes to ${title}, and waits for its data`, async ({ app, chat, site, page }) => {
      const calls = [
        { name: 'open', args: { url } },
        { name: 'peek', args: {} },
      ];
      site.provider.script([{ calls }, call('listOrders'), { expect: 'A-1', text: 'One order.' }]);
      await app.open('Routed');
      await app.change(changes);
      await chat.say('My orders');
      await expect(page.getByRole('heading', { name: 'Loading' })).toBeVisible();
      await page.waitForTimeout(500);
      expect(site.provider.requests).toHaveLength(1);
      await page.evaluate(() => window.deliver(['A-1']));
      await expect(chat.log).toContainText('One order.');
      expect(app.prompt()).toContain('{"orders":["A-1"]}');
      expect(app.prompt()).not.toMatch(/Home|Loading/);
    });
  }

  for (const [waiter, script] of [
    ['the model', [call('open', { url: '/lazy' }), call('listOrders')]],
    ['a plan', [plan('List', "await open({ url: '/lazy' });", 'return await listOrders({});')]],
  ]) {
    test(`${waiter} waits for the data of a route that comes behind a fallback`, async ({
      app,
      chat,
      site,
      page,
    }) => {
      site.provider.script([...script, { expect: 'A-1', text: 'One order.' }]);
      await app.open('Routed');
      await app.change({ hasFallback: true });
      await chat.element.evaluate(
        (chat) =>
          void chat.registerTool({ name: 'listOrders', description: 'List.', effect: 'read', page: '/lazy' }),
      );
      await chat.say('My orders');
      await expect(page.getByRole('heading', { name: 'Loading' })).toBeVisible();
      await page.waitForTimeout(500);
      expect(site.provider.requests).toHaveLength(1);
      await page.evaluate(() => window.deliver(['A-1']));
      await expect(chat.log).toContainText('One order.');
    });
  }

  for (const isChatPerRoute of [false, true]) {
    test(`a card waits through route changes${isChatPerRoute ? ' that replace the chat' : ''}`, async ({
      app,
      chat,
      site,
      page,
    }) => {
      site.provider.script([call('archive'), 'Archived.']);
      await app.open('Routed');
      await app.change({ isChatPerRoute });
      await chat.say('Archive');
      await expect(chat.card).toBeVisible();
      await page.evaluate(() => window.go('/orders'));
      await expect.poll(app.tools).toEqual(['listOrders', 'open', 'peek']);
      await expect(chat.card).toBeVisible();
      await page.evaluate(() => window.go('/'));
      await expect(page.getByRole('heading', { name: 'Home' })).toBeVisible();
      await chat.button('Approve').click();
      await expect(chat.log).toContainText('Archived.');
      expect(await app.notes()).toEqual(['archived']);
    });
  }
}
