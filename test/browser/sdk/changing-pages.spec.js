import { chatOn, expect, test } from '../support/fixtures.js';

const plan = (...lines) => ({ plan: { goal: 'Tell the team', script: lines.join('\n') } });
const notify = "await notifyTeam({ text: 'Shipped' });";

test('a visitor who stays at the leave-page prompt gets no write on the old page, and Retry goes on', async ({
  page,
  site,
  chat,
}) => {
  site.pages['/orders'] = site.pages['/'];
  site.provider.script([plan('await openOrders({});', notify), 'Told them.']);
  await chat.open();
  await chat.element.evaluate((element) => {
    element.limits = { toolTimeoutMs: 2000 };
    const execute = (_, { navigate }) => navigate('/orders');
    element.registerTool({ name: 'openOrders', description: 'Opens the orders.', effect: 'read', execute });
    addEventListener('beforeunload', (event) => event.preventDefault());
  });
  await chat.field.click();
  page.once('dialog', (dialog) => dialog.dismiss());
  await chat.say('Go');
  await expect(chat.button('Retry')).toBeVisible();
  expect(site.backend.calls).toEqual([]);

  page.once('dialog', (dialog) => dialog.accept());
  await chat.button('Retry').click();
  await expect(chat.log).toContainText('Told them.');
  expect([page.url(), site.backend.counts()]).toEqual([`${site.url}/orders`, { notifyTeam: 1 }]);
});

test('a first visit records its write after a deploy has removed the old files and another tab has appended', async ({
  context,
  page,
  site,
  chat,
}) => {
  site.provider.script([plan(notify), 'Told them.']);
  const release = site.backend.hold('notifyTeam');
  await chat.open();
  await chat.say('Go');
  await expect.poll(() => site.backend.calls.length).toBe(1);
  await page.route('**/agent-chat/*.js', (route) => route.fulfill({ status: 404 }));
  const second = chatOn(await context.newPage(), site);
  await second.open();
  await second.element.evaluate(async ({ agent }) => (await agent.session()).rename('Mail'));
  release();

  await expect(second.log).toContainText('Told them.');
  await expect(second.log).toContainText('1 changed');
  expect(site.backend.counts()).toEqual({ notifyTeam: 1 });
});
