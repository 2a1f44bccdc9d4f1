// The page tools on apps in three UI libraries, with a scripted model. Most cases re-sort a list between the card and the press.
import { test as base, expect } from '@playwright/test';
import { scriptedModel } from 'agent-chat/testing';
import { clickAt } from '../../bench/page-tasks/visitor.js';
import { chatOn } from '../browser/support/fixtures.js';
import { createData, password } from './ui-libraries/data.js';
import { serveApps } from './ui-libraries/serve.js';

/** What each plan starts with: presses by the text of a line of the outline, or by a row's cell and its control. */
const helpers = `const pressLine = async (text) => {
  const { outline } = await read_page({ all: true });
  return press({ ref: outline.find((line) => line.includes(text)) });
};
const pressIn = async (cell, control) => {
  const { tables } = await read_page({ all: true });
  return press({ ref: tables[0].rows.find(({ cells }) => cells.includes(cell)).controls[control] });
};`;

const test = base.extend({
  /** Opens a page of an app, and has the model start a plan there. */
  start: async ({ page }, use) => {
    let site;
    await use(async (path, script) => {
      const model = scriptedModel([
        { plan: { goal: 'Press', script: `${helpers}\n${script}` } },
        'That is all.',
      ]);
      site = await serveApps({ model: model.handler, delayMs: 0 });
      const chat = chatOn(page, site);
      await chat.open(path);
      await rowsOn(page).or(page.locator('#root input[type=password]')).first().waitFor();
      await chat.say('Go on');
      const shows = (text) => expect(chat.card).toContainText(text);
      return {
        data: site.data,
        shows,
        /** Approves the card that shows `text`. A click misses if the card is still scrolling into view. */
        async approve(text) {
          await shows(text);
          await expect(async () => {
            const card = chat.card.filter({ hasText: text });
            if (await card.count()) await clickAt(card.getByRole('button', { name: /^Approve/ }));
            await expect(card).toHaveCount(0, { timeout: 2000 });
          }).toPass();
        },
        /** What the model is told once the plan has ended. */
        async outcome() {
          await expect.poll(() => model.requests.length).toBe(2);
          return model.requests[1].messages.at(-1).content;
        },
      };
    });
    site?.close();
  },
});

test.use({ viewport: { width: 1600, height: 900 } });

const refusal = /"error":"Not run: .* has changed/;
const rowsOn = (page) =>
  page.locator('#root').locator('[role=row][data-id], tbody tr.ant-table-row, tbody tr:not(.ant-table *)');
const ticked = (page) => rowsOn(page).filter({ has: page.getByRole('checkbox', { checked: true }) });
/** The apps load their data again when the window regains focus. */
const refetch = (page) => page.evaluate(() => dispatchEvent(new Event('focus')));

/** Sorting by `column` moves the row `stays` within the first page, and takes the row `leaves` off it. */
const lists = {
  'a data grid of MUI': { path: '/mui/orders', column: 'Customer', stays: '1003', leaves: '1001' },
  'a table of Ant Design': {
    path: '/antd/products',
    column: 'Stock',
    stays: 'Oak desk',
    leaves: 'Oak bookcase',
  },
  // Lit keeps each row's elements in place, and gives them another row's text.
  'a table of Web Awesome controls': {
    path: '/webawesome/tickets',
    column: 'Due',
    stays: '506',
    leaves: '502',
  },
};

for (const [name, { path, column, stays, leaves }] of Object.entries(lists)) {
  test.describe(name, () => {
    async function tickAcrossSort(page, start, row) {
      const { shows, approve, outcome } = await start(path, `await pressIn('${row}', 'select');`);
      await shows(row);
      const texts = await rowsOn(page).allTextContents();
      const place = rowsOn(page).nth(texts.findIndex((text) => text.includes(row)));
      await page.getByRole('columnheader').getByText(column, { exact: true }).click();
      await expect(place).not.toContainText(row);
      await approve(row);
      return outcome();
    }

    test('a press follows its row to another place', async ({ page, start }) => {
      expect(await tickAcrossSort(page, start, stays)).toMatch(/^\{"status":"succeeded"/);
      await expect(ticked(page)).toHaveText([new RegExp(stays)]);
    });

    test('nothing is pressed once the row has left the page', async ({ page, start }) => {
      expect(await tickAcrossSort(page, start, leaves)).toMatch(refusal);
      await expect(ticked(page)).toHaveCount(0);
    });
  });
}

test('a switch that saves at once follows its row, when new data moves it', async ({ page, start }) => {
  const { data, shows, approve } = await start('/mui/customers', `await pressIn('Cobalt Labs', 'On hold');`);
  await shows('Cobalt Labs');
  const newcomer = { id: 15, name: 'Acorn Paper', city: 'York', creditLimit: 9000, onHold: false };
  data.customers.push({ ...newcomer });
  await refetch(page);
  await expect(rowsOn(page).first()).toContainText('Acorn Paper');
  await approve('Cobalt Labs');
  const held = createData().customers.map((row) =>
    row.name === 'Cobalt Labs' ? { ...row, onHold: true } : row,
  );
  await expect.poll(() => data.customers).toEqual([...held, newcomer]);
});

test('an open menu whose elements pass to another row is not pressed', async ({ page, start }) => {
  const script = `await pressIn('502', 'Actions');\nawait pressIn('502', 'Escalate');`;
  const { data, shows, approve, outcome } = await start('/webawesome/tickets', script);
  await approve('“Actions”');
  await shows(/“Escalate”.*502/);
  data.tickets.shift();
  await refetch(page);
  await expect(rowsOn(page).nth(1)).toContainText('503');
  await approve('“Escalate”');
  expect(await outcome()).toMatch(refusal);
  expect(data.tickets).toEqual(createData().tickets.slice(1));
});

const deletions = [
  { path: '/mui/orders', collection: 'orders', row: '1002', controls: ['Delete'], confirm: 'Delete' },
  { path: '/antd/products', collection: 'products', row: 'Oak stool', controls: ['Delete'], confirm: 'OK' },
  {
    path: '/webawesome/tickets',
    collection: 'tickets',
    row: '502',
    controls: ['Actions', 'Delete'],
    confirm: 'Delete',
  },
];

for (const { path, collection, row, controls, confirm } of deletions) {
  test(`the visitor can approve a press in the confirmation of ${path}`, async ({ start }) => {
    const presses = controls.map((control) => `await pressIn('${row}', '${control}');`);
    const { data, approve } = await start(
      path,
      [...presses, `await pressLine('button "${confirm}"');`].join('\n'),
    );
    for (const control of controls) await approve(`Press “${control}” in “${row}`);
    await approve(new RegExp(`Press “${confirm}” in .*${row}`));
    await expect.poll(() => data[collection]).toEqual(createData()[collection].toSpliced(1, 1));
  });
}

for (const path of ['/antd/settings', '/webawesome/settings']) {
  test(`a password that is shown on ${path} stays from the model`, async ({ page, start }) => {
    const { approve, outcome } = await start(
      path,
      `await pressLine('button "Show');\nreturn await read_page({});`,
    );
    await approve('“Show');
    const told = await outcome();
    await expect(page.getByRole('textbox', { name: /password/ })).toHaveAttribute('type', 'text');
    expect(told).toContain('private field');
    expect(told).not.toContain(password);
  });
}
