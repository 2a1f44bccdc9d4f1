import { answered, commentField, reportButton, reportField } from '../../support/feedback.js';
import { expect, test } from '../../support/fixtures.js';

const heard = (page) => page.evaluate(() => window.heard);
const stateOf = (chat) => chat.element.evaluate(async ({ agent }) => (await agent.session()).state);

test('with nobody to read them there is no comment and no report, and their code is not fetched', async ({
  chat,
  site,
  page,
}) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  await answered({ chat, site, page }, '');
  await chat.button('Bad answer').click();
  await expect(chat.button('Bad answer')).toHaveAttribute('aria-pressed', 'true');
  await expect(commentField(chat)).toHaveCount(0);
  await expect(reportButton(chat)).toHaveCount(0);
  expect(fetched.filter((url) => url.includes('feedback'))).toEqual([]);
});

test('thumbs down counts at once, and a comment follows by keyboard alone', async ({ chat, site, page }) => {
  await answered({ chat, site, page });
  await chat.button('Bad answer').press('Enter');
  await expect(commentField(chat)).toBeFocused();
  await expect(commentField(chat)).toHaveAccessibleDescription(/team can read .* the whole conversation/);
  await expect.poll(() => heard(page)).toEqual([['agent-feedback', 'down']]);
  await page.keyboard.press('Enter');
  await page.keyboard.type('It has not arrived');
  await page.keyboard.press('Enter');
  await expect(chat.log.getByRole('button', { name: 'Close' })).toBeFocused();
  // No server has confirmed it, so it is not called sent.
  await expect(chat.button('Close')).toHaveAccessibleDescription(
    'Thank you. This was passed on to the site.',
  );
  await page.keyboard.press('Enter');
  await expect(chat.button('Bad answer')).toBeFocused();
  expect(await heard(page)).toEqual([
    ['agent-feedback', 'down'],
    ['agent-feedback', 'down', 'It has not arrived'],
  ]);
});

test('an unsent comment outlasts a reload, and declining keeps the rating', async ({ chat, site, page }) => {
  await answered({ chat, site, page });
  await chat.button('Bad answer').click();
  await commentField(chat).fill('Half a thought');
  await expect(chat.button('Bad answer')).toHaveAttribute('aria-pressed', 'true');
  await page.reload();
  await expect(commentField(chat)).toHaveValue('Half a thought');
  await expect(commentField(chat)).not.toBeFocused();
  await chat.button('No, thanks').click();
  await expect(chat.button('Bad answer')).toBeFocused();
  const [run] = (await stateOf(chat)).runs;
  expect([run.rating, run.ratingComment]).toEqual(['down', undefined]);
});

test('a stuck run can be reported, and Escape closes the form alone and keeps its text', async ({
  chat,
  site,
  page,
}) => {
  await answered({ chat, site, page }, 'reports mode="floating" open');
  site.provider.stream();
  await chat.say('And the other order?');
  await reportButton(chat).click();
  await reportField(chat).fill('It hangs');
  await page.keyboard.press('Escape');
  await expect(reportButton(chat)).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(reportField(chat)).toHaveValue('It hangs');
  await chat.button('Send report').dblclick();
  await expect(chat.element).toContainText('Thank you.');
  expect(await heard(page)).toEqual([['agent-report', 'It hangs']]);
  await expect(chat.button('Stop')).toBeVisible();
  await page.keyboard.press('Escape');
  await reportButton(chat).click();
  await expect(reportField(chat)).toHaveAccessibleName(/already reported/);
  await expect(reportField(chat)).toHaveValue('');
  await chat.button('New chat').click();
  await expect(reportField(chat)).toHaveCount(0);
});

test('text that is too long, or cannot be stored, stays in the form with the reason', async ({
  chat,
  site,
  page,
}) => {
  await answered({ chat, site, page });
  const alert = chat.element.locator('agent-chat-feedback').getByRole('alert');
  await reportButton(chat).click();
  await reportField(chat).fill('x'.repeat(2001));
  await reportField(chat).press('Enter');
  await expect(alert).toHaveText('This is too long. Shorten it to 2,000 characters.');
  await reportField(chat).press('Backspace');
  await page.evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
    window.repair = () => Object.assign(IDBDatabase.prototype, { transaction }) && true;
  });
  await reportField(chat).press('Enter');
  await expect(alert).toContainText('This was not sent.');
  expect(await heard(page)).toEqual([]);
  await page.evaluate(() => window.repair());
  await reportField(chat).press('Enter');
  await expect(chat.element).toContainText('Thank you.');
  expect((await stateOf(chat)).reports.map(({ comment }) => comment)).toEqual(['x'.repeat(2000)]);
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 560 } });

  test('the form is in view and brings up no keyboard by itself', async ({ chat, site, page }) => {
    await answered({ chat, site, page }, 'reports mode="floating" open');
    await chat.button('Bad answer').tap();
    await expect(chat.log.getByRole('group', { name: /^What was wrong/ })).toBeFocused();
    await expect(chat.button('Send comment')).toBeInViewport({ ratio: 1 });
    await reportButton(chat).tap();
    await expect(chat.button('Send report')).toBeInViewport({ ratio: 1 });
  });
});
