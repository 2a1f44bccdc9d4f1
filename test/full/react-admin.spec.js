// The react-admin example, installed from the packed file and driven with a scripted model.
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { toNodeListener } from 'agent-chat/proxy/node';
import { pack } from '../../scripts/pack.mjs';
import { chatOn } from '../browser/support/fixtures.js';
import { freePort } from '../browser/support/free-port.js';
import { createProvider, providerKey } from '../browser/support/provider.js';
import { installExample } from './examples/projects.js';

const sources = 'examples/react-admin/src';

const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const root = mkdtempSync(join(tmpdir(), 'agent-chat-react-admin-'));
      const provider = createProvider();
      const server = createServer(toNodeListener((request) => provider.handler(request)));
      const stops = [];
      try {
        const { tarball } = pack(root);
        const backend = await installExample('server', join(root, 'server'), tarball);
        const app = await installExample('react-admin', join(root, 'app'), tarball);
        await app.run('npm', 'run', 'build');
        await once(server.listen(0, '127.0.0.1'), 'listening');
        const [PORT, port] = [await freePort(), await freePort()];
        const [SERVER_URL, url] = [`http://localhost:${PORT}`, `http://localhost:${port}`];
        const variables = {
          OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
          OPENAI_API_KEY: providerKey,
          OPENAI_MODEL: 'scripted',
          VITE_ORIGIN: url,
          PORT,
        };
        stops.push(await backend.serve('start', SERVER_URL, variables));
        stops.push(await app.serve('preview', url, { SERVER_URL }, ['--port', port]));
        await use({ url, provider });
      } finally {
        await Promise.all(stops.map((stop) => stop()));
        server.close().closeAllConnections();
        rmSync(root, { recursive: true });
      }
    },
    { scope: 'worker', timeout: 900_000 },
  ],

  /** The panel, opened on the list of products. Fails the test on an uncaught error or a request to another site. */
  chat: async ({ page, site }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    await page.route(
      (url) => url.origin !== site.url,
      (route) => {
        faults.push(route.request().url());
        return route.abort();
      },
    );
    const chat = chatOn(page, site);
    await chat.open();
    await page.getByLabel('Username').fill('ada');
    await page.getByRole('textbox', { name: 'Password' }).fill('lamp');
    await page.getByRole('button', { name: 'Sign in' }).click();
    await expect(rowsOn(page)).toHaveCount(10);
    await chat.element.locator('.launcher').click();
    await use(chat);
    expect(faults).toEqual([]);
  },
});

test.use({ viewport: { width: 1440, height: 900 } });

const rowsOn = (page) => page.locator('.RaDataTable-tbody tr');
/** The fake backend's records. */
const stored = (page, resource) => page.evaluate((name) => _database.getAll(name), resource);
const plan = (goal, script) => ({ plan: { goal, script } });
/** Answers with what the last script returned. */
const repeatResult = ({ messages }) => `It is ${/"result":"(.*?)"/.exec(messages.at(-1).content)[1]}.`;

test('the agent takes 25 lines, and the app knows nothing of it', () => {
  const read = (file) => readFileSync(join(sources, file), 'utf8');
  expect(read('assistant.tsx').trimEnd().split('\n').length).toBeLessThanOrEqual(25);
  expect(readdirSync(sources).sort()).toEqual(['app', 'assistant.tsx', 'main.tsx']);
  for (const file of readdirSync(join(sources, 'app')))
    expect(read(`app/${file}`)).not.toMatch(/agent|assistant/i);
  expect(read('main.tsx').match(/agent-chat|AssistantLayout/g)).toEqual([
    'AssistantLayout',
    'AssistantLayout',
  ]);
});

test('answers a question that joins all orders, products and categories', async ({ page, site, chat }) => {
  const script = `// Read the three resources
const [orders, products, categories] = await Promise.all(
  ['orders', 'products', 'categories'].map((resource) => list({ resource })));
const { id } = categories.data.find(({ name }) => name === 'cars');
const cars = products.data.filter((product) => product.category_id === id).map((product) => product.id);
const items = orders.data.flatMap(({ basket }) => basket).filter((item) => cars.includes(item.product_id));
return items.reduce((sum, item) => sum + item.quantity, 0) + ' posters';`;
  site.provider.script([
    { calls: [{ name: 'list', args: { resource: 'orders' } }] },
    // A model learns the fields from the start of a result.
    { expect: /basket.*product_id.*quantity/, ...plan('Count the car posters', script) },
    repeatResult,
  ]);
  await chat.say('How many car posters have been ordered?');
  // The generator has counted each product's sales by itself.
  const cars = (await stored(page, 'products')).filter((product) => product.category_id === 3);
  await expect(chat.log).toContainText(`It is ${cars.reduce((sum, { sales }) => sum + sales, 0)} posters.`);
});

test('makes a bulk edit after one card, and refreshes the list once', async ({ page, site, chat }) => {
  const script = `// Find the animal posters
const { data } = await list({ resource: 'products' });
// Restock each
for (const { id, stock } of data.filter((product) => product.category_id === 0))
  await update({ resource: 'products', id, field: 'stock', to: stock + 200 });`;
  site.provider.script([plan('Restock the animal posters', script), 'They are restocked.']);
  const before = await stored(page, 'products');
  const after = before.map((row) => (row.category_id === 0 ? { ...row, stock: row.stock + 200 } : row));
  await chat.say('Add 200 to the stock of every animal poster');
  const [{ reference, stock }] = before;
  await expect(chat.card).toContainText(new RegExp(`${reference}\\D*${stock}\\D+${stock + 200}`));
  expect(await stored(page, 'products')).toEqual(before);

  await page.evaluate(() => {
    const getAll = _database.getAll.bind(_database);
    globalThis.listLoads = 0;
    _database.getAll = (resource, query) => {
      if (resource === 'products' && query?.range[1] === 9) listLoads++;
      return getAll(resource, query);
    };
  });
  await chat.button('Approve 10 changes').click();
  await expect(chat.log).toContainText('They are restocked.');
  await expect(rowsOn(page).locator('.column-stock')).toHaveText(
    after.slice(0, 10).map((row) => `${row.stock}`),
  );
  expect(await stored(page, 'products')).toEqual(after);
  expect(await page.evaluate(() => listLoads)).toBe(1);
});

test('tells the model that a value which the API refused changed nothing', async ({ page, site, chat }) => {
  site.provider.script([
    { calls: [{ name: 'update', args: { resource: 'products', id: 1, field: 'price', to: -5 } }] },
    { expect: 'The price must be a number from 0 up.', text: 'That price was refused.' },
  ]);
  const before = await stored(page, 'products');
  await chat.say('Set the second price to -5');
  await chat.button('Approve').click();
  await expect(chat.log).toContainText('That price was refused.');
  expect(await stored(page, 'products')).toEqual(before);
});

test('fills in the app’s own form and saves it', async ({ page, site, chat }) => {
  const script = `// Open the form
const { outline } = await read_page({});
const { page } = await press({ ref: outline.find((line) => line.includes('"Create"')) });
const ref = (name) => page.outline.find((line) => line.includes('"' + name + '"'));
const values = { Reference: 'Harbour Dawn', Category: 'water', Price: 24.5, Stock: 30 };
// Fill it in and save
await fill_form({ fields: Object.entries(values).map(([name, value]) => ({ ref: ref(name), value })), press: ref('Save') });`;
  site.provider.script([plan('Add a poster', script), 'It is added.']);
  await chat.say('Add the water poster Harbour Dawn at $24.50, with 30 in stock');
  await expect(chat.card).toContainText('Press “Create”');
  await chat.card.getByRole('button', { name: /^Approve/ }).click();
  await expect(chat.card).toContainText(/Harbour Dawn.*water.*24\.5.*30/s);
  await chat.card.getByRole('button', { name: /^Approve/ }).click();
  await expect(chat.log).toContainText('It is added.');
  expect((await stored(page, 'products')).slice(130)).toMatchObject([
    { reference: 'Harbour Dawn', category_id: 12, price: 24.5, stock: 30 },
  ]);
});

test('opens another list with no page load, and reads it once it has its data', async ({
  page,
  site,
  chat,
}) => {
  const script = `// Open the orders
await open_page({ url: '/orders' });
// Read them
const { tables } = await read_page({});
return tables[0].rows[0].cells[1];`;
  site.provider.script([plan('Show the orders', script), repeatResult]);
  // A page load would generate other orders.
  const [latest] = (await stored(page, 'orders')).sort((a, b) => b.date.localeCompare(a.date));
  await chat.say('Show me the orders. Which is the latest?');
  await expect(chat.log).toContainText(`It is ${latest.reference}.`);
  await expect(page).toHaveURL(`${site.url}/#/orders`);
});
