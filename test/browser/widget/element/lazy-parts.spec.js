import { block, hold, notice } from '../../support/chunks.js';
import { expect, test } from '../../support/fixtures.js';
import { ask, refund, refundPlan } from '../../support/plans.js';
import { exchange } from '../../support/sessions.js';
import { assign, focusOf, launcherOf, loggedErrors, pageIn } from '../../support/shell.js';
import { answerWith, stage } from '../../support/staged.js';
import { callOf } from '../../support/work.js';

test('a plan, an approval, an answer and an edit fetch no lazy part of the panel', async ({
  chat,
  page,
  site,
}) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  site.provider.script([{ plan: refundPlan }, 'The lamp is **refunded**.']);
  await chat.open();
  await chat.say('Refund Ada’s lamp');
  await chat.button('Approve').click();
  await expect(chat.status).toHaveText('The lamp is refunded.');
  await chat.button('Edit message').click();
  await expect(chat.button('Send again')).toBeVisible();
  const parts = () => fetched.flatMap((url) => /\/(extras|overlay|results|chinese)-/.exec(url)?.[1] ?? []);
  expect(parts()).toEqual([]);

  await chat.plan.click();
  await chat.step('Find the customer').click();
  await expect(chat.log).toContainText('ada@example.com');
  expect(parts()).toEqual(['extras']);
});

test('a card that cannot be fetched says so, and comes by itself later', async ({ chat, page, site }) => {
  const unblock = await block(page, 'extras');
  site.provider.script([ask('Which lamp?', ['Brass', 'Glass']), 'Brass it is.']);
  await chat.open();
  await chat.say('Refund a lamp');
  await expect(chat.card).toContainText(/Which lamp\?.*could not be loaded/s);
  await expect(notice(chat)).toBeVisible();

  await unblock();
  await chat.button('Brass').click();
  await expect(chat.log).toContainText('Brass it is.');
  await expect(notice(chat)).toBeHidden();
});

test('a card whose fetch hangs says so too', async ({ chat, page, site }) => {
  const release = await hold(page, 'extras');
  site.provider.script([ask('Which lamp?', ['Brass'])]);
  await chat.open();
  await chat.say('Refund a lamp');
  await expect(chat.card).toContainText('could not be loaded');
  release();
  await expect(chat.button('Brass')).toBeVisible();
  await expect(notice(chat)).toBeHidden();
});

test('Retry fetches a part at once, and the focus stays in the panel', async ({ chat, page }) => {
  const unblock = await block(page, 'extras');
  await page.clock.install();
  await chat.open();
  await stage(chat, [
    { parts: [{ kind: 'call', call: callOf('Look up', 'succeeded', { result: 'Found' }) }] },
  ]);
  await chat.step('Look up').waitFor();
  await page.clock.pauseAt(Date.now() + 60_000);
  await chat.step('Look up').click();
  await expect(notice(chat)).toBeVisible();
  await unblock();
  await chat.button('Retry').click();
  await expect(chat.log).toContainText('Found');
  await page.clock.resume();
  await expect(chat.field).toBeFocused();
});

test('with nothing to be fetched, errors are still shown and spoken', async ({ chat, page }) => {
  await block(page, 'extras');
  await chat.open();
  const failed = (reason) => ({
    status: 'failed',
    reason,
    error: { code: reason, message: `Cause: ${reason}` },
  });
  await stage(chat, [failed('network_error')]);
  await expect(chat.log).toContainText('could not be reached');
  await expect(notice(chat)).toBeHidden();

  await stage(chat, [failed('network_error'), failed('forbidden')]);
  await expect(chat.log).toContainText('Something went wrong.');
  await expect(chat.log).not.toContainText('Cause');
  await expect(chat.status).toHaveText('Something went wrong.');
});

test('an answer names its images and doubted figures until their code has come', async ({ chat, page }) => {
  const unblock = await block(page, 'extras');
  await chat.open();
  await stage(chat, [answerWith('![Brass lamp](https://shop.example/lamp.png)\n\nIt costs «49».')]);
  await expect(chat.log).toContainText(/Brass lamp.*No source was found for 49/s);
  await expect(notice(chat)).toBeVisible();
  await unblock();
  await expect(chat.log.getByRole('button', { name: 'Brass lamp' })).toBeVisible();
  await expect(chat.log.locator('mark')).toHaveCSS('text-decoration-line', 'underline');
});

test('a stored conversation is first painted with its lazy parts', async ({ chat, page }) => {
  const release = await hold(page, 'extras');
  await page.clock.install();
  await chat.open();
  await page.clock.pauseAt(Date.now() + 60_000);
  await stage(chat, [{ attachments: [{ kind: 'text', name: 'order.txt', text: 'A-1041' }] }]);
  await expect(chat.log).toContainText('Hello');
  await page.clock.runFor(16);
  const transcript = chat.element.locator('agent-chat-transcript');
  await expect(transcript).toHaveCSS('opacity', '0');
  release();
  await expect(transcript).toHaveCSS('opacity', '1');
  expect(await chat.log.getByText('order.txt').count()).toBe(1);
});

test('unverified figures are named at once, and marked when the extras come', async ({ chat, page }) => {
  const release = await hold(page, 'extras');
  await chat.open();
  await stage(chat, [answerWith('It costs «$49».')]);
  await expect(chat.log).toContainText('No source was found for $49.');
  release();
  await expect(chat.log.locator('mark')).toContainText('$49');
});

test('a history that comes late leaves a visitor who is typing alone', async ({ chat, page, site }) => {
  const release = await hold(page, 'extras');
  await chat.open();
  await chat.button('History').click();
  await chat.field.fill('Where');
  release();
  await page.waitForFunction(() => customElements.get('agent-chat-history'));
  await expect(chat.field).toBeFocused();
  await exchange({ chat, site }, 'Where is it?', 'On its way.');
});

test('the owner’s words show at once, and reach the lazy parts', async ({ chat, page, site }) => {
  const release = await hold(page, 'extras');
  const errors = loggedErrors(page);
  site.provider.script([ask('Which lamp?', ['Brass'])]);
  await chat.open();
  await assign(chat, { strings: { heading: 'Hilfe', orType: 'Oder tippen.', noSuchKey: '' } });
  await expect(chat.element.getByRole('heading', { name: 'Hilfe' })).toBeVisible();
  release();
  await chat.say('Refund a lamp');
  await expect(chat.card).toContainText('Oder tippen.');
  expect(errors).toEqual([expect.stringContaining('strings.noSuchKey')]);
});

test('results that could not be fetched are tried again', async ({ chat, page }) => {
  const unblock = await block(page, 'results');
  await chat.open();
  await assign(chat, { renderers: { someTool: 'table' } });
  await stage(chat, [
    { parts: [{ kind: 'call', call: callOf('Look up', 'succeeded', { result: 'Found' }) }] },
  ]);
  await expect(chat.log).toContainText('Found');
  await expect(notice(chat)).toBeVisible();
  await unblock();
  await expect(chat.log.getByRole('figure')).toContainText('Found');
});

test('a floating panel on its way moves nothing and loses no key', async ({ chat, page, site }) => {
  const release = await hold(page, 'overlay');
  site.pages['/'] = pageIn('floating', 'open');
  await chat.open();
  const after = page.getByRole('link', { name: 'After' });
  const place = await after.boundingBox();
  await after.click();
  await expect(chat.element.locator('.panel')).toHaveCSS('opacity', '0');
  await chat.element.evaluate((element) => element.focus());
  await page.keyboard.type('Hel');
  release();
  await expect(chat.button('Close')).toBeVisible();
  await page.keyboard.type('lo');
  await expect(chat.field).toHaveValue('Hello');
  expect(await after.boundingBox()).toEqual(place);
});

test('a launcher that is asked for before it has come gets the focus', async ({ chat, page, site }) => {
  const release = await hold(page, 'overlay');
  site.pages['/'] = pageIn('floating');
  await chat.open();
  await chat.element.evaluate((element) => element.focus());
  release();
  await expect.poll(async () => (await focusOf(page)).name).toBe('Open Assistant');
});

test('a launcher that cannot be fetched says so, and is tried again', async ({ chat, page, site }) => {
  const unblock = await block(page, 'overlay');
  site.pages['/'] = pageIn('floating');
  site.provider.script([refund()]);
  await chat.open();
  await expect(notice(chat).getByRole('button', { name: 'Retry' })).toBeInViewport();
  await unblock();
  await launcherOf(chat).click();
  await chat.say('Refund the lamp');
  await expect(chat.button('Approve')).toBeVisible();
});
