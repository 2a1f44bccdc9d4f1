import { expect, test } from '../../support/fixtures.js';
import { refund } from '../../support/plans.js';
import { answerWith, stage } from '../../support/staged.js';

const isDefined = (tag) => Boolean(customElements.get(tag));

test('a card that cannot be fetched names its write and cannot be approved until it comes', async ({
  chat,
  page,
  site,
}) => {
  await page.route('**/plans-and-cards-*.js', (route) => route.abort());
  site.provider.script([refund(), 'The lamp is **refunded**.']);
  await chat.open('/desk');
  await chat.say('Refund the lamp');
  await expect(chat.log).toContainText(/Refund \$49 for order A-1041.*could not be loaded/s);
  await expect(chat.element.getByRole('alert').getByRole('button', { name: 'Retry' })).toBeVisible();
  await expect(chat.button('Approve')).toHaveCount(0);
  expect(site.backend.counts()).toEqual({});

  await page.unroute('**/plans-and-cards-*.js');
  await chat.button('Approve').click();
  await expect(chat.log.locator('strong')).toHaveText('refunded');
  await expect(chat.element.getByText('could not be loaded')).toHaveCount(0);
  expect(site.backend.counts()).toEqual({ refundOrder: 1 });
});

test('an approval does not wait for the Markdown lexer', async ({ chat, page, site }) => {
  await page.route('**/markdown-*.js', () => {});
  site.provider.script([refund(), 'Refunded.']);
  await chat.open();
  await chat.say('Refund the lamp');
  await chat.button('Approve').click();
  await expect(chat.log.getByRole('group', { name: 'Changes' })).toContainText('1 changed');
  expect(await page.evaluate(isDefined, 'agent-chat-markdown')).toBe(false);
});

test('cards and Markdown are fetched while the first reply is awaited, and not before', async ({
  chat,
  page,
  site,
}) => {
  site.provider.stream();
  await chat.open();
  await chat.field.fill('Refund the lamp');
  await page.waitForFunction(isDefined, 'agent-chat-run');
  const tags = ['agent-chat-card', 'agent-chat-plan', 'agent-chat-markdown'];
  for (const tag of tags) expect(await page.evaluate(isDefined, tag), tag).toBe(false);
  await chat.field.press('Enter');
  for (const tag of tags) await page.waitForFunction(isDefined, tag);
  await expect(chat.log).toContainText('Refund the lamp');
});

test('a first message is in view while the parts for its reply are on their way', async ({
  chat,
  page,
  site,
}) => {
  await page.route(/\/(markdown|plans-and-cards)-/, () => {});
  site.provider.stream();
  await chat.open();
  await chat.say('Refund the lamp');
  await expect(chat.log).toContainText('Refund the lamp');
  const opacity = await chat.element.locator('agent-chat-transcript').evaluate(async (transcript) => {
    await new Promise(requestAnimationFrame);
    return getComputedStyle(transcript).opacity;
  });
  expect(opacity).toBe('1');
});

test('without Markdown, an answer keeps its lines and names its unverified figures', async ({
  chat,
  page,
}) => {
  await page.route('**/markdown-*.js', (route) => route.abort());
  await chat.open();
  await stage(chat, [answerWith('- It costs «49».\n- It is **brass**.')]);
  const answer = chat.log.locator('agent-chat-markdown');
  await expect(answer).toContainText('No source was found for 49');
  expect(await answer.innerText()).toContain('- It costs 49.\n- It is **brass**.');
});
