import { block, hold, notice, wake } from '../../support/chunks.js';
import { chatOn, expect, test } from '../../support/fixtures.js';
import { refund } from '../../support/plans.js';
import { exchange } from '../../support/sessions.js';
import { assign, launcherOf, pageIn } from '../../support/shell.js';
import { shopPage } from '../../support/site.js';

const note = { name: 'order.txt', mimeType: 'text/plain', buffer: Buffer.from('Order A-1041') };
const greeting = (chat) => chat.element.getByRole('heading', { name: 'How can I help?' });
const lastMessages = (site) => site.provider.requests.map(({ messages }) => JSON.stringify(messages.at(-1)));
const shoot = (page, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/stages-${name}.png` });

/** Gives a function that waits for the network to be quiet, and lists the stages fetched since the last page load. */
function watchStages(page) {
  let stages = [];
  page.on('request', (request) => {
    if (request.isNavigationRequest()) stages = [];
    stages.push(...(/\/(panel|chat|engine|markdown)-[\w-]{8}\.js/.exec(request.url())?.slice(1) ?? []));
  });
  return async () => {
    await page.waitForTimeout(400);
    return [...new Set(stages)].sort();
  };
}

test('each stage is fetched only when the visitor comes to it', async ({ chat, page, site }) => {
  const stages = watchStages(page);
  site.pages['/'] = pageIn('floating');
  await chat.open();
  await expect(launcherOf(chat)).toBeVisible();
  expect(await stages()).toEqual([]);
  await assign(chat, { open: true, strings: { send: 'Go' } });
  await expect(greeting(chat)).toBeVisible();
  await expect(chat.button('Go')).toBeVisible();
  expect(await stages()).toEqual(['panel']);
  const place = await greeting(chat).boundingBox();
  const frame = await chat.field.boundingBox();
  await wake(chat);
  expect(await stages()).toEqual(['chat', 'engine', 'panel']);
  expect([await greeting(chat).boundingBox(), await chat.field.boundingBox()]).toEqual([place, frame]);
  await exchange({ chat, site }, 'Hello', 'Hello **there**.');
  expect(await stages()).toEqual(['chat', 'engine', 'markdown', 'panel']);
});

test('the agent, its tools and its events are there before the engine', async ({ chat, page }) => {
  const stages = watchStages(page);
  await chat.open();
  const seen = await chat.element.evaluate((element) => {
    let changes = 0;
    element.addEventListener('agent-tools-change', () => changes++);
    element.agent.configure({ instructions: 'Be brief.' });
    element.registerTool({ name: 'look', description: 'Looks.', execute() {} });
    return { changes, tools: element.agent.tools().map(({ name }) => name) };
  });
  expect(seen).toEqual({ changes: 1, tools: expect.arrayContaining(['findCustomer', 'look']) });
  expect(await stages()).toEqual(['panel']);
});

for (const part of ['engine', 'chat']) {
  test(`what is sent before the ${part} file has come is shown, and sent in order`, async ({
    chat,
    page,
    site,
  }) => {
    const release = await hold(page, part);
    site.provider.script(['One.', 'Two.', 'Three.']);
    await chat.open();
    await assign(chat, { starters: ['First'] });
    await chat.button('First').click();
    await chat.say('Second');
    await chat.say('Third');
    await chat.field.pressSequentially('Unsent');
    await expect(chat.element.getByRole('status')).toHaveText(/^First\s*Second\s*Third\s*Working…$/);
    await shoot(page, 'waiting');
    release();
    await expect(chat.log).toContainText(/First.*One\..*Second.*Two\..*Third.*Three\./s);
    expect(lastMessages(site)).toEqual(
      ['First', 'Second', 'Third'].map((text) => expect.stringContaining(text)),
    );
    await expect(chat.field).toHaveValue('Unsent');
    await expect(chat.field).toBeFocused();
  });

  test(`if the ${part} file fails, the visitor is told and keeps the draft`, async ({ chat, page, site }) => {
    const held = new Promise((resolve) => page.route(`**/${part}-*.js`, resolve, { times: 1 }));
    await chat.open();
    await chat.say('First');
    await chat.say('Second');
    const route = await held;
    const unblock = await block(page, part);
    await route.abort();
    await expect(notice(chat)).toBeVisible();
    await expect(chat.field).toHaveValue('First\nSecond');
    await shoot(page, 'failed');
    await unblock();
    await expect(notice(chat)).toBeHidden({ timeout: 10_000 });
    site.provider.script(['Got both.']);
    await chat.button('Send').click();
    await expect(chat.log).toContainText(/First\s+Second.*Got both\./s);
  });
}

test('a file that is attached and sent before the engine has come goes with its message', async ({
  chat,
  page,
  site,
}) => {
  const release = await hold(page, 'engine');
  site.provider.script(['Read it.']);
  await chat.open();
  await chat.element.locator('input[type=file]').setInputFiles(note);
  await chat.say('Read this');
  await expect(chat.element.getByRole('status')).toContainText(/order\.txt\s+Read this/);
  release();
  await expect(chat.log).toContainText('Read it.');
  expect(lastMessages(site)).toEqual([expect.stringContaining('Order A-1041')]);
});

test('a first message sent offline waits for the connection', async ({ chat, page, site, context }) => {
  site.provider.script(['Back again.']);
  await chat.open();
  await expect(greeting(chat)).toBeVisible();
  await context.setOffline(true);
  await chat.say('Hello');
  await expect(chat.element.getByRole('status')).toHaveText(/^Hello\s*You are offline/);
  await shoot(page, 'offline');
  await context.setOffline(false);
  await expect(chat.log).toContainText(/Hello.*Back again\./s);
  expect(site.provider.requests).toHaveLength(1);
});

test('calls of the API wait for the engine, and reject if it cannot be fetched', async ({
  chat,
  page,
  site,
}) => {
  const unblock = await block(page, 'engine');
  site.provider.script(['One.', 'Two.']);
  await chat.open();
  const sendTwo = () =>
    chat.element.evaluate((element) =>
      Promise.all(
        ['First', 'Second'].map((text) =>
          element.send(text).then(
            (run) => run.text,
            (error) => error.code,
          ),
        ),
      ),
    );
  expect(await sendTwo()).toEqual(['part_unavailable', 'part_unavailable']);
  await unblock();
  expect(await sendTwo()).toEqual(['One.', 'Two.']);
});

test('nothing that waits for the engine reaches the next user', async ({ chat, page, site }) => {
  const release = await hold(page, 'engine');
  site.pages['/'] = shopPage('endpoint="/api/agent" user="ada"');
  await chat.open();
  await chat.say('A sent secret');
  await chat.field.fill('A typed secret');
  await chat.element.evaluate((element) => {
    window.refusal = element.send('A scripted secret').catch((error) => error.code);
    element.user = 'bo';
  });
  await expect(chat.field).toHaveValue('');
  await expect(chat.element).not.toContainText('secret');
  release();
  expect(await page.evaluate(() => window.refusal)).toBe('agent_closed');
  await exchange({ chat, site }, 'I am Bo', 'Hello Bo.');
  expect(JSON.stringify(site.provider.requests)).not.toContain('secret');
});

test('a saved conversation has its parts fetched side by side, and no greeting before it', async ({
  chat,
  page,
  site,
}) => {
  const stages = watchStages(page);
  await chat.open();
  await exchange({ chat, site }, 'Where is it?', 'On its way.');
  await page.addInitScript(() => {
    const look = () => {
      const panel = document.querySelector('agent-chat')?.shadowRoot?.querySelector('.panel');
      window.wasGreeted ||= Boolean(panel?.shadowRoot?.querySelector('.welcome'));
      requestAnimationFrame(look);
    };
    look();
  });
  const [releasePanel, releaseChat, releaseEngine] = await Promise.all(
    ['panel', 'chat', 'engine'].map((part) => hold(page, part)),
  );
  await page.reload();
  await expect.poll(stages).toEqual(['chat', 'engine', 'panel']);
  releasePanel();
  releaseChat();
  await expect.poll(stages).toEqual(['chat', 'engine', 'markdown', 'panel']);
  await expect(chat.field).toBeVisible();
  await page.waitForTimeout(500);
  await shoot(page, 'restoring');
  releaseEngine();
  await expect(chat.log).toContainText('On its way.');
  expect(await page.evaluate(() => window.wasGreeted)).toBe(false);
});

test('behind a closed launcher, a run carries on after a reload and a finished one costs nothing', async ({
  chat,
  page,
  site,
}) => {
  const stages = watchStages(page);
  site.pages['/'] = pageIn('floating');
  site.provider.stream();
  site.provider.script([refund(), 'Refunded.']);
  await chat.open();
  await launcherOf(chat).click();
  await chat.say('Refund the lamp');
  await expect.poll(() => site.provider.requests).toHaveLength(1);
  await chat.button('Close').click();
  await page.reload();
  await expect(launcherOf(chat)).toContainText('Needs your answer');
  await expect(launcherOf(chat).locator('.badge')).toBeVisible();
  const ended = page.evaluate(
    () => new Promise((resolve) => addEventListener('agent-run-end', ({ detail }) => resolve(detail.text))),
  );
  await launcherOf(chat).click();
  await chat.button('Approve').click();
  expect(await ended).toBe('Refunded.');
  await chat.button('Close').click();
  await page.reload();
  await expect(launcherOf(chat)).toBeVisible();
  expect(await stages()).toEqual([]);
  await launcherOf(chat).click();
  await expect(chat.log).toContainText('Refunded.');
});

test('an untouched tab shows what another tab begins', async ({ chat, site, context }) => {
  await chat.open();
  await expect(greeting(chat)).toBeVisible();
  const other = chatOn(await context.newPage(), site);
  await other.open();
  await exchange({ chat: other, site }, 'Where is it?', 'On its way.');
  await expect(chat.log).toContainText('On its way.');
});

test('a panel that is opened before it has come can be closed, and then gets the focus', async ({
  chat,
  page,
  site,
}) => {
  const release = await hold(page, 'panel');
  site.pages['/'] = pageIn('floating');
  await chat.open();
  await launcherOf(chat).click();
  await expect(chat.button('Close')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(launcherOf(chat)).toBeFocused();
  await page.keyboard.press('Enter');
  await page.waitForTimeout(500);
  await shoot(page, 'opening');
  const frame = await chat.element.getByRole('dialog').boundingBox();
  release();
  await expect(chat.field).toBeFocused();
  expect(await chat.element.getByRole('dialog').boundingBox()).toEqual(frame);
});

test('a panel that cannot be fetched says so in its frame, and moves nothing when it comes', async ({
  chat,
  page,
  site,
}) => {
  const unblock = await block(page, 'panel');
  site.pages['/'] = pageIn('inline');
  await chat.open();
  await expect(notice(chat)).toBeVisible();
  await shoot(page, 'no-panel');
  const after = page.getByRole('link', { name: 'After' });
  const place = await after.boundingBox();
  await chat.button('Retry').focus();
  await unblock();
  await expect(chat.field).toBeFocused({ timeout: 10_000 });
  expect(await after.boundingBox()).toEqual(place);
});
