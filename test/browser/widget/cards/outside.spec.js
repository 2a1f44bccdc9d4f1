import { expect, test } from '../../support/fixtures.js';
import { ask, refund } from '../../support/plans.js';
import { deskPage } from '../../support/site.js';

const large = refund('A-1041', 1500);
const longAnswer = `${Array.from({ length: 40 }, (_, day) => `We are open on day ${day}.\n\n`).join('')}Nine to five.`;
const decide = (page, decision) =>
  page.evaluate((given) => localStorage.setItem('decision', JSON.stringify(given)), decision);
const news = (chat) => chat.element.getByRole('group', { name: 'An earlier request' });

/** Leaves a refund waiting for the supervisor, out of view above a later answer. */
async function chatPastRefund({ chat, site }, ...afterwards) {
  site.provider.script([large, longAnswer, ...afterwards]);
  await chat.open('/desk');
  await chat.say('Refund the piano');
  await expect(chat.card).toBeVisible();
  await chat.say('When are you open?');
  await expect(chat.log.getByText('Nine to five.')).toBeInViewport();
  await expect(chat.button('Stop')).toBeHidden();
  await expect(chat.card).not.toBeInViewport();
}

test('the wait is explained at once, does not look busy, and can be withdrawn', async ({ chat, site }) => {
  site.provider.script([large, 'As you wish.']);
  await chat.open('/desk');
  await chat.say('Refund the piano');
  for (const place of [chat.card, chat.status]) {
    await expect(place).toContainText('Refund $1500 for order A-1041');
    await expect(place).toContainText('Someone else has to decide this. You can go on chatting');
    await expect(place).toContainText('only while this chat is open in a tab');
  }
  await expect(chat.step('Refund order')).toContainText('Waiting for approval');
  await expect(chat.card.getByRole('button')).toHaveText(['Withdraw request']);
  await expect(chat.button('Stop')).toBeHidden();
  await expect(chat.element.locator('.icon-spinner')).toHaveCount(0);

  await chat.button('Withdraw request').click();
  await expect(chat.step('Refund order')).toContainText('Withdrawn');
  await expect(chat.card).toBeHidden();
  expect(site.backend.calls).toEqual([]);
});

test('an answer that lands above newer messages is pointed to until it is seen', async ({
  chat,
  site,
  page,
}) => {
  await chatPastRefund({ chat, site }, 'The piano is refunded.');
  await decide(page, { approved: true });
  await expect(news(chat)).toContainText('Refund the piano');
  await expect(chat.status).toHaveText(
    'About your earlier request, “Refund the piano”: The piano is refunded.',
  );

  await page.reload();
  const answer = chat.log.getByText('The piano is refunded.');
  await expect(chat.log.getByText('Nine to five.')).toBeInViewport();
  await expect(answer).not.toBeInViewport();
  await chat.button('Show').click();
  await expect(answer).toBeInViewport();
  await expect(chat.log.locator('agent-chat-run').first()).toBeFocused();
  await expect(news(chat)).toBeHidden();

  await page.reload();
  await expect(answer).toBeVisible();
  await expect(news(chat)).toBeHidden();
  expect(site.backend.counts()).toEqual({ refundOrder: 1 });
});

test('a refusal by the approver is not put down to the visitor', async ({ chat, site, page }) => {
  await chatPastRefund({ chat, site }, 'That was refused.');
  await decide(page, { approved: false, reason: 'Too old' });
  await chat.button('Dismiss').click();
  await expect(news(chat)).toBeHidden();
  await expect(chat.log.locator('[part=step]')).toContainText('The approver declined this: Too old');
  expect(site.backend.calls).toEqual([]);
});

test('a question from the earlier request is pointed to until it is answered', async ({
  chat,
  site,
  page,
}) => {
  await chatPastRefund({ chat, site }, ask('Send a receipt?', ['Yes', 'No']), 'No receipt, then.');
  await decide(page, { approved: true });
  await expect(news(chat)).toContainText('needs your answer');
  await chat.button('Show').click();
  await expect(chat.button('No')).toBeInViewport();
  await chat.button('No').click();
  await expect(news(chat)).toContainText('has its answer');
});

test('an earlier request that fails after its approval can be retried', async ({ chat, site, page }) => {
  await chatPastRefund({ chat, site }, { error: { status: 400 } }, 'The piano is refunded.');
  await decide(page, { approved: true });
  await expect(news(chat)).toContainText('did not finish');
  await chat.button('Show').click();
  await chat.button('Retry').click();
  await expect(chat.log.getByText('The piano is refunded.')).toBeInViewport();
  expect(site.backend.counts()).toEqual({ refundOrder: 1 });
});

test('a closed launcher is calm during the wait, and then tells of the answer', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/desk'] = deskPage('mode="floating" open');
  site.provider.script([large, 'The piano is refunded.']);
  await chat.open('/desk');
  await chat.say('Refund the piano');
  await expect(chat.card).toBeVisible();
  await chat.button('Close').click();
  const launcher = chat.element.locator('.launcher');
  await expect(launcher).toHaveText('Open Assistant');
  await expect(launcher.locator('.icon-chat')).toBeVisible();
  await decide(page, { approved: true });
  await expect(launcher).toContainText('New answer');
  await launcher.click();
  await expect(chat.log.getByText('The piano is refunded.')).toBeInViewport();
  await expect(news(chat)).toBeHidden();
});

test('a new chat ends the wait as well as the run under way', async ({ chat, site }) => {
  await chatPastRefund({ chat, site });
  site.provider.stream().write('Let me see');
  await chat.say('One more thing');
  await expect(chat.log).toContainText('Let me see');
  const earlier = await chat.element.evaluateHandle((element) => element.agent.session());
  await chat.button('New chat').click();
  await chat.button('Stop and start new').click();
  await expect(chat.element).toContainText('How can I help?');
  expect(await earlier.evaluate(({ state }) => state.runs.map((run) => run.status))).toEqual([
    'stopped',
    'completed',
    'stopped',
  ]);
});
