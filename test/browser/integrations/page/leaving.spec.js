import { expect, refOf, test, withAgent } from './fixtures.js';

const editor = `<a href="/orders">Orders</a><input type="search" aria-label="Search">
  <form onsubmit="title.ariaInvalid = !title.value; return false"><label>Title <input id="title" value="Lamp"></label><button>Save</button></form>`.replaceAll(
  /\btitle\b/g,
  'caption',
);

test.beforeEach(({ site }) => {
  for (const path of ['/orders', '/orders/7']) site.pages[path] = withAgent('<h1>Orders</h1>');
});

test('open_page asks unless the owner lists the path', async ({ agent, chat, page, site }) => {
  await agent.open('', { paths: ['/orders/*', '/help?topic=*'] });
  const asks = await page.evaluate(
    async (urls) => {
      const open = (await import('/agent-chat/page.js')).pageTools({
        paths: ['/orders/*', '/help?topic=*'],
      })[3];
      return urls.filter((url) => !open.needsApproval({ url }));
    },
    [
      '/orders/7',
      '/help?topic=tax',
      '/orders',
      '/orders/7/delete',
      '/orders/../logout',
      '/orders/%2e%2e/logout',
      '/orders/..%2flogout',
      '/orders/7%2Fdelete',
      '/orders/7\\..\\..\\logout',
      '/orders/7;delete',
      '/orders/7?delete=1',
      '/orders/7#/delete',
      '/help?topic=tax&logout=1',
      '/ORDERS/7',
    ],
  );
  expect(asks).toEqual(['/orders/7', '/help?topic=tax']);

  for (const url of ['//localhost:1/', '/.//localhost:1', 'javascript:note(1)'])
    expect(await (await agent.call('open_page', { url })).told()).toMatchObject({ status: 'failed' });
  await (await agent.call('open_page', { url: '/orders/7' })).told();
  expect(page.url()).toBe(`${site.url}/orders/7`);
  const { told } = await agent.call('open_page', { url: '/orders' });
  await expect(chat.card).toContainText('Open “/orders”');
  await agent.approve();
  await told();
  expect(page.url()).toBe(`${site.url}/orders`);
});

test('under a hash router, a path is a route', async ({ agent, page, site }) => {
  await agent.open('', { paths: ['/orders/*'] }, '/#/home');
  await (await agent.call('open_page', { url: '/orders/7' })).told();
  expect(page.url()).toBe(`${site.url}/#/orders/7`);
});

test('a link or a form leads to no other origin than navigateOrigins allows', async ({
  agent,
  page,
  site,
}) => {
  const other = `http://localhost:${site.port}/orders`;
  await agent.open(`<a href="${other}">Away</a><form action="${other}"><button>Send</button></form>`);
  const shown = await agent.read();
  for (const name of ['Away', 'Send'])
    expect((await agent.do('press', { ref: refOf(shown, name) })).error).toContain('navigateOrigins');
  expect(page.url()).toBe(`${site.url}/`);
});

test('the visitor’s unsaved changes are asked about, by open_page and by a link', async ({
  agent,
  chat,
  page,
  site,
}) => {
  await agent.open(editor, { paths: ['/orders'] });
  const link = refOf(await agent.read(), 'Orders');
  await page.getByLabel('Title').fill('Desk');
  const opening = await agent.call('open_page', { url: '/orders' });
  await chat.button('Stay here').click();
  expect((await opening.told()).error).toContain('unsaved changes');
  await expect(page.getByLabel('Title')).toHaveValue('Desk');

  const pressing = await agent.call('press', { ref: link });
  await agent.approve();
  await chat.button('Leave without saving').click();
  expect((await pressing.told()).page.outline).toEqual(['# Orders']);
  expect(page.url()).toBe(`${site.url}/orders`);
});

test('the agent’s changes are asked about until they are saved', async ({ agent, chat, page, site }) => {
  await agent.open(editor, { paths: ['/orders'] });
  const shown = await agent.read();
  const fill = (value, press) =>
    agent.do('fill_form', { fields: [{ ref: refOf(shown, 'Title'), value }], press });
  // The second is sent, and refused by the form.
  for (const [value, press] of [['Desk'], ['', refOf(shown, 'Save')]]) {
    await fill(value, press);
    const { told } = await agent.call('open_page', { url: '/orders' });
    await chat.button('Stay here').click();
    await told();
  }
  await fill('Desk', refOf(shown, 'Save'));
  await page.getByLabel('Search').fill('lamps');
  await (await agent.call('open_page', { url: '/orders' })).told();
  expect(page.url()).toBe(`${site.url}/orders`);
});

test('a choice in a widget that sends no input event is an unsaved change', async ({ agent, chat, page }) => {
  await agent.open(
    `<form><div id="size" role="combobox" tabindex="0" aria-label="Size">Small</div><button>Save</button></form>
    <p onclick="size.textContent = 'Large'; size.focus()">Choose large</p>`,
    { paths: ['/orders'] },
  );
  await page.getByRole('combobox', { name: 'Size' }).click();
  await page.getByText('Choose large').click();
  await agent.call('open_page', { url: '/orders' });
  await expect(chat.card).toContainText('changes that are not saved');
});
