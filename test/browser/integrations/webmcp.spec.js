import config from '../../../playwright.config.mjs';
import { expect, test } from '../support/fixtures.js';
import { call } from '../support/plans.js';
import { shopPage } from '../support/site.js';

const { launchOptions } = config.use;
test.use({ launchOptions: { ...launchOptions, args: [...launchOptions.args, '--enable-features=WebMCP'] } });

const forms = `
  <form id="note" toolname="leave_note" tooldescription="Leave a note."><input name="text" aria-label="Note"><button>Post</button></form>
  <form action="/found" toolname="search" tooldescription="Search." toolautosubmit><input name="q" pattern="[a-z]+" aria-label="Words"></form>
  <form action="/sent" method="post" toolname="send" tooldescription="Send." toolautosubmit></form>`;

/** Opens a page that both uses and publishes tools. `execute` there stands for another agent. */
async function open({ chat, site }, attributes = '') {
  site.pages['/'] = forms + shopPage(`endpoint="/api/agent" ${attributes}`);
  site.pages['/found'] = shopPage();
  await chat.open();
  await chat.element.evaluate(async (chat) => {
    const { modelContext } = document;
    Object.assign(window, await import('/agent-chat/webmcp.js'), { chat });
    window.listed = async () => (await modelContext.getTools()).map(({ name }) => name);
    window.execute = async (name, args, options) =>
      modelContext.executeTool(
        (await modelContext.getTools()).find((tool) => tool.name === name),
        args,
        options,
      );
  });
}

const namesIn = (page) => page.evaluate(() => imported.tools.map(({ name }) => name));

test('the page’s WebMCP tools are used and followed, and none of ours comes back', async ({
  chat,
  page,
  site,
}) => {
  await open({ chat, site });
  await page.evaluate(async () => {
    window.calls = [];
    window.removal = new AbortController();
    const execute = (args) => {
      calls.push(args);
      if (args.fail) throw new Error('Halfway');
      return { content: [{ type: 'text', text: '{"items":2}' }] };
    };
    window.published = await publishTools(chat);
    window.imported = await connectWebMcp({ target: chat });
    await document.modelContext.registerTool(
      { name: 'cart', description: 'The cart.', annotations: { readOnlyHint: true }, execute },
      removal,
    );
  });
  await expect.poll(() => namesIn(page)).toEqual(['cart', 'leave_note', 'search', 'send']);

  for (const [args, expected] of [
    [{}, { status: 'succeeded', result: { items: 2 } }],
    [{ fail: true }, { status: 'unknown' }],
  ]) {
    const outcome = page.evaluate((args) => chat.callTool('cart', args), args);
    await chat.button('Approve').click();
    expect(await outcome).toMatchObject(expected);
  }
  expect(await page.evaluate(() => calls)).toEqual([{}, { fail: true }]);

  await page.evaluate(() => [removal.abort(), published.close()]);
  await expect.poll(() => namesIn(page)).toEqual(['leave_note', 'search', 'send']);
  expect(await page.evaluate(() => listed())).toEqual(['leave_note', 'search', 'send']);
});

test('a form waits for the visitor, refuses bad values, and may lead to another page', async ({
  chat,
  page,
  site,
}) => {
  await open({ chat, site });
  await page.evaluate(async () => {
    document.forms.note.addEventListener('submit', (event) => {
      event.preventDefault();
      event.respondWith(Promise.resolve({ posted: event.target.elements.text.value }));
    });
    await connectWebMcp({
      target: chat,
      overrides: { leave_note: { needsApproval: false }, search: { effect: 'read' } },
    });
  });
  const leaveNote = (text) => page.evaluate((text) => chat.callTool('leave_note', { text }), text);
  const field = page.getByRole('textbox', { name: 'Note' });

  const cleared = leaveNote('Never mind');
  await expect(field).toHaveValue('Never mind');
  await page.evaluate(() => document.forms.note.reset());
  expect((await cleared).status).toBe('failed');
  const posted = leaveNote('Hello');
  await expect(chat.element).toContainText('Check the form on the page');
  await field.fill('Hello there');
  await page.getByRole('button', { name: 'Post' }).click();
  expect((await posted).result).toEqual({ posted: 'Hello there' });

  expect((await page.evaluate(() => chat.callTool('search', { q: '1' }))).error).toMatchObject({
    code: 'tool_error',
  });
  site.provider.script([call('search', { q: 'lamp' }), 'Here they are.', 'Here they are.']);
  await chat.say('Find lamps');
  await page.waitForURL('**/found?q=lamp');
  await expect(chat.log).toContainText('Here they are.');
  expect(JSON.stringify(site.provider.requests.at(-1).messages)).toContain('opened another page');
});

test('a form that posts is sent once, and is never said not to have been', async ({ chat, page, site }) => {
  await open({ chat, site });
  let posts = 0;
  await page.route('**/sent', (route) => {
    posts++;
    return route.fulfill({ status: 303, headers: { location: '/found' } });
  });
  await page.evaluate(() => connectWebMcp({ target: chat }));
  site.provider.script([call('send'), 'That is all.', 'That is all.']);
  await chat.say('Send it');
  await chat.button('Approve').click();
  await page.waitForURL('**/found');
  // Whether the outcome is stored before the page goes is up to the browser.
  await expect(chat.log).toContainText(/Did this happen\?|That is all\./);
  await chat.element.evaluate(async ({ agent }) => {
    const session = await agent.session();
    for (const { id } of session.state.pending) await session.respond(id, 'happened');
  });
  await expect(chat.log).toContainText('That is all.');
  const { runs } = await chat.element.evaluate(async ({ agent }) => (await agent.session()).state);
  expect(['succeeded', 'unknown']).toContain(runs[0].parts[0].call.status);
  expect(posts).toBe(1);
});

test('another agent’s call passes the gate, and opens the panel to ask', async ({ chat, page, site }) => {
  await open({ chat, site }, 'mode="floating"');
  await page.evaluate(() => publishTools(chat, { filter: ['findCustomer', 'refundOrder', 'late'] }));
  const execute = async (name, args) =>
    JSON.parse(await page.evaluate((given) => execute(...given), [name, args]));
  const refund = { orderId: 'A-1041', amount: 49 };

  expect(await execute('findCustomer', { email: 'ada@example.com' })).toHaveProperty('id');
  expect((await execute('refundOrder', { amount: 'all' })).content[0].text).toContain('Invalid arguments');
  await expect(chat.field).toBeHidden();

  const denied = execute('refundOrder', refund);
  await expect(chat.log).toContainText('Another agent asked for: Refund order');
  await expect(chat.card).toBeVisible();
  await expect(chat.log).not.toContainText('You said');
  await chat.element.evaluate(async ({ agent }) => {
    const session = await agent.session();
    await session.deny(session.state.pending[0].id);
  });
  expect(await denied).toMatchObject({ isError: true });

  await page.evaluate((args) => {
    window.caller = new AbortController();
    execute('refundOrder', args, caller).catch(() => {});
  }, refund);
  await expect(chat.card).toBeVisible();
  await page.evaluate(() => caller.abort());
  await expect(chat.log).toContainText('The other agent withdrew');
  expect(site.backend.counts()).toEqual({ findCustomer: 1 });

  const approved = execute('refundOrder', refund);
  await chat.button('Approve').click();
  expect(await approved).toHaveProperty('refunded');
  expect(site.backend.counts()).toEqual({ findCustomer: 1, refundOrder: 1 });
  expect(site.proxyRequests).toEqual([]);

  await page.evaluate(() =>
    chat.registerTool({ name: 'late', description: 'Came later.', execute: () => 1 }),
  );
  await expect.poll(() => page.evaluate(() => listed())).toContain('late');
});
