import { readFile } from 'node:fs/promises';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '../support/fixtures.js';
import { shopPage } from '../support/site.js';
import { planOf, recorded, refundSession, wideSession } from '../support/traces.js';

const script = '<script type="module" src="/agent-chat/inspector.js"></script>';
const file = (name, data, encoding) => ({
  name,
  mimeType: 'application/json',
  buffer: Buffer.from(typeof data === 'string' ? data : JSON.stringify(data), encoding),
});

function inspectorOn(page) {
  const element = page.locator('agent-inspector');
  return {
    element,
    tree: element.getByRole('tree'),
    row: (name) => element.getByRole('treeitem', { name }),
    selected: element.getByRole('treeitem', { selected: true }),
    details: element.getByRole('region', { name: 'Span details' }),
    set: (properties) =>
      element.evaluate((inspector, given) => void Object.assign(inspector, given), properties),
    async download(name) {
      const [saved] = await Promise.all([
        page.waitForEvent('download'),
        element.getByRole('button', { name }).click(),
      ]);
      return readFile(await saved.path(), 'utf8');
    },
  };
}

async function openAlone(page, site, chat) {
  site.pages['/'] = `<main><h1>Traces</h1><agent-inspector></agent-inspector></main>${script}`;
  await chat.open();
  return inspectorOn(page);
}

test('the inspector follows a chat live, and forgets it at sign-out', async ({ page, site, chat }) => {
  site.pages['/'] =
    `<agent-inspector for="chat"></agent-inspector>${script}${shopPage('id="chat" endpoint="/api/agent"')}`;
  site.provider.script([
    { calls: [{ name: 'refundOrder', args: { orderId: 'A-1', amount: 5 } }] },
    'Refunded.',
    'Welcome.',
  ]);
  await chat.open();
  const inspector = inspectorOn(page);
  await expect(inspector.element).toContainText('No runs yet');
  await chat.say('Refund my lamp');
  await expect(inspector.row(/^Wait: Approval.*Waiting/)).toBeVisible();
  await chat.button('Approve').click();
  await expect(inspector.row(/^Run: Refund my lamp, Succeeded/)).toBeVisible();
  await inspector.row(/^Tool: refundOrder, Succeeded/).click();
  await expect(inspector.details).toContainText('"orderId": "A-1"');

  // Given one session, it follows that.
  await inspector.element.evaluate(async (element) => {
    element.source = await document.querySelector('agent-chat').agent.session();
  });
  await expect(inspector.row(/^Run: Refund my lamp/)).toBeVisible();
  await chat.say('Thanks');
  await expect(inspector.row(/^Run: Thanks, Succeeded/)).toBeVisible();
  await inspector.element.getByLabel('Run', { exact: true }).selectOption({ index: 0 });
  await expect(inspector.row(/^Run: Refund my lamp/)).toBeVisible();
  await inspector.set({ source: undefined });
  await expect(inspector.tree).toBeVisible();

  await chat.element.evaluate(({ agent }) => agent.signOut());
  await expect(inspector.tree).toHaveCount(0);
});

test('the inspector reads an unfinished session without resuming or changing it', async ({
  page,
  site,
  chat,
}) => {
  const inspector = await openAlone(page, site, chat);
  const { records } = wideSession(1);
  const cutShort = records.slice(0, 5).map((record) => ({ ...record, at: Date.now() }));
  await inspector.element.evaluate(async (element, records) => {
    const { createAgent } = await import('/agent-chat/agent-chat.js');
    // A second copy of the script must not throw.
    await import('/agent-chat/inspector.js?again');
    window.appends = 0;
    const journal = {
      list: async () => [{ id: 'old', title: '', createdAt: 1, updatedAt: 1 }],
      read: async (_scope, _id, from) => records.slice(from),
      append: async () => ++window.appends > 0,
      delete: async () => {},
    };
    element.source = createAgent({ endpoint: '/api/agent', journal });
  }, cutShort);
  const row = inspector.row(/^Tool: lookUp0, Running/);
  await expect(row).toHaveAccessibleName(/Running, [1-9][\d.]* s/);
  expect(await page.evaluate(() => window.appends)).toBe(0);
  expect(site.proxyRequests).toEqual([]);

  await inspector.set({ source: { not: 'an agent' } });
  await expect(inspector.element.getByRole('alert')).toContainText('must be an agent, a session or');
});

test('imported files are shown, summed and downloaded, and a bad one costs only itself', async ({
  page,
  site,
  chat,
}) => {
  const inspector = await openAlone(page, site, chat);
  const refund = await refundSession();
  const unknown = planOf('await tools.nothing({});');
  const unfinished = planOf('await readPolicy({;');
  const other = await recorded('Another', [unknown, unknown, unfinished, 'I cannot.']);
  await inspector.element
    .locator('[type=file]')
    .setInputFiles([
      file('notes.json', { hello: 1 }),
      file('windows.json', `\uFEFF${JSON.stringify(other)}`, 'utf16le'),
      file('newer.json', { ...refund, records: [{ type: 'format', version: 99, at: 1 }] }),
    ]);
  const alert = inspector.element.getByRole('alert');
  await expect(alert).toContainText('notes.json: This cannot be imported: it is not something that');
  await expect(alert).toContainText('newer.json: This conversation is in format 99');
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'refund.json'));
    return transfer;
  }, JSON.stringify(refund));
  await inspector.tree.dispatchEvent('drop', { dataTransfer });

  const checks = inspector.element.getByRole('region', { name: 'Plan checks across 2 sessions' });
  await expect(checks).toContainText('of the 4 rejected plans');
  await expect(checks.getByRole('row')).toHaveText([
    /Error code/,
    /unknown_tool\s+Over 30%\s+3\s+75%/,
    /^\s*\w+\s+1\s+25%/,
  ]);

  const width = async (name) => (await inspector.row(name).locator('.bar').boundingBox()).width;
  await expect(inspector.row(/^Wait: Approval.*1 h 0 min/)).toBeVisible();
  expect(await width(/^Wait/)).toBeGreaterThan((await width(/^Run/)) * 0.99);
  await inspector.element.getByLabel('Shorten idle time').check();
  expect(await width(/^Wait/)).toBeLessThan((await width(/^Run/)) / 5);
  expect(await width(/^Tool: listComplaints/)).toBeGreaterThan(3);

  await inspector.row(/^Tool: listComplaints/).click();
  await expect(inspector.details).toContainText('<img src=x onerror=alert(1)>');
  await expect(inspector.element.locator('img')).toHaveCount(0);

  expect(JSON.parse(await inspector.download('Download session'))).toEqual(refund);
  expect(await inspector.download('Download OTLP')).toMatch(/^(?!.*A-1).*execute_tool refundOrder/);
  await inspector.element.getByLabel('Content in OTLP').check();
  expect(await inspector.download('Download OTLP')).toContain('A-1');
});

test('thousands of spans can be walked by keyboard, with few rows in the page', async ({
  page,
  site,
  chat,
}) => {
  const inspector = await openAlone(page, site, chat);
  await inspector.set({ sessions: [JSON.stringify(wideSession(3000))] });
  for (const [key, name] of [
    ['ArrowRight', /^Model/],
    ['End', /^Tool: lookUp2999,/],
    ['ArrowUp', /^Tool: lookUp2998,/],
  ]) {
    await inspector.tree.press(key);
    await expect(inspector.selected).toHaveAccessibleName(name);
    await expect(inspector.selected).toBeInViewport();
  }
  await expect(inspector.details).toContainText('"index": 2998');
  await expect(inspector.row(/^Tool: lookUp2990,/)).toBeInViewport();
  expect(await inspector.row().count()).toBeLessThan(150);
  await inspector.tree.press('ArrowLeft');
  await inspector.tree.press('ArrowLeft');
  await expect(inspector.row()).toHaveAttribute('aria-expanded', 'false');
});

test('the inspector passes axe in both themes, and fits a phone', async ({ page, site, chat }) => {
  const inspector = await openAlone(page, site, chat);
  await inspector.set({ sessions: [await refundSession()] });
  await inspector.row(/^Model.*attempt 2/).click();
  await expect(inspector.details).toContainText('Only what was new to this call');
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 1280],
    ['light', 360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    if (process.env.SCREENSHOTS) {
      await inspector.element.screenshot({
        path: `${process.env.SCREENSHOTS}/inspector-${colorScheme}-${width}.png`,
      });
    }
  }
});

test('a run with a failed step is not said to have succeeded, and like sessions are told apart', async ({
  page,
  site,
  chat,
}) => {
  const inspector = await openAlone(page, site, chat);
  const execute = () => Promise.reject(new Error('Down'));
  const data = await recorded('Check', [planOf('try { await look({}); } catch {}'), 'It is down.'], {
    tools: [{ name: 'look', description: 'Look.', effect: 'read', retries: 1, execute }],
  });
  const dated = (at) => ({ ...data, records: data.records.map((record) => ({ ...record, at })) });
  await inspector.set({ sessions: [dated(Date.UTC(2025, 2, 15, 12)), dated(Date.UTC(2025, 3, 15, 12))] });
  await expect(inspector.row(/^Run: Check, Ended with 1 failed/)).toBeVisible();
  await expect(inspector.row(/^Plan: .*, Ended with 1 failed/)).toBeVisible();
  await expect(inspector.element.locator('#session option')).toHaveText([
    /Mar 1\d, 2025.*Check/,
    /Apr 1\d, 2025.*Check/,
  ]);
});
