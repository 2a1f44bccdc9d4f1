import { plan } from '../../support/plans.js';
import { expect, linesOf, refOf, rowOf, test, withAgent } from './fixtures.js';

const form = `<h1>Customer</h1>
  <form onsubmit="note([...new FormData(this).values()].join()); said.textContent = 'Thanks'; return false">
    <label>Name <input name="name" value="Ada"></label>
    <label>City <input name="city" value="Leeds"></label>
    <label>Plan <select name="plan"><option>Free</option><option>Pro</option></select></label>
    <button>Save</button><p role="status" id="said"></p>
  </form>`;

const orders = `<button onclick="note([...document.querySelectorAll('tr:has(:checked)')].map((row) => row.cells[1].textContent).join())">Archive</button>
  <table><tr><th></th><th>Order</th><th>Total</th><th></th></tr>
  ${[5, 50, 7].map((total, at) => `<tr><td><input type="checkbox"></td><td>A-${at}</td><td>${total}</td><td><button onclick="note('A-${at}'); this.closest('tr').remove()">Refund</button></td></tr>`).join('')}
  </table>`;

test('one card shows the form’s values, and the receipt says only what was filled and pressed', async ({
  agent,
  chat,
}) => {
  await agent.open(form);
  const page = await agent.read();
  const fields = [{ ref: refOf(page, 'Plan'), value: 'pro' }];
  const { told } = await agent.call('fill_form', { fields, press: refOf(page, 'Save') });
  await expect(chat.card).toContainText('Fill in “Plan”, then press “Save” in “Customer”');
  await expect(chat.card).toContainText(/Plan.*Free.*Pro.*Name.*Ada.*City.*Leeds/s);
  expect(await agent.did()).toEqual([]);
  await agent.approve();
  expect(linesOf((await told()).page)).toContain(' status: Thanks');
  expect(await agent.did()).toEqual(['Ada,Leeds,Pro']);
  await expect(chat.log).toContainText('Filled in “Plan”, then pressed “Save”');

  await agent.do('press', { ref: refOf(page, 'Save') });
  await agent.do('press', { ref: refOf(page, 'Save') });
  expect(await agent.did()).toHaveLength(3);
});

test('a script that fills and then presses has one card, even where the page rewrites a value', async ({
  agent,
  chat,
}) => {
  await agent.open(
    form.replace('name="city"', `name="city" oninput="value = value.replace(/^(\\d{3})(\\d+)$/, '$1-$2')"`),
  );
  const { told } = await agent.start(
    plan(
      'Save',
      'const { outline } = await read_page({});',
      `await fill_form({ fields: [{ ref: outline.find((line) => line.includes('"City"')), value: '5551234' }] });`,
      `await press({ ref: outline.find((line) => line.includes('"Save"')) });`,
      `return (await read_page({ find: 'status' })).outline;`,
    ),
  );
  await expect(chat.card).toContainText(/Press “Save”.*5551234.*Ada/s);
  await agent.approve();
  expect(JSON.stringify(await told())).toContain('status: Thanks');
  expect(await agent.did()).toEqual(['Ada,555-1234,Free']);
});

test('a script computes over a table, and presses a control in each row that it picks', async ({
  agent,
  chat,
}) => {
  await agent.open(orders);
  const { told } = await agent.start(
    plan(
      'Refund the small orders',
      'const [table] = (await read_page({ all: true })).tables;',
      `const total = table.columns.indexOf('Total');`,
      'for (const row of table.rows) if (Number(row.cells[total]) < 10) await press({ ref: row.controls.Refund });',
    ),
  );
  await expect(chat.card).toContainText(/“Refund” in “A-0 · 5”.*“Refund” in “A-2 · 7”/s);
  await agent.approve();
  await told();
  expect(await agent.did()).toEqual(['A-0', 'A-2']);
});

test('a bulk action shows its rows, and fails if the selection changes after the card', async ({
  agent,
  chat,
  page,
}) => {
  await agent.open(orders);
  const shown = await agent.read();
  const archive = { ref: refOf(shown, 'Archive') };
  const first = await agent.start(
    plan(
      'Archive two orders',
      `await fill_form({ fields: [{ ref: '${rowOf(shown, 'A-0').controls.select}', value: true }] });`,
      `await press({ ref: '${rowOf(shown, 'A-2').controls.select}' });`,
      `await press({ ref: '${archive.ref}' });`,
    ),
  );
  await expect(chat.card).toContainText(/Press “Archive”.*A-0 · 5.*A-2 · 7/s);
  await agent.approve();
  await first.told();
  expect(await agent.did()).toEqual(['A-0,A-2']);

  const second = await agent.call('press', archive);
  await expect(chat.card).toContainText('A-2 · 7');
  await page.locator('table input').nth(1).check();
  await agent.approve();
  expect(await second.told()).toMatchObject({ status: 'failed' });
  expect(await agent.did()).toHaveLength(1);
});

for (const [name, change] of Object.entries({
  'a value': () => Object.assign(document.forms[0].city, { value: 'York' }),
  'the address': () => history.pushState(null, '', '?id=2'),
  'the record’s heading': () => document.querySelector('h1').append(' 2'),
}))
  for (const moment of ['the card', 'the last check of the gate'])
    test(`nothing is pressed if ${name} changes after ${moment}`, async ({ agent, chat, page }) => {
      await agent.open(form);
      const { told } = await agent.call('press', { ref: refOf(await agent.read(), 'Save') });
      await expect(chat.card).toContainText('Leeds');
      await page.evaluate(
        moment === 'the card'
          ? `void (${change})()`
          : `document.querySelector('agent-chat').addEventListener('agent-tool-start', ${change})`,
      );
      await agent.approve();
      expect(await told()).toMatchObject({ status: 'failed' });
      expect(await agent.did()).toEqual([]);
    });

test('a fill that stops half-way says how far it came, and presses nothing', async ({ agent, page }) => {
  await agent.open(
    form.replace(
      'name="name"',
      `name="name" oninput="form.city.disabled = value === 'Bo'; form.plan.value = value === 'Cy' ? 'Pro' : 'Free'"`,
    ),
  );
  const shown = await agent.read();
  const fill = (...values) => {
    const fields = values.map((value, at) => ({ ref: refOf(shown, ['Name', 'City'][at]), value }));
    return agent.do('fill_form', { fields, press: refOf(shown, 'Save') });
  };
  expect((await fill('Bo', 'York')).error).toBe(
    'Filled in "Name". Could not fill "City". This control is disabled. Nothing was pressed.',
  );
  await expect(page.getByLabel('Name')).toHaveValue('Bo');
  expect((await fill('Cy')).error).toMatch(
    /^Filled in "Name". Could not press "Save". The form now holds other values/,
  );
  expect(await agent.did()).toEqual([]);
});

test('a slow form post carries on in the next page as pressed, once', async ({ agent, chat, page }) => {
  const posts = [];
  await page.route('**/sent', async (route) => {
    posts.push(route.request().postData());
    await new Promise((resolve) => setTimeout(resolve, 1500));
    await route.fulfill({ contentType: 'text/html; charset=utf-8', body: withAgent('<h1>Received</h1>') });
  });
  await agent.open(form.replace(/onsubmit=".*"/, 'method="post" action="/sent"'));
  const shown = await agent.read();
  const told = await agent.do('fill_form', {
    fields: [{ ref: refOf(shown, 'City'), value: 'York' }],
    press: refOf(shown, 'Save'),
  });
  expect(told.page).toMatchObject({ url: '/sent', outline: ['# Received'] });
  expect(posts).toEqual(['name=Ada&city=York&plan=Free']);
  await expect(chat.log).toContainText('Filled in “City”, then pressed “Save”');
});

test('a card outlasts a reload, and a press that reloads the page is not repeated', async ({
  agent,
  chat,
  page,
}) => {
  await agent.open(`<button onclick="note('pay'); location.reload()">Pay</button>`);
  const { told } = await agent.call('press', { ref: refOf(await agent.read(), 'Pay') });
  await expect(chat.card).toContainText('Press “Pay”');
  await page.reload();
  await agent.approve();
  expect(await told()).toMatchObject({ done: 'Pressed, and then this page loaded' });
  expect(await agent.did()).toEqual(['pay']);
});

test('a press whose marker is lost stays unknown', async ({ agent, chat }) => {
  await agent.open(`<button onclick="note('pay'); location.reload()">Pay</button>
    <script>sessionStorage.removeItem('agent-chat:acted')</script>`);
  await agent.call('press', { ref: refOf(await agent.read(), 'Pay') });
  await agent.approve();
  await expect(chat.card).toContainText('Did this happen?');
  expect(await agent.did()).toEqual(['pay']);
});

test('cards and receipts are in the page’s language', async ({ agent, page }) => {
  await agent.open(form);

  const summaries = await page.evaluate(async () => {
    const [read, , press] = (await import('/agent-chat/page.js')).pageTools();
    const ref = (await read.execute({}, {})).outline.find((line) => line.includes('Save'));
    return ['en-GB', 'ar', 'de-AT', 'es', 'fr', 'ja', 'ko', 'pt_BR', 'zh', 'nl'].map((lang) => {
      document.querySelector('agent-chat').lang = lang;
      return `${press.title}: ${press.describe({ ref }, { before: [] }).done}`;
    });
  });
  expect(new Set(summaries).size).toBe(9);
  expect(summaries[2]).toBe('Element drücken: „Save“ gedrückt');
  expect(summaries.at(-1)).toBe(summaries[0]);
});

test('blank rows of a form are filled each in its place, and its repeated fields are all on the card', async ({
  agent,
  chat,
}) => {
  const line = (at) =>
    `<li><input name="item${at}" aria-label="Item"><input name="count${at}" aria-label="Count"></li>`;
  await agent.open(
    `<form onsubmit="note([...new FormData(this).values()].join()); return false"><ul>${line(0)}${line(1)}</ul><button>Save</button></form>`,
  );
  const shown = await agent.read();
  const fields = shown.outline
    .filter((line) => line.includes('textbox'))
    .map((ref, at) => ({ ref, value: ['Lamp', 2, 'Desk', 1][at] }));
  const { told } = await agent.call('fill_form', { fields, press: refOf(shown, 'Save') });
  await expect(chat.card).toContainText(/Item.*Lamp.*Item \(2\).*Desk/s);
  await agent.approve();
  expect(await told()).toMatchObject({ done: 'Filled in 4 fields, then pressed “Save”' });
  expect(await agent.did()).toEqual(['Lamp,2,Desk,1']);
});

test('a press in a native modal dialog can be approved, with a panel that floats', async ({
  agent,
  chat,
}) => {
  await agent.open(`
    <button onclick="document.querySelector('dialog').showModal()">Delete order 7</button>
    <dialog><p>Delete order 7 for good?</p><button onclick="note('deleted'); this.parentNode.close()">Yes</button></dialog>`);
  await chat.element.evaluate((element) => Object.assign(element, { mode: 'floating', open: true }));
  const script = `const find = ({ outline }, name) => outline.find((line) => line.includes('button "' + name));
const { page } = await press({ ref: find(await read_page({}), 'Delete') });
await press({ ref: find(page, 'Yes') });`;
  const { told } = await agent.start({ plan: { script } });
  await agent.approve();
  await expect(chat.card).toContainText('Delete order 7 for good?');
  // The panel is inert until it is pressed, which a plain click would wait out.
  await expect(async () => {
    await chat.card.getByRole('button', { name: 'Approve' }).click({ force: true, timeout: 2000 });
    await expect(chat.card).toBeHidden({ timeout: 2000 });
  }).toPass();
  expect(await told()).toMatchObject({ status: 'succeeded' });
  expect(await agent.did()).toEqual(['deleted']);
});
