// Proves the judges of bench/page-tasks: each task is done in its app with the mouse and keyboard, and no agent.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { toNodeListener } from 'agent-chat/proxy/node';
import { scriptedModel } from 'agent-chat/testing';
import { findFaults } from '../../bench/page-tasks/judge.js';
import { tasks } from '../../bench/page-tasks/tasks.js';
import { serveApps } from './ui-libraries/serve.js';

function handsOn(page) {
  const role = (role, name, within = page) => within.getByRole(role, { name, exact: true });
  const row = (text) => page.getByRole('row').filter({ hasText: text });
  return {
    page,
    role,
    row,
    click: (...target) => role(...target).click(),
    type: (name, text) =>
      page
        .getByRole('textbox', { name })
        .or(page.getByRole('spinbutton', { name }))
        .or(page.getByRole('searchbox', { name }))
        .fill(text),
    /** Picks from the list of a combobox, and leaves it. */
    async choose(box, ...names) {
      await box.click();
      for (const name of names) {
        const antdOption = page.locator('.ant-select-item-option').getByText(name, { exact: true });
        await (page.url().includes('antd') ? antdOption : role('option', name)).click();
      }
      if (names.length > 1) await page.keyboard.press('Escape');
    },
    async slide(steps) {
      for (let step = 0; step < steps; step++) await page.getByRole('slider').press('ArrowRight');
    },
    /** The cells of the table's rows, once it has `count` of them. */
    async cells(count) {
      const rows = page.locator('[role=row][data-id], tbody tr');
      await expect(rows).toHaveCount(count);
      return rows.evaluateAll((all) =>
        all.map((one) =>
          [...one.querySelectorAll('td, th, [role=gridcell]')].map((cell) => cell.textContent.trim()),
        ),
      );
    },
  };
}

const box = (page, name) => page.getByRole('combobox', { name });
const waSelect = (page, label) => page.locator(`wa-select[label="${label}"]`);
async function searchProducts({ page, type }, text) {
  await type('Search products', text);
  await page.keyboard.press('Enter');
}

/** How a person does each task. A question's steps give the answer. */
const solutions = {
  async 'mui-pending-total'({ click, type, cells }) {
    await click('tab', 'Pending');
    await type('Search', 'Nimbus');
    const total = (await cells(4)).reduce((sum, row) => sum + Number(row[5].replace(/[$,]/g, '')), 0);
    return `$${total.toLocaleString('en')}`;
  },
  async 'mui-new-order'({ page, click, choose, type }) {
    await click('link', 'New order');
    await choose(box(page, 'Customer'), 'Maple Transit');
    await choose(box(page, 'Product'), 'Label printer');
    await type('Quantity', '12');
    await click('spinbutton', 'Month');
    await page.keyboard.type('03182027');
    await click('radio', 'Express');
    await click('checkbox', 'Insure this shipment');
    await click('button', 'Save');
  },
  async 'mui-edit-order'({ click, type, row, cells }) {
    await type('Search', 'Alder');
    await cells(1);
    await row('Alder').getByLabel('Edit').click();
    await type('Quantity', '25');
    await click('radio', 'Freight');
    await click('button', 'Save');
  },
  async 'mui-ship-orders'({ click, type, cells }) {
    await click('tab', 'Pending');
    await type('Search', 'Juniper');
    await cells(3);
    await click('checkbox', 'Select all rows');
    await click('button', 'Ship selected');
  },
  async 'mui-delete-order'({ click, row }) {
    await click('tab', 'Cancelled');
    await row('Granite').getByLabel('Delete').click();
    await click('button', 'Delete');
  },
  async 'mui-hold-customer'({ page, click }) {
    await click('link', 'Customers');
    await click('button', 'Credit limit');
    await click('button', 'Credit limit');
    await page.getByRole('switch').first().click();
  },
  async 'mui-settings'({ page, click, choose, slide }) {
    await click('link', 'Settings');
    await choose(box(page, 'Carriers'), 'Post', 'Rail');
    await slide(3);
    await page.getByRole('switch').click();
    await click('button', 'Save settings');
  },
  async 'antd-out-of-stock'({ page, cells }) {
    await page.getByRole('columnheader', { name: 'Stock' }).click();
    return (await cells(10))
      .filter((row) => row[5] === '0')
      .map((row) => row[1])
      .join(', ');
  },
  async 'antd-lead-time'(hands) {
    const { page, click, cells, row } = hands;
    await searchProducts(hands, 'Bamboo desk');
    const [[, , , supplier]] = await cells(1);
    await page.getByRole('menuitem', { name: 'Suppliers' }).click();
    await page.getByRole('heading', { name: 'Suppliers' }).waitFor();
    await click('button', 'Next Page');
    await click('button', 'View terms', row(supplier));
    return page.getByText(/\d+ days/).textContent();
  },
  async 'antd-new-product'({ page, click, choose, type }) {
    await page.getByRole('button', { name: 'Add product' }).click();
    await type('Name', 'Walnut sideboard');
    await choose(box(page, 'Category'), 'Furniture');
    await box(page, 'Supplier').fill('Larch');
    await page.getByTitle('Larch Joinery').click();
    await type('Price', '349.90');
    await type('Stock', '8');
    await choose(box(page, 'Tags'), 'Fragile', 'New');
    await choose(box(page, 'Aisle'), 'South 2');
    await type('Available from', '2027-04-05');
    await page.getByRole('heading').click();
    await page.getByRole('switch').click();
    await click('button', 'Submit');
  },
  async 'antd-edit-product'(hands) {
    const { page, click, choose, type, row } = hands;
    await searchProducts(hands, 'Steel crate');
    await row('Steel crate').getByText('Edit').click();
    await type('Price', '199');
    await page.getByText('Reduced').click();
    await choose(box(page, 'Tags'), 'Clearance');
    await page.getByText('Edit Steel crate').click();
    await click('button', 'Save');
  },
  async 'antd-unlist-products'({ page, click, row, cells }) {
    await click('button', 'filter');
    await click('menuitem', 'Kitchen');
    await click('button', 'OK');
    await cells(9);
    for (const tick of await row(/Arbor|Brightline/)
      .getByRole('checkbox')
      .all())
      await tick.click();
    await page.getByRole('button', { name: 'Bulk actions' }).hover();
    await click('menuitem', 'Unlist from shop');
  },
  async 'antd-delete-product'(hands) {
    const { page, click } = hands;
    await searchProducts(hands, 'Bamboo');
    await page.getByRole('columnheader', { name: 'Price' }).click();
    await page.getByText('Delete').first().click();
    await click('button', 'OK');
  },
  async 'antd-alerts'({ page, click, slide }) {
    await page.getByRole('menuitem', { name: 'Settings' }).click();
    await click('tab', 'Alerts');
    await slide(25);
    await click('checkbox', 'SMS');
    await click('button', 'Save');
  },
  async 'webawesome-vendor-case'({ page, click, type }) {
    await type('Search', 'Delta');
    await click('link', 'Backup failed overnight');
    await click('tab', 'History');
    await page.getByText('Passed to the vendor').click();
    return page.getByText('case number').textContent();
  },
  async 'webawesome-open-ticket'({ page, click, choose, row }) {
    await choose(waSelect(page, 'Status'), 'Waiting');
    await click('button', 'Due');
    await row('Urgent').first().getByRole('link').click();
  },
  async 'webawesome-new-ticket'({ page, click, choose, type }) {
    await click('link', 'New ticket');
    await type('Subject', 'Badge reader is dead');
    await choose(waSelect(page, 'Company'), 'Harbour Clinics');
    await click('radio', 'Urgent');
    await choose(waSelect(page, 'Labels'), 'Security', 'Hardware');
    await type('Due date', '2027-02-12');
    await type('Estimate', '3');
    await page.getByText('Billable').click();
    await page.getByText('Save ticket').click();
  },
  async 'webawesome-close-tickets'({ click, type, row, cells }) {
    await type('Search', 'VPN');
    await cells(8);
    for (const tick of await row('Low').locator('wa-checkbox').all()) await tick.click();
    await click('button', 'Close selected');
  },
  async 'webawesome-delete-ticket'({ click, type, row }) {
    await type('Search', '529');
    await click('button', 'Actions', row('529'));
    await click('menuitem', 'Delete');
    await click('button', 'Delete');
  },
  async 'webawesome-settings'({ page, click, type, slide }) {
    await click('link', 'Settings');
    await type('Reply address', 'desk@example.com');
    await slide(7);
    await page.getByText('Send a survey').click();
    await click('button', 'Save settings');
  },
};

test.use({ viewport: { width: 1600, height: 900 }, actionTimeout: 20_000 });

for (const task of tasks) {
  test(`the judge of ${task.name} passes the task done, and nothing less or more`, async ({ page }) => {
    const { url, data, close } = await serveApps({ delayMs: 0 });
    const faults = (answer) => findFaults(task, { data, answer, path: new URL(page.url()).pathname });
    try {
      const hands = handsOn(page);
      await page.goto(`${url}/${task.library}/`);
      // The open panel would cover some of the app's controls.
      await page.locator('agent-chat').evaluate((chat) => chat.remove());
      await hands.cells(10);
      expect(faults(`I have done this: ${task.request}`)).not.toEqual([]);
      const answer = await solutions[task.name](hands);
      await expect.poll(() => faults(answer)).toEqual([]);
      data.orders[0].notes = 'Stray';
      expect(faults(answer)).toEqual(['orders 1001 notes is "Stray", and should be ""']);
    } finally {
      close();
    }
  });
}

test('the runner approves cards, judges, counts, and runs no task twice', async () => {
  const script = `const { tables } = await read_page({});
await press({ ref: tables[0].rows[0].controls.select });`;
  const model = scriptedModel([
    { plan: { goal: 'Tick a row', script } },
    'It is VC-29751.',
    'It is deleted.',
  ]);
  const server = createServer(toNodeListener(model.handler));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const args = [
    ...['bench/page-tasks/run.js', '--endpoint', `http://127.0.0.1:${server.address().port}`],
    ...['--model', 'scripted', '--out', test.info().outputPath('results'), '--only', 'vendor-case'],
  ];
  const run = (...more) => promisify(execFile)(process.execPath, [...args, ...more]);
  try {
    await run();
    const { stdout } = await run('--only', 'delete-ticket');
    expect(stdout).toContain('| webawesome-vendor-case | question | passed | 2 | 1 | 1 |');
    expect(stdout).toContain('| webawesome-delete-ticket | edit | FAILED | 1 | 0 | 1 |');
    model.assertDone();
  } finally {
    server.close().closeAllConnections();
  }
});
