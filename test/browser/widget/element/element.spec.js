import { expect, test } from '../../support/fixtures.js';
import { call, refundPlanUpTo } from '../../support/plans.js';
import { shopPage } from '../../support/site.js';

const findAda = call('findCustomer', { email: 'ada@example.com' });

test('importing is harmless in Node, and twice in a page', async ({ chat, site, page }) => {
  expect(Object.keys(await import('agent-chat/widget'))).toEqual(['AgentChat', 'chartTool']);
  site.provider.script(['Still here.']);
  await chat.open();
  await page.evaluate(() => import('/agent-chat/agent-chat.js?again').then(() => {}));
  await chat.say('Hello');
  await expect(chat.log).toContainText('Still here.');
});

test('properties set before the tag is defined reach the first request', async ({ chat, site, page }) => {
  site.pages['/'] = '<agent-chat model="fast" instructions="Speak like a pirate."></agent-chat>';
  site.provider.script(['Arr.']);
  await chat.open();
  const run = await page.evaluate(async () => {
    const element = Object.assign(document.querySelector('agent-chat'), {
      endpoint: '/api/agent',
      heading: 'Ship shop',
      context: () => ({ basket: 'one parrot' }),
      headers: { 'x-shop': 'ship' },
      options: { temperature: 0.25 },
    });
    await import('/agent-chat/agent-chat.js');
    return element.send('Hello');
  });
  expect(run).toMatchObject({ status: 'completed', text: 'Arr.' });
  await expect(chat.element.getByRole('heading', { name: 'Ship shop' })).toBeVisible();
  const [request] = site.provider.requests;
  expect(request).toMatchObject({ model: 'scripted-fast', temperature: 0.25 });
  expect(JSON.stringify(request.messages)).toMatch(/Speak like a pirate.*one parrot/);
  expect(site.proxyRequests[0]['x-shop']).toBe('ship');
});

test('an owner’s own agent can be given before the tag is defined', async ({ chat, site, page }) => {
  site.pages['/'] = '';
  site.provider.script(['From your agent.']);
  await chat.open();
  const kept = await page.evaluate(async () => {
    const element = document.createElement('agent-chat');
    const { createAgent } = await import('/agent-chat/agent-chat.js');
    const agent = createAgent({ endpoint: '/api/agent', name: 'own' });
    // Only connected elements are upgraded when the tag is defined, so this one is still plain.
    element.agent = agent;
    document.body.append(element);
    await (await agent.session()).send('Hello');
    return element.agent === agent;
  });
  expect(kept).toBe(true);
  await expect(chat.log).toContainText('From your agent.');
});

test('setting properties and moving the element keep the run and the draft', async ({ chat, site }) => {
  const reply = site.provider.stream();
  await chat.open();
  await chat.say('Hello');
  reply.write('Half');
  await expect(chat.log).toContainText('Half');
  await chat.field.fill('My draft');
  const sameAgent = await chat.element.evaluate(async (element) => {
    const { agent } = element;
    Object.assign(element, { limits: { modelCalls: 9 }, instructions: 'New.', options: {}, name: 'default' });
    element.remove();
    await element.updateComplete;
    document.body.append(element);
    Object.assign(element, { mode: 'floating', open: true });
    return element.agent === agent;
  });
  expect(sameAgent).toBe(true);
  reply.write(' and whole.');
  reply.end();
  await expect(chat.log).toContainText('Half and whole.');
  await expect(chat.field).toHaveValue('My draft');
  expect(site.provider.requests).toHaveLength(1);
});

test('another user gets another conversation and draft, with the same tools', async ({ chat, site }) => {
  site.pages['/'] = shopPage('endpoint="/api/agent" user="ada"');
  site.provider.script(['Hello Ada.', findAda, 'Hello Bo.']);
  const become = (user) => chat.element.evaluate((element, id) => element.setAttribute('user', id), user);
  await chat.open();
  await chat.say('I am Ada');
  await expect(chat.log).toContainText('Hello Ada.');
  await chat.field.fill('A secret');

  await become('bo');
  await expect(chat.element).toContainText('How can I help?');
  await expect(chat.field).toHaveValue('');
  await expect(chat.element).not.toContainText('Ada');
  await chat.say('I am Bo');
  await expect(chat.log).toContainText('Hello Bo.');
  expect(site.backend.counts()).toEqual({ findCustomer: 1 });

  await become('ada');
  await expect(chat.log).toContainText('Hello Ada.');
  await expect(chat.field).toHaveValue('A secret');
});

test('the agent’s events bubble out of the element', async ({ chat, site, page }) => {
  site.provider.script([{ plan: refundPlanUpTo(1) }, 'Found her.']);
  await chat.open();
  const events = await page.evaluate(async () => {
    const seen = [];
    for (const name of ['run-start', 'plan-update', 'tool-start', 'tool-end', 'run-end']) {
      document.addEventListener(`agent-${name}`, ({ composed, detail }) =>
        seen.push({ name, composed, detail }),
      );
    }
    await document.querySelector('agent-chat').send('Find Ada');
    return seen;
  });
  const names = [...new Set(events.map(({ name }) => name))];
  expect(names).toEqual(['run-start', 'plan-update', 'tool-start', 'tool-end', 'run-end']);
  expect(events.every(({ composed }) => composed)).toBe(true);
  expect(events.at(-1).detail).toMatchObject({ status: 'completed', text: 'Found her.' });
});

test('floating: it escapes its ancestors, stays open on reload, and closes to its launcher', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = `<div class="transformed">${shopPage('endpoint="/api/agent" mode="floating"')}</div>`;
  site.provider.script([call('refundOrder', { orderId: 'A-1041', amount: 49 })]);
  const panel = chat.element.getByRole('dialog');
  const launcher = chat.element.getByRole('button', { name: 'Open Assistant' });
  await chat.open();
  await expect(panel).toBeHidden();
  await launcher.click();
  await expect(chat.field).toBeFocused();
  await expect(chat.element).toHaveAttribute('open');
  await expect(panel).toBeInViewport({ ratio: 1 });
  await chat.say('Refund the lamp');
  await expect(chat.card).toBeVisible();

  await page.reload();
  await expect(chat.card).toBeVisible();
  await chat.field.press('Escape');
  await expect(panel).toBeHidden();
  await expect(launcher).toBeFocused();
  await expect(launcher).toContainText('Needs your answer');
});

test('docked: the page makes room, and a phone gets the whole screen', async ({ chat, site, page }) => {
  site.pages['/'] = shopPage('endpoint="/api/agent" mode="docked" open');
  const panel = chat.element.getByRole('dialog');
  const pageWidth = () => page.evaluate(() => document.body.offsetWidth);
  await chat.open();
  expect(await panel.boundingBox()).toEqual({ x: 860, y: 0, width: 420, height: 720 });
  expect(await pageWidth()).toBe(860);
  await chat.button('Close').click();
  await expect.poll(pageWidth).toBe(1280);

  await page.setViewportSize({ width: 390, height: 700 });
  await chat.button('Open Assistant').click();
  await expect.poll(() => panel.boundingBox()).toEqual({ x: 0, y: 0, width: 390, height: 700 });
  expect(await pageWidth()).toBe(390);
});

test('two named elements keep apart, and an unregistered tool is not offered', async ({ chat, site }) => {
  site.pages['/'] = `<agent-chat endpoint="/api/agent" name="help"></agent-chat>${shopPage()}`;
  site.provider.script(['For the first.', 'For the second.']);
  await chat.open();
  await chat.element.first().evaluate((element) => {
    const unregister = element.registerTool({ name: 'passing', description: 'Soon gone.', execute() {} });
    element.user = 'ada';
    // Any use of the agent moves the tools to the new user's.
    element.agent.configure({});
    unregister();
    return element.send('One');
  });
  await chat.element.last().evaluate((element) => element.send('Two'));
  await expect(chat.log.locator('agent-chat-markdown')).toHaveText(['For the first.', 'For the second.']);
  const offered = site.provider.requests[0].tools.map((tool) => tool.function.name);
  expect(offered).toContain('findCustomer');
  expect(offered).not.toContain('passing');
});

test('a setting that is refused is shown, and the draft is kept', async ({ chat, site, page }) => {
  site.pages['/'] = '<agent-chat endpoint="/api/agent"></agent-chat>';
  await chat.open();
  await page.evaluate(async () => {
    document.querySelector('agent-chat').limits = { modelCalls: -1 };
    await import('/agent-chat/agent-chat.js');
  });
  await expect(chat.element.getByRole('alert')).toContainText('limits.modelCalls');
  await chat.say('Hello');
  await expect(chat.field).toHaveValue('Hello');
});

test('colours follow the system, the theme and the page’s variables', async ({ chat, page }) => {
  const panel = chat.element.getByRole('region');
  await page.emulateMedia({ colorScheme: 'dark' });
  await chat.open();
  await expect(panel).toHaveCSS('background-color', 'rgb(23, 24, 29)');
  await chat.element.evaluate((element) => element.setAttribute('theme', 'light'));
  await expect(panel).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await page.evaluate(() => document.body.style.setProperty('--agent-chat-background', 'ivory'));
  await expect(panel).toHaveCSS('background-color', 'rgb(255, 255, 240)');
});
