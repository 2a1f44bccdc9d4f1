import { expect, test } from '../../support/fixtures.js';
import { refund, refundPlan } from '../../support/plans.js';
import { exchange } from '../../support/sessions.js';
import { assign, launcherOf, pageIn } from '../../support/shell.js';

// The panel does what the visitor meant, and keeps what they had, while things move around them.

test('a double click on Stop presses nothing that takes its place', async ({ chat, site, page }) => {
  site.provider.stream().write('Once');
  await chat.open();
  await chat.say('Tell me a story');
  await expect(chat.log).toContainText('Once');
  const { x, y, width, height } = await chat.button('Stop').boundingBox();
  await page.mouse.move(x + width - 10, y + height / 2);
  await page.mouse.down();
  await page.mouse.up();
  await expect(chat.button('Stop')).toBeHidden();
  await chat.element.locator('input[type=file]').evaluate((picker) => {
    window.picks = 0;
    picker.click = () => window.picks++;
  });
  for (const [clickCount, picks] of [
    [2, 0],
    [1, 1],
  ]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    expect(await page.evaluate(() => window.picks)).toBe(picks);
  }
});

test('a double click on Close does not reach the page behind', async ({ chat, site, page }) => {
  site.pages['/'] = pageIn('floating', 'open');
  await chat.open();
  await page.evaluate(() => {
    window.clicks = [];
    addEventListener('click', ({ target }) => window.clicks.push(target.localName));
  });
  await chat.button('Close').hover();
  const { x, y, width, height } = await chat.button('Close').boundingBox();
  await page.mouse.dblclick(x + width / 2, y + height / 2, { delay: 30 });
  await expect(launcherOf(chat)).toBeVisible();
  expect(await page.evaluate(() => window.clicks)).toEqual([]);
});

test('an inline panel that becomes floating keeps its card and the focus, and an idle one closes', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = pageIn('inline');
  site.provider.script([refund(), 'Refunded.']);
  await chat.open();
  await chat.say('Refund the lamp');
  await chat.button('Approve').focus();
  for (const mode of ['floating', 'inline', 'docked', 'inline']) {
    await assign(chat, { mode, ...(mode === 'inline' && { open: false }) });
    await expect(chat.button('Close')).toBeVisible({ visible: mode !== 'inline' });
    await expect(chat.button('Approve')).toBeFocused();
  }
  await page.keyboard.press('Enter');
  await expect(chat.status).toHaveText('Refunded.');
  await page.getByRole('link', { name: 'Before' }).focus();
  await assign(chat, { mode: 'floating' });
  await launcherOf(chat).focus();
  await assign(chat, { mode: 'inline' });
  await expect(chat.field).toBeFocused();
});

test('new wording outlasts a reload until it is cancelled, and goes at sign-out', async ({
  chat,
  site,
  page,
}) => {
  const editor = chat.element.getByRole('textbox', { name: 'Your new wording' });
  await chat.open();
  await exchange({ chat, site }, 'Lamps', 'About lamps.');
  await chat.button('Edit message').click();
  await editor.fill('Vases');
  await page.reload();
  await expect(editor).toHaveValue('Vases');
  await chat.button('Cancel').click();
  await page.reload();
  await chat.button('Edit message').click();
  await expect(editor).toHaveValue('Lamps');
  await editor.fill('Vases');
  await chat.element.evaluate(({ agent }) => agent.signOut());
  await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('Vases');
});

test('unticked steps and a half-written request for changes outlast a reload', async ({
  chat,
  site,
  page,
}) => {
  site.provider.script([{ plan: refundPlan }]);
  await chat.open();
  await chat.configure({ reviewPlans: true });
  await chat.say('Refund the lamp');
  await chat.card.getByRole('checkbox', { name: 'Tell the team' }).uncheck();
  await chat.button('Ask for changes').click();
  await chat.card.getByRole('textbox').fill('Only half');
  await page.reload();
  await expect(chat.card.getByRole('textbox')).toHaveValue('Only half');
  await expect(chat.card.getByRole('checkbox', { name: 'Tell the team' })).not.toBeChecked();
});

test('a link to the site goes through the router, and a full-screen panel gets out of the way', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = pageIn('floating', 'open');
  site.pages['/invoice.pdf'] = 'An invoice';
  await chat.open();
  await chat.element.evaluate((element) => {
    window.routed = [];
    element.options = { navigate: (url) => void window.routed.push(url) };
  });
  site.provider.script(['See [your order](/orders/7?tab=items#top) and [its invoice](/invoice.pdf).']);
  await chat.say('Where is it?');
  const order = chat.log.getByRole('link', { name: 'your order' });
  await order.click();
  await expect(chat.log).toBeVisible();
  await page.setViewportSize({ width: 360, height: 720 });
  await expect(chat.element.getByRole('dialog')).toHaveAttribute('aria-modal', 'true');
  await order.click();
  await expect(launcherOf(chat)).toBeFocused();
  expect(await page.evaluate(() => window.routed)).toEqual(Array(2).fill('/orders/7?tab=items#top'));
  await launcherOf(chat).click();
  await chat.log.getByRole('link', { name: 'its invoice' }).click();
  await expect(page.locator('body')).toHaveText('An invoice');
});

test('with no router, a source opens its page with the full-screen panel closed', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = site.pages['/returns'] = pageIn('floating', 'open');
  await page.setViewportSize({ width: 360, height: 720 });
  await chat.open();
  await chat.element.evaluate((element) => {
    const execute = (_, { cite }) => cite({ title: 'Returns', url: '/returns' });
    element.registerTool({ name: 'search', description: 'Search.', effect: 'read', execute });
  });
  site.provider.script([{ calls: [{ name: 'search' }] }, 'Thirty days.']);
  await chat.say('How long do I have?');
  await chat.log.getByRole('link', { name: 'Returns' }).click();
  await page.waitForURL('**/returns');
  await expect(launcherOf(chat)).toBeVisible();
});
