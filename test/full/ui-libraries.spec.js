// A list that re-sorts between the card and the press, in each library's table. The model is scripted.
import { test as base, expect } from '@playwright/test';
import { scriptedModel } from 'agent-chat/testing';
import { chatOn } from '../browser/support/fixtures.js';
import { createData } from './ui-libraries/data.js';
import { serveApps } from './ui-libraries/serve.js';

const test = base.extend({
  /** Opens a list, and has the model ask to press a control of one row. Resolves once the card is shown. */
  askToPress: async ({ page }, use) => {
    let site;
    await use(async ({ path }, row, control) => {
      const script = `const { tables } = await read_page({ all: true });
const row = tables[0].rows.find(({ cells }) => cells.includes('${row}'));
await press({ ref: row.controls['${control}'] });`;
      const model = scriptedModel([{ plan: { goal: 'Press', script } }, 'That is all.']);
      site = await serveApps({ model: model.handler, delayMs: 0 });
      const chat = chatOn(page, site);
      await chat.open(path);
      await expect(rowsOn(page)).toHaveCount(10);
      await chat.say(`Press ${control} for ${row}`);
      await expect(chat.card).toContainText(row);
      return {
        data: site.data,
        /** Approves the card, and gives the outcome of the press. */
        async approve() {
          await chat.card.getByRole('button', { name: /^Approve/ }).click();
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
const rowsOn = (page) => page.locator('#root').locator('[role=row][data-id], tbody tr');
const ticked = (page) => rowsOn(page).filter({ has: page.getByRole('checkbox', { checked: true }) });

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

for (const [name, list] of Object.entries(lists)) {
  test.describe(name, () => {
    async function sortAwayFrom(page, row) {
      const texts = await rowsOn(page).allTextContents();
      const place = rowsOn(page).nth(texts.findIndex((text) => text.includes(row)));
      await page.getByRole('columnheader').getByText(list.column, { exact: true }).click();
      await expect(place).not.toContainText(row);
    }

    test('a press follows its row to another place', async ({ page, askToPress }) => {
      const { approve } = await askToPress(list, list.stays, 'select');
      await sortAwayFrom(page, list.stays);
      expect(await approve()).toContain('"status":"succeeded"');
      await expect(ticked(page)).toHaveText([new RegExp(list.stays)]);
    });

    test('nothing is pressed once the row has left the page', async ({ page, askToPress }) => {
      const { approve } = await askToPress(list, list.leaves, 'select');
      await sortAwayFrom(page, list.leaves);
      expect(await approve()).toMatch(refusal);
      await expect(ticked(page)).toHaveCount(0);
    });
  });
}

test('a switch that saves at once follows its row, when new data re-sorts the list', async ({
  page,
  askToPress,
}) => {
  const { data, approve } = await askToPress({ path: '/mui/customers' }, 'Cobalt Labs', 'On hold');
  const newcomer = { id: 15, name: 'Acorn Paper', city: 'York', creditLimit: 9000, onHold: false };
  data.customers.push({ ...newcomer });
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await expect(rowsOn(page).first()).toContainText('Acorn Paper');
  await approve();
  const held = createData().customers.map((row) =>
    row.name === 'Cobalt Labs' ? { ...row, onHold: true } : row,
  );
  await expect.poll(() => data.customers).toEqual([...held, newcomer]);
});

test('an open menu whose elements pass to another row is not pressed', async ({ page }) => {
  const script = `const { tables } = await read_page({ all: true });
await press({ ref: tables[0].rows[1].controls.Actions });
const opened = await read_page({ all: true });
await press({ ref: opened.tables[0].rows[1].controls.Escalate ?? opened.outline.find((line) => line.includes('"Escalate"')) });`;
  const model = scriptedModel([{ plan: { goal: 'Escalate', script } }, 'That is all.']);
  const site = await serveApps({ model: model.handler, delayMs: 0 });
  try {
    const chat = chatOn(page, site);
    await chat.open('/webawesome/tickets');
    await expect(rowsOn(page)).toHaveCount(10);
    await chat.say('Escalate ticket 502');
    await chat.card.getByRole('button', { name: /^Approve/ }).click();
    await expect(chat.card).toContainText(/Escalate.*502/);
    site.data.tickets.shift();
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await expect(rowsOn(page).nth(1)).toContainText('503');
    await chat.card.getByRole('button', { name: /^Approve/ }).click();
    await expect.poll(() => model.requests.length).toBe(2);
    expect(model.requests[1].messages.at(-1).content).toMatch(refusal);
    expect(site.data.tickets).toEqual(createData().tickets.slice(1));
  } finally {
    site.close();
  }
});
