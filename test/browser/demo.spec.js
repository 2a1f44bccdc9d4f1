import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { test as base, expect } from '@playwright/test';
import { starters } from '../../demo/build/site/assistant.js';
import { addMonths, localDay } from '../../demo/build/site/data/calendar.js';
import { incidentsOf } from '../../demo/build/site/data/incidents.js';

const planted = incidentsOf(addMonths(localDay(), -1));

const test = base.extend({
  /** The address of the server that `npm start -- --scripted` runs. */
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const main = fileURLToPath(new URL('../../demo/build/server/main.js', import.meta.url));
      const server = spawn(process.execPath, [main, '--scripted', '--port', '0'], {
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      let address;
      for await (const line of createInterface(server.stdout)) {
        address = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
        if (address) break;
      }
      if (!address) throw new Error('The demo server ended before it printed its address.');
      await use(address);
      server.kill();
    },
    { scope: 'worker' },
  ],

  /** Opens the overview under a strict policy, and fails on any violation, error or outside request. */
  page: async ({ page, demo }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith(demo) || faults.push(request.url()));
    await page.route(
      (url) => ['/', '/orders'].includes(url.pathname),
      async (route) => {
        const response = await route.fetch();
        const headers = { ...response.headers(), 'content-security-policy': "default-src 'self'" };
        await route.fulfill({ response, headers });
      },
    );
    await page.goto(demo);
    await use(page);
    expect(faults).toEqual([]);
  },
});

const button = (page, name) => page.getByRole('button', { name, exact: true });
const answer = (page) => page.locator('agent-chat-markdown').last();
const pinnedCharts = (page) =>
  page.getByRole('region', { name: 'From the assistant' }).getByRole('heading', { level: 3 });
const orderRows = (page) => page.getByRole('table', { name: 'Orders' }).locator('tbody tr');

test('says that it is scripted, on the page and to any other question', async ({ page }) => {
  await expect(page.getByText('Replies are fixed and no model is running')).toBeVisible();
  await expect(button(page, starters.regions)).toBeVisible();
  await page.getByRole('textbox', { name: 'Message' }).fill('What will we sell next year?');
  await button(page, 'Send').click();
  await expect(answer(page)).toContainText('I know only the starter prompts');
});

test('the three-part question agrees with the dashboard, and its charts survive a reload', async ({
  page,
}) => {
  const row = page
    .getByRole('region', { name: 'Regions' })
    .getByRole('row', { name: planted.slumpingRegion });
  const [revenue, change] = await row.getByRole('cell').allInnerTexts();
  await button(page, starters.regions).click();
  await expect(answer(page)).toContainText(`${planted.slumpingRegion} fell the most`);
  await expect(answer(page)).toContainText(`${change}, to ${revenue}`);
  await expect(answer(page)).toContainText(planted.stalledRep);

  await page.reload();
  await expect(page.getByText('4 of 4 done', { exact: true })).toBeVisible();
  await expect(pinnedCharts(page)).toHaveCount(2);
  await button(page, `Remove Revenue by month, ${planted.slumpingRegion}`).click();
  await expect(pinnedCharts(page)).toHaveCount(1);
});

test('the anomaly scan, asked from the orders page, ends on the overview with its chart', async ({
  page,
}) => {
  await page.getByRole('link', { name: 'Orders' }).click();
  await expect(orderRows(page)).toHaveCount(10);
  await button(page, starters.anomalies).click();
  await expect(pinnedCharts(page)).toHaveText(['Revenue by product']);
  for (const name of [
    planted.slumpingRegion,
    planted.stalledRep,
    planted.refundingRep,
    planted.unsoldProduct,
  ]) {
    await expect(answer(page)).toContainText(name);
  }
});

test('each refund waits for approval, through a reload, and a denied one is not made', async ({ page }) => {
  await page.getByRole('link', { name: 'Orders' }).click();
  await page.getByRole('radio', { name: 'Damaged' }).check();
  await expect(orderRows(page)).toHaveCount(3);
  const ids = (await orderRows(page).allInnerTexts()).map((text) => text.match(/SO-[\d-]+/)[0]);
  const card = (id) => page.getByRole('group', { name: 'Approval needed' }).filter({ hasText: id });

  await button(page, starters.refunds).click();
  await button(card(ids[0]), 'Approve').click();
  await expect(card(ids[1])).toBeVisible();
  await page.reload();
  await button(card(ids[1]), 'Deny').click();
  await expect(answer(page)).toContainText('You declined');
  await expect(orderRows(page)).toContainText(ids.slice(1));

  await button(page, 'New chat').click();
  await button(page, starters.refunds).click();
  for (const id of ids.slice(1)) await button(card(id), 'Approve').click();
  await expect(answer(page)).toContainText('Refunded 2 orders');
  await expect(page.getByText('No orders match these filters.')).toBeVisible();

  await button(page, 'Reset refunds, charts and filters').click();
  await expect(page.getByRole('radio', { name: 'Damaged 3' })).toBeAttached();
});

test('a filter change carries the run over to the orders page', async ({ page, demo }) => {
  await button(page, starters.filters).click();
  await expect(page).toHaveURL(`${demo}/orders`);
  await expect(page.getByRole('combobox', { name: 'Region' })).toHaveValue('West');
  await expect(orderRows(page).first()).toContainText(/West\s+Refunded/);
  const [, total] = (await page.getByRole('navigation', { name: 'Pages of orders' }).innerText()).match(
    /of (\d+)/,
  );
  await expect(answer(page)).toContainText(`${total} refunded orders`);
});

test('orders can be paged and searched, and the filters survive a reload', async ({ page, demo }) => {
  await page.goto(`${demo}/orders`);
  await button(page, 'Next').click();
  await expect(page.getByText(/11–20 of/)).toBeVisible();
  const [id] = (await orderRows(page).first().innerText()).match(/SO-[\d-]+/);
  await page.getByRole('searchbox').fill(id.toLowerCase());
  await page.reload();
  await expect(orderRows(page)).toHaveText([new RegExp(id)]);
  await button(page, 'Clear filters').click();
  await expect(orderRows(page)).toHaveCount(10);
});

test('on a phone, neither page scrolls sideways and the assistant opens from a button', async ({ page }) => {
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(overflow).toBeLessThanOrEqual(0);
  await button(page, 'Open Sales assistant (scripted)').click();
  await button(page, starters.filters).click();
  await expect(answer(page)).toContainText('refunded orders');
  await expect.poll(overflow).toBeLessThanOrEqual(0);
});
