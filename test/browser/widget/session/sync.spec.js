import { commentField, reportButton, reportField } from '../../support/feedback.js';
import { chatOn, expect, test } from '../../support/fixtures.js';
import { call, refund } from '../../support/plans.js';
import { shopPage } from '../../support/site.js';
import { addSessionServer } from '../../support/synced-site.js';
import { refundTask } from '../../support/tasks.js';

const unreachable = 'The site cannot be reached. Nothing is lost';
const spinners = (chat) => chat.element.locator('.icon-spinner:visible');
/** The client waits a little longer before each retry. */
const recovery = { timeout: 20_000 };

async function converse({ chat, site }, question = 'Where is my refund?', answer = 'It is on its way.') {
  site.provider.script([answer]);
  await chat.say(question);
  await expect(chat.status).toHaveText(answer);
}

test('sync with no value means the endpoint, and false in any form means none', async ({
  chat,
  site,
  page,
}) => {
  const asked = [];
  await page.route('**/journal/*', (route) => {
    asked.push(new URL(route.request().url()).pathname.split('/journal/')[0]);
    return route.abort();
  });
  site.pages['/'] = shopPage('endpoint="/api/agent" sync="false"');
  await chat.open();
  const listWith = async (values) => {
    await chat.element.evaluate(
      (element, given) =>
        Object.assign(element, given)
          .agent.sessions()
          .catch(() => {}),
      values,
    );
    return [...new Set(asked.splice(0))];
  };
  expect(await listWith({})).toEqual([]);
  expect(await listWith({ sync: false })).toEqual([]);
  expect(await listWith({ sync: '' })).toEqual(['/api/agent']);
  expect(await listWith({ sync: '/sessions' })).toContain('/sessions');
});

test('a comment and a report are called sent only once the server has them', async ({ chat, site }) => {
  const server = await addSessionServer(site);
  await chat.open();
  await converse({ chat, site });
  await chat.button('Bad answer').click();
  await commentField(chat).fill('It never came');
  await chat.button('Send comment').click();
  await expect(chat.log).toContainText('Your comment was sent.');
  expect((await server.records()).at(-1)).toMatchObject({ type: 'rated', comment: 'It never came' });

  await reportButton(chat).click();
  await reportField(chat).fill('Please call me');
  const end = server.outage();
  await chat.button('Send report').click();
  await expect(chat.element).toContainText('Not sent yet');
  await expect(reportField(chat)).toHaveValue('Please call me');
  end();
  await expect(chat.element).toContainText('Your report was sent.', recovery);
  expect((await server.records()).filter(({ type }) => type === 'reported')).toMatchObject([
    { comment: 'Please call me' },
  ]);
});

test('reports="false" leaves only the thumbs', async ({ chat, site }) => {
  await addSessionServer(site, { attributes: 'reports="false"' });
  await chat.open();
  await converse({ chat, site });
  await expect(chat.button('Bad answer')).toBeVisible();
  await expect(reportButton(chat)).toHaveCount(0);
});

test('an approval given out of reach waits, says so, and then runs once', async ({ chat, site }) => {
  const server = await addSessionServer(site);
  site.provider.script([refund(), 'Refunded.']);
  await chat.open();
  await chat.say('Refund the lamp');
  await expect(chat.button('Approve')).toBeVisible();
  const end = server.outage();
  await chat.button('Approve').press('Enter');
  await expect(chat.card.getByText('Your answer will be sent when the site is back.')).toBeFocused();
  await expect(chat.element.getByRole('alert')).toContainText(unreachable);
  await expect(chat.button('Deny')).toHaveCount(0);
  await expect(spinners(chat)).toHaveCount(0);
  expect(site.backend.counts()).toEqual({});
  end();
  await expect(chat.log).toContainText('Refunded.', recovery);
  await expect(chat.element).not.toContainText(unreachable);
  await expect(chat.field).toBeFocused();
  expect(site.backend.counts()).toEqual({ refundOrder: 1 });
});

test('a message and the history wait for the server, with no spinner', async ({ chat, site }) => {
  const server = await addSessionServer(site);
  await chat.open();
  await converse({ chat, site });
  const end = server.outage();
  site.provider.script(['By Friday.']);
  await chat.say('When?');
  await expect(chat.log).toContainText('Waiting for a connection');
  await expect(spinners(chat)).toHaveCount(0);
  await chat.button('History').click();
  await expect(chat.element).toContainText('will be listed when the site can be reached');
  end();
  await expect(chat.element.getByRole('listitem')).toContainText('Where is my refund?', recovery);
  await chat.button('Back').click();
  await expect(chat.log).toContainText('By Friday.');
});

test('a page loaded out of reach keeps what is typed and sent, and recovers by itself', async ({
  chat,
  site,
  page,
}) => {
  const server = await addSessionServer(site);
  await chat.open();
  await converse({ chat, site });
  const end = server.outage();
  await page.reload();
  await expect(chat.element.getByRole('alert')).toContainText(unreachable);
  await chat.say('When?');
  await expect(chat.field).toHaveValue('');
  await page.reload();
  await expect(chat.field).toHaveValue('When?');
  await chat.field.press('Enter');
  await expect(chat.element.getByRole('status', { name: 'Conversation' })).toContainText('When?');
  await expect(spinners(chat)).toHaveCount(0);
  site.provider.script(['By Friday.']);
  end();
  await expect(chat.log).toContainText(/It is on its way.*When\?.*By Friday/s, recovery);
  await expect(chat.element).not.toContainText(unreachable);
  await expect(chat.field).toHaveValue('');
});

test('a page whose first request fails, while its connection holds, tries again', async ({
  chat,
  site,
  page,
}) => {
  await addSessionServer(site);
  await page.clock.install();
  await page.route('**/journal/list', (route) => route.abort());
  await chat.open();
  await expect(chat.element.getByRole('alert')).toContainText(unreachable);
  // The news that follows the tail's opening comes and goes.
  await page.clock.runFor(3000);
  await page.unrouteAll();
  await expect(async () => {
    await page.clock.runFor(10_000);
    await expect(chat.element).toContainText('How can I help?', { timeout: 500 });
  }).toPass(recovery);
});

test('another device’s run, conversations and tasks show here as they change', async ({
  chat,
  site,
  browser,
}) => {
  await addSessionServer(site);
  await chat.open();
  await converse({ chat, site });
  const device = await browser.newContext();
  const other = chatOn(await device.newPage(), site);
  await other.open();
  await expect(other.log).toContainText('It is on its way.');
  const reply = site.provider.stream();
  await other.say('When?');
  await expect(chat.log).toContainText('Working on another device…');
  await expect(other.log).not.toContainText('another device');
  reply.write('By Friday.');
  reply.end();
  await expect(chat.log).toContainText('By Friday.');

  await chat.button('History').click();
  const row = chat.element.getByRole('button', { name: /^Where is my refund/ });
  await row.focus();
  await other.button('New chat').click();
  await expect(other.log).not.toContainText('By Friday.');
  await converse({ chat: other, site }, 'Is the vase in stock?', 'Yes.');
  await expect(chat.element.getByRole('listitem')).toContainText(['Is the vase', 'Where is my refund']);
  await expect(row).toBeFocused();

  const save = (name) =>
    other.element.evaluate(({ agent }, task) => agent.saveTask(task), { ...refundTask, name });
  await save('First task');
  await chat.button('Tasks').click();
  await save('Second task');
  await expect(chat.element.getByRole('listitem')).toContainText(['Second task', 'First task']);
  await device.close();
});

for (const [limits, words] of [
  [{ sessionBytes: 5000 }, 'This conversation is full.'],
  [{ recordBytes: 5000 }, 'too large to save.'],
]) {
  test(`past ${Object.keys(limits)}, New chat is offered and works`, async ({ chat, site }) => {
    await addSessionServer(site, { limits });
    await chat.open();
    await converse({ chat, site });
    await chat.say('word '.repeat(1200));
    await expect(chat.element.locator('.alert')).toContainText(words);
    await expect(spinners(chat)).toHaveCount(0);
    await chat.element.locator('.alert').getByRole('button', { name: 'New chat' }).click();
    await expect(chat.element).toContainText('How can I help?');
    await converse({ chat, site }, 'Hello', 'Hello again.');
  });
}

test('with the user’s storage full, deleting a conversation lets the request go on', async ({
  chat,
  site,
}) => {
  await addSessionServer(site, { limits: { sessionsPerUser: 1 } });
  await chat.open();
  await converse({ chat, site });
  await chat.button('New chat').click();
  await expect(chat.element.locator('.alert')).toContainText('Delete some in History');
  site.provider.script([call('findCustomer', { email: 'ada@example.com' }), 'Found her.']);
  await chat.say('Find Ada');
  await expect(chat.log.locator('.alert')).toContainText('Delete some in History');
  await chat.button('History').click();
  await chat.button('Delete “Where is my refund?”').click();
  await chat.button('Delete').click();
  await chat.button('Back').click();
  await chat.button('Retry').click();
  await expect(chat.log).toContainText('Found her.');
});

test('a visitor whom the server cannot name is asked to sign in', async ({ chat, site }) => {
  await addSessionServer(site, { auth: () => true });
  delete site.proxyOptions.auth;
  await chat.open();
  await expect(chat.element.getByRole('alert')).toContainText('keeps conversations in your account');
});
