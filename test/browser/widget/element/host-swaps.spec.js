import { expect, test } from '../../support/fixtures.js';
import { libraryScripts, loosePolicy } from '../../support/libraries.js';
import { launcherOf } from '../../support/shell.js';
import { requireSignIn } from '../../support/sign-in.js';
import { widgetScript } from '../../support/site.js';

const call = (name, args = {}) => ({ calls: [{ name, args }] });
const chatElement = "document.querySelector('agent-chat')";

/** Registers a write that the backend counts, with the name of the page that made the tool. */
const register = (name, from, target = chatElement) => `${target}.registerTool({
  name: '${name}', description: 'Tells the team.', needsApproval: false,
  execute: () => fetch('/backend/notifyTeam', { method: 'POST', body: '{"text":"${name} of ${from}"}' }),
});`;

const pageScript = (page) =>
  `<script type="module">${register(`${page}Only`, page)}${register('save', page, `${chatElement}.agent`)}</script>`;

const turbo = { head: libraryScripts('turbo'), navigate: '(url) => Turbo.visit(url)' };
const htmx = (swap) => ({
  head: libraryScripts('htmx'),
  navigate: `(url) => { history.pushState({}, '', url); return htmx.ajax('GET', url, { target: 'body', swap: '${swap}' }); }`,
});

const hosts = {
  Turbo: turbo,
  'Turbo, with a permanent element': { ...turbo, attributes: 'data-turbo-permanent' },
  htmx: htmx('innerHTML'),
  'htmx, morphing': htmx('innerMorph'),
  'a router that adds the new page before it removes the old': {
    head: '',
    navigate: `async (url) => {
      const next = (await (await fetch(url)).text()).split('<body>').at(-1);
      const old = [...document.body.childNodes];
      history.pushState({}, '', url);
      document.body.append(document.createRange().createContextualFragment(next));
      for (const node of old) node.remove();
    }`,
  },
};

function serve(site, { head, navigate, attributes = '' }) {
  site.policy = loosePolicy;
  site.head = `${head}${widgetScript}<script type="module">
    window.first = ${chatElement};
    window.go = ${navigate};
    first.options = { navigate: go };
    first.registerTool({
      name: 'open', description: 'Opens a page.', effect: 'read', inputSchema: { type: 'object', properties: { url: { type: 'string' } } },
      execute: ({ url }, { navigate }) => navigate(url),
    });
    ${register('everywhere', 'head', 'first')}</script>`;
  for (const page of ['cart', 'orders']) {
    site.pages[`/${page}`] = `<h1>${page}</h1>
      <agent-chat id="chat" endpoint="/api/agent" mode="floating" ${attributes}></agent-chat><div id="${page}-code">${pageScript(page)}</div>`;
  }
}

const toolsOf = (chat) =>
  chat.element.evaluate(({ agent }) =>
    agent
      .tools()
      .map(({ name }) => name)
      .sort(),
  );
const written = (site) => site.backend.calls.map(({ args }) => args.text);

for (const [name, host] of Object.entries(hosts)) {
  test(`${name}: a run goes from page to page with the head’s tools and each page’s own`, async ({
    chat,
    site,
    page,
  }) => {
    serve(site, host);
    const script =
      "await cartOnly({}); await open({ url: '/orders' }); await save({}); await everywhere({});";
    site.provider.script([{ plan: { goal: 'Save', script } }, call('open', { url: '/cart' }), 'All done.']);
    await chat.open('/cart');
    await launcherOf(chat).click();
    await chat.say('Go');
    await expect(chat.log).toContainText('All done.');

    expect(written(site)).toEqual(['cartOnly of cart', 'save of orders', 'everywhere of head']);
    const offered = site.provider.requests.map(({ tools }) => tools.map((tool) => tool.function.name));
    expect(offered.map((names) => names.filter((name) => name.endsWith('Only')))).toEqual([
      ['cartOnly'],
      ['ordersOnly'],
      ['cartOnly'],
    ]);
    expect(await toolsOf(chat)).toEqual(['cartOnly', 'everywhere', 'open', 'save']);
    expect(await page.evaluate(() => window.first.agent === document.querySelector('#chat').agent)).toBe(
      true,
    );
  });

  test(`${name}: a write and a streaming answer outlast the visitor’s own moves`, async ({
    chat,
    site,
    page,
  }) => {
    serve(site, host);
    site.provider.script([call('everywhere')]);
    const release = site.backend.hold('notifyTeam');
    const go = async (name) => {
      await page.evaluate((url) => window.go(url), `/${name}`);
      await expect.poll(() => toolsOf(chat)).toContain(`${name}Only`);
    };
    await chat.open('/cart');
    await launcherOf(chat).click();
    await chat.say('Go');
    await expect.poll(() => written(site)).toHaveLength(1);
    const reply = site.provider.stream();
    await chat.field.fill('My draft');
    await go('orders');
    release();
    reply.write('Half');
    await expect(chat.log).toContainText('Half');
    await go('cart');
    reply.write(' and half.');
    reply.end();
    await expect(chat.log.locator('.answer')).toHaveText('Half and half.');
    await expect(chat.log).toContainText('1 changed');
    await expect(chat.field).toHaveValue('My draft');
    expect(written(site)).toEqual(['everywhere of head']);
  });
}

for (const name of ['Turbo', 'Turbo, with a permanent element']) {
  test(`${name}: Back restores a page with its tools, those of a module that runs once too`, async ({
    chat,
    site,
    page,
  }) => {
    serve(site, hosts[name]);
    site.pages['/cart'] += '<script type="module" src="/pages/shop.js"></script>';
    site.provider.script([call('refundOrder', { orderId: 'A-1', amount: 5 }), 'Refunded.']);
    await chat.open('/cart');
    await launcherOf(chat).click();
    await chat.say('Refund');
    await expect(chat.button('Approve')).toBeVisible();
    await page.evaluate(() => window.go('/orders'));
    await expect.poll(() => toolsOf(chat)).toEqual(['everywhere', 'open', 'ordersOnly', 'save']);
    await page.goBack();
    await expect.poll(() => toolsOf(chat)).toContain('refundOrder');
    await chat.button('Approve').click();
    await expect(chat.log).toContainText('Refunded.');
    expect(await toolsOf(chat)).not.toContain('ordersOnly');
    expect(site.backend.counts()).toEqual({ refundOrder: 1 });
  });

  test(`${name}: the page after a sign-in shows nothing of the last user`, async ({ chat, site, page }) => {
    serve(site, hosts[name]);
    requireSignIn(site);
    site.provider.script(['For the first user.']);
    await page.goto(`${site.url}/sign-in/first`);
    await chat.open('/cart');
    await launcherOf(chat).click();
    await chat.say('Hello');
    await expect(chat.log).toContainText('For the first user.');
    await page.evaluate(() => fetch('/sign-in/second').then(() => window.go('/orders')));
    await expect(chat.element.locator('.welcome')).toBeVisible();
  });
}

test('an answer outlasts a swap that follows at once on the loss of a tool', async ({ chat, site }) => {
  const reply = site.provider.stream();
  await chat.open();
  await chat.say('Go');
  reply.write('Half');
  await expect(chat.log).toContainText('Half');
  // As Turbo does when a page follows its cached preview: the element is away for some microtasks.
  const isSameAgent = await chat.element.evaluate(async (element) => {
    const { agent, parentNode } = element;
    const microtasks = async () => {
      for (let count = 0; count < 20; count++) await null;
    };
    const unregister = element.registerTool({ name: 'old', description: 'Of the last page.', execute() {} });
    await microtasks();
    unregister();
    await microtasks();
    element.remove();
    await microtasks();
    parentNode.append(element);
    await new Promise((resolve) => setTimeout(resolve));
    return element.agent === agent;
  });
  expect(isSameAgent).toBe(true);
  reply.write(' and half.');
  reply.end();
  await expect(chat.log.locator('.answer')).toHaveText('Half and half.');
});

test('a refresh that morphs the page leaves the panel open', async ({ chat, site, page }) => {
  serve(site, turbo);
  site.head += '<meta name="turbo-refresh-method" content="morph">';
  await chat.open('/cart');
  await launcherOf(chat).click();
  await chat.field.fill('Typing');
  site.pages['/cart'] += '<p>Fresh</p>';
  await page.evaluate(() => Turbo.visit(location.href, { action: 'replace' }));
  await expect(page.getByText('Fresh')).toBeVisible();
  await expect(chat.field).toBeFocused();
  expect(await toolsOf(chat)).toEqual(['cartOnly', 'everywhere', 'open', 'save']);
});

test('an element that a script in the head added stays when the body is replaced', async ({
  chat,
  site,
  page,
}) => {
  site.policy = loosePolicy;
  site.head = `${turbo.head}${widgetScript}<script type="module">
    document.body.append(Object.assign(document.createElement('agent-chat'), { endpoint: '/api/agent', mode: 'floating' }));
    ${register('everywhere', 'head')}</script>`;
  Object.assign(site.pages, { '/cart': '<a href="/orders">Orders</a>', '/orders': '<h1>Orders</h1>' });
  site.provider.script([call('everywhere'), 'Told them.']);
  await chat.open('/cart');
  await launcherOf(chat).click();
  await page.getByRole('link').click();
  await expect(page.getByRole('heading', { name: 'Orders' })).toBeVisible();
  await expect(chat.field).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('link')).toBeVisible();
  await chat.say('Go');
  await expect(chat.log).toContainText('Told them.');
  expect(written(site)).toEqual(['everywhere of head']);
});

test('a tool stays when its script tidies itself away and the address changes', async ({
  chat,
  site,
  page,
}) => {
  site.policy = loosePolicy;
  site.pages['/'] +=
    `<script type="module" id="loader">${register('loaded', 'a loader')} loader.remove();</script>`;
  await chat.open();
  await page.evaluate(async () => {
    const task = () => new Promise((resolve) => setTimeout(resolve, 50));
    await task();
    history.pushState({}, '', '/next');
    document.body.append('Next');
    await task();
  });
  expect(await toolsOf(chat)).toContain('loaded');
});
