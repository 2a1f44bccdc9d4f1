import { expect } from '@playwright/test';
import { answer, button, test } from '../support/demo.js';

// The demo's weekly report, with scripted replies. Its sub-agents, search and MCP and A2A servers are real.

let before;
const activity = async (demo) => (await fetch(`${demo}/api/report/activity`)).json();
const reviewsSince = async (demo) => {
  const { started, running } = (await activity(demo)).reviews;
  return { started: started - before.reviews.started, running };
};
const ask = (page) => button(page, 'Make this week’s report').click();

/** Holds the sub-agents' model calls until `release`. `asking` has those that are open. */
async function holdSubAgents(page) {
  const held = { asking: new Set() };
  const released = new Promise((resolve) => {
    held.release = resolve;
  });
  page.on('requestfailed', (request) => held.asking.delete(request));
  await page.route('**/chat/completions', async (route) => {
    if (!route.request().postData().includes('crmAgent')) {
      held.asking.add(route.request());
      await released;
    }
    await route.continue().catch(() => {});
  });
  return held;
}

test.beforeEach(async ({ page, demo }) => {
  before = await activity(demo);
  await page.setViewportSize({ width: 1400, height: 900 });
  await page.goto(`${demo}/report`);
});

test('the report survives a reload inside its sub-agents and another during its review', async ({
  page,
  demo,
}) => {
  const carrierCalls = [];
  page.on('request', (request) => request.postData()?.includes('tools/call') && carrierCalls.push(request));
  const held = await holdSubAgents(page);
  await ask(page);
  await expect.poll(() => held.asking.size, 'all three ask the model at once').toBe(3);
  await expect(page.locator('agent-chat')).toContainText('2 of 6 done');
  await page.reload();
  held.release();

  await expect.poll(() => reviewsSince(demo)).toEqual({ started: 1, running: 1 });
  await expect(page.locator('agent-chat')).toContainText('Screen the draft');
  await page.reload();

  await expect(answer(page).getByRole('listitem')).toHaveText([
    /^Sales\. Revenue was \$[\d,]+ from \d+ orders/,
    /^Customers\. The top customers were \w+ \w+ \(\$/,
    /^Stock\. /,
    /^Delivery\. 9\d\.\d% of parcels/,
    'Compliance. Reviewed: for internal use only, as it names 3 customers.',
  ]);
  const source = page.locator('agent-chat').getByRole('link', { name: /Reporting policy/ });
  await expect(source).toHaveAttribute('href', /\/report#reporting-policy$/);
  expect(await reviewsSince(demo)).toEqual({ started: 1, running: 0 });
  expect(carrierCalls).toHaveLength(1);
  await expect(
    page
      .locator('agent-inspector')
      .getByRole('treeitem', { name: /Rank customers|topCustomers/ })
      .first(),
  ).toBeAttached();
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/report.png` });
});

async function expectNothingRunning(page, demo) {
  await expect(button(page, 'Stop')).toBeHidden();
  await expect(page.locator('agent-chat .icon-spinner')).toHaveCount(0);
  expect((await activity(demo)).modelCalls).toBe(0);
  const requests = [];
  page.on('request', (request) => /completions/.test(request.url()) && requests.push(request.url()));
  await page.reload();
  await expect(page.locator('agent-chat').getByRole('log')).toContainText(/Stopped/i);
  expect(requests).toEqual([]);
}

test('Stop ends all three sub-agents, and nothing later starts', async ({ page, demo }) => {
  const held = await holdSubAgents(page);
  await ask(page);
  await expect.poll(() => held.asking.size).toBe(3);
  await button(page, 'Stop').click();
  await expect.poll(() => held.asking.size).toBe(0);
  held.release();
  await expectNothingRunning(page, demo);
  expect(await reviewsSince(demo)).toEqual({ started: 0, running: 0 });
});

test('Stop cancels the review on the other server', async ({ page, demo }) => {
  await ask(page);
  await expect(page.locator('agent-chat')).toContainText('Screen the draft');
  // Chromium does not always keep the body of a response that the page reads as a stream.
  const replies = [];
  await page.route('**', async (route) => {
    if (!route.request().postData()?.includes('CancelTask')) return route.continue();
    const response = await route.fetch();
    replies.push(await response.text());
    return route.fulfill({ response });
  });
  await button(page, 'Stop').click();
  await expect.poll(() => replies).toEqual([expect.stringContaining('TASK_STATE_CANCELED')]);
  await expect.poll(() => reviewsSince(demo)).toEqual({ started: 1, running: 0 });
  await expectNothingRunning(page, demo);
});

test('after Stop during the review, asking again gives a report', async ({ page, demo }) => {
  await ask(page);
  await expect(page.locator('agent-chat')).toContainText('Screen the draft');
  await button(page, 'Stop').click();
  await page.getByRole('textbox', { name: 'Message' }).fill('Make this week’s report');
  await button(page, 'Send').click();
  await expect(answer(page)).toContainText('Reviewed: for internal use only');
  expect(await reviewsSince(demo)).toEqual({ started: 2, running: 0 });
});
