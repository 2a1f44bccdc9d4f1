import { hold } from '../../support/chunks.js';
import { expect, test } from '../../support/fixtures.js';

test('an element that is removed while its code loads throws nothing, and shows its fault when it is back', async ({
  chat,
  page,
}) => {
  const release = await hold(page, 'chat');
  await page.route('**/api/agent/identity', (route) =>
    route.fulfill({
      status: 401,
      headers: { 'agent-chat-proxy': '1' },
      json: { error: { code: 'unauthorized' } },
    }),
  );
  await chat.open();
  await chat.field.focus();
  const element = await chat.element.elementHandle();
  await element.evaluate((element) => {
    window.sent = element.send('Hello').catch(({ code }) => code);
    element.remove();
  });
  release();
  expect(await page.evaluate(() => window.sent)).toBe('unauthorized');
  await element.evaluate((element) => element.stop());
  await element.evaluate((element) => document.body.append(element));
  await expect(chat.element.getByRole('alert').filter({ hasText: /sign in/i })).toBeVisible();
});
