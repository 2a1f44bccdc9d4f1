import { expect } from '@playwright/test';
import { deskStarters } from '../../../demo/build/site/desk/starters.js';
import { answer, button, signIn, test } from '../support/demo.js';

const starters = deskStarters();
const order = (page, id) => page.getByRole('region', { name: `Order ${id}` });
const chat = (page) => page.locator('agent-chat');
const review = (page) => page.getByRole('form', { name: 'Refund for TG-1002' });
const waitingCard = (page) => chat(page).locator('agent-chat-card').filter({ hasText: 'Refund $1,038.50' });

async function say(page, text) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

/** Approves the card that shows the customer this amount. */
const confirm = (page, amount) =>
  button(
    chat(page).getByRole('group', { name: 'Approval needed' }).filter({ hasText: amount }),
    'Approve',
  ).click();

async function askForLarge(page) {
  await say(page, starters.large);
  await confirm(page, '$1,038.50');
  await expect(order(page, 'TG-1002')).toContainText('With a supervisor');
}

async function openSupervisor(context, demo) {
  const page = await context.newPage();
  await page.goto(`${demo}/supervisor`);
  return page;
}

async function paid({ request }, demo) {
  const { refunds } = await (await request.get(`${demo}/api/desk/supervisor/queue`)).json();
  return refunds.map(({ orderId, amountCents }) => [orderId, amountCents]);
}

test.beforeEach(async ({ page, context, demo }) => {
  await signIn(context, demo, 'S-12');
  await page.request.post(`${demo}/api/desk/supervisor/reset`, { data: {} });
  await page.goto(demo);
  await page.getByRole('link', { name: 'Refund desk' }).click();
});

test('small refunds are paid once confirmed, a late one is refused, and a reset undoes them', async ({
  page,
  demo,
}) => {
  await expect(page.getByRole('region', { name: /^Order / })).toHaveCount(7);
  await button(page, starters.small).click();
  await confirm(page, '$79.25');
  await expect(answer(page)).toContainText('refunded $79.25');
  await expect(order(page, 'TG-1001')).toContainText('Paid back in full');
  await say(page, starters.partial);
  await confirm(page, '$34.50');
  await expect(answer(page)).toContainText('refunded $34.50 for the Cable Tray');
  await say(page, starters.late);
  await expect(answer(page)).toContainText('window for TG-1003 closed');
  await expect(page.getByRole('region', { name: 'Confirmations' }).getByRole('listitem')).toHaveCount(2);
  expect(await paid(page, demo)).toEqual([
    ['TG-1001', 7925],
    ['TG-1006', 3450],
  ]);

  await button(page, 'Reset the sample data').click();
  await expect(order(page, 'TG-1001')).toContainText('Refundable until');
});

test('a large refund waits through a reload and more chat, and is paid once when approved', async ({
  page,
  context,
  demo,
}) => {
  await askForLarge(page);
  await expect(waitingCard(page)).toBeVisible();
  await expect(button(page, 'Approve')).toHaveCount(0);

  await page.reload();
  await say(page, starters.orders);
  await expect(answer(page)).toContainText('TG-1002 is already with a supervisor');
  await say(page, starters.small);
  await confirm(page, '$79.25');
  await expect(answer(page)).toContainText('refunded $79.25');
  await expect(waitingCard(page)).toBeVisible();
  expect(await paid(page, demo)).toEqual([['TG-1001', 7925]]);

  const supervisor = await openSupervisor(context, demo);
  await expect(review(supervisor)).toHaveCount(1);
  await expect(review(supervisor)).toContainText('$1,038.50');
  await review(supervisor).getByRole('textbox').fill('We collect on Friday.');
  await button(supervisor, 'Approve').click();
  await expect(chat(page).getByText('I’ve refunded $1,038.50').first()).toBeVisible();
  await expect(supervisor.getByText('Approved and paid')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Confirmations' })).toContainText('We collect on Friday.');

  await page.reload();
  await expect(chat(page).getByText('I’ve refunded $1,038.50').first()).toBeVisible();
  await say(page, starters.large);
  await expect(answer(page)).toContainText('TG-1002 has already been refunded');
  expect(await paid(page, demo)).toEqual([
    ['TG-1001', 7925],
    ['TG-1002', 103_850],
  ]);
});

test('a rejection, made while the chat is closed, reaches the customer with its reason', async ({
  page,
  demo,
}) => {
  await askForLarge(page);
  await page.getByRole('link', { name: 'Supervisor', exact: true }).click();
  await button(page, 'Reject').click();
  const reason = review(page).getByRole('textbox');
  await expect(reason).toHaveJSProperty('validationMessage', 'Give the customer a reason.');
  await reason.fill('The desk has been <b>assembled</b>.');
  await button(page, 'Reject').click();
  await expect(review(page).getByRole('status')).toHaveText('Rejected');

  await page.getByRole('link', { name: 'Refund desk', exact: true }).click();
  await expect(answer(page)).toContainText(/not made.*The desk has been/);
  await expect(order(page, 'TG-1002')).toContainText('Supervisor: The desk has been <b>assembled</b>.');
  expect(await paid(page, demo)).toEqual([]);
});

test('a request that is withdrawn, or left for a new chat, leaves the supervisor’s queue', async ({
  page,
  context,
  demo,
}) => {
  const supervisor = await openSupervisor(context, demo);
  const withdrawn = review(supervisor).getByText('Withdrawn');
  await askForLarge(page);
  await expect(review(supervisor)).toBeVisible();
  await button(page, 'Withdraw request').click();
  await expect(withdrawn).toHaveCount(1);

  await askForLarge(page);
  await expect(review(supervisor)).toHaveCount(2);
  await page.reload();
  await expect(waitingCard(page)).toBeVisible();
  await button(page, 'New chat').click();
  await button(page, 'Stop and start new').click();
  await expect(withdrawn).toHaveCount(2);
  await expect(order(page, 'TG-1002')).toContainText('Refundable until');
});

test('a reload between the payment and its receipt asks nobody and sends nothing twice', async ({
  page,
  demo,
}) => {
  let payments = 0;
  await page.route('**/api/desk/refunds', (route) => {
    payments++;
    return route.fetch();
  });
  await button(page, starters.small).click();
  await confirm(page, '$79.25');
  await expect(order(page, 'TG-1001')).toContainText('Paid back in full');
  await page.reload();
  await expect(answer(page)).toContainText('refunded $79.25');
  await expect(page.getByRole('region', { name: 'Confirmations' })).toContainText('$79.25');
  expect([payments, await paid(page, demo)]).toEqual([1, [['TG-1001', 7925]]]);
});

test('a double click on Approve decides one request, and moves no other', async ({ page, demo }) => {
  const claims = [
    { orderId: 'TG-1002', items: ['Standing Desk', 'Task Chair'], amountCents: 103_850 },
    { orderId: 'TG-1007', items: ['Meeting Table'], amountCents: 112_000 },
  ];
  for (const claim of claims) {
    await page.request.post(`${demo}/api/desk/reviews`, {
      data: { ...claim, id: claim.orderId, request: 'Please' },
    });
  }
  await page.goto(`${demo}/supervisor`);
  const [first, second] = [0, 1].map((index) => button(page, 'Approve').nth(index));
  const { x, y } = await first.boundingBox();
  const place = await second.boundingBox();
  await page.mouse.click(x + 9, y + 9);
  await expect(review(page).getByRole('status')).toHaveText('Approved, not yet paid');
  await page.mouse.click(x + 9, y + 9);
  expect(await second.boundingBox()).toEqual(place);
  await page.reload();
  await expect(page.getByRole('heading', { name: 'Waiting for you (1)' })).toBeVisible();
});

test('on a phone, neither page scrolls sideways', async ({ page, demo }) => {
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await page.setViewportSize({ width: 360, height: 740 });
  await button(page, 'Open Scripted: Refund desk').click();
  await askForLarge(page);
  expect(await overflow()).toBeLessThanOrEqual(0);
  await page.goto(`${demo}/supervisor`);
  await expect(review(page)).toBeVisible();
  expect(await overflow()).toBeLessThanOrEqual(0);
});
