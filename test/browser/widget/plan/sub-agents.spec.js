import { expect, test } from '../../support/fixtures.js';
import { call, refund } from '../../support/plans.js';
import { widgetScript } from '../../support/site.js';

test("a sub-agent's approval says who asks, and a reload carries on inside it", async ({
  chat,
  site,
  page,
}) => {
  site.pages['/team'] =
    `<agent-chat endpoint="/api/agent"></agent-chat>${widgetScript}<script type="module" src="/pages/team.js"></script>`;
  site.provider.script([
    call('billing', { task: 'Refund the lamp of C-7' }),
    call('listOrders', { customerId: 'C-7' }),
    refund(),
    'I refunded A-1041.',
    'Your lamp is refunded.',
  ]);
  await chat.open('/team');
  await chat.say('Refund my lamp');
  await expect(chat.status).toContainText('From the sub-agent “Billing <b>desk</b>”');

  await page.reload();
  const card = chat.card.getByRole('group', { name: 'Approval needed' });
  await expect(card).toHaveAccessibleDescription('From the sub-agent “Billing <b>desk</b>”');
  await expect(chat.step('Billing')).toContainText('Sub-agent · Waiting for you');
  const inner = chat.log.getByRole('group', { name: 'Done by “Billing <b>desk</b>”' });
  await expect(inner.getByRole('listitem')).toContainText(['List orders', 'Refund order']);

  await chat.button('Approve').click();
  await expect(chat.log).toContainText('Your lamp is refunded.');
  await expect(chat.step('Billing')).toContainText('Sub-agent · 2 actions');
  expect(site.backend.counts()).toEqual({ listOrders: 1, refundOrder: 1 });
  expect(site.provider.requests.map(({ model }) => model)).toEqual([
    'scripted',
    ...Array(3).fill('scripted-fast'),
    'scripted',
  ]);
});
