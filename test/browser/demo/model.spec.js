import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { salesStarters } from '../../../demo/build/site/assistant.js';
import { installStandIn, startDemo } from '../../demo/start-demo.js';
import { answer, button } from '../support/demo.js';

// The demo with no key, on a hub of its own and a stand-in for node-llama-cpp that has one reply.

const starters = salesStarters();
const weights = Buffer.from('GGUF'.padEnd(1000));
const reply = 'This is the stand-in.';

const test = base.extend({
  /** Starts the demo. The hub refuses, or sends 40% of the model and the rest after `finish`. */
  start: async ({ page }, use) => {
    const errors = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    const cache = await mkdtemp(join(tmpdir(), 'agent-chat-'));
    const hub = createServer().listen(0, '127.0.0.1');
    await once(hub, 'listening');
    await installStandIn(cache, reply, { pieceMs: 60 });
    let demo;
    await use(async ({ refuses = false } = {}) => {
      let finish;
      const finished = new Promise((resolve) => {
        finish = resolve;
      });
      hub.on('request', async (request, response) => {
        if (refuses) return response.writeHead(403).end();
        const etag = createHash('sha256').update(weights).digest('hex');
        response.writeHead(200, { etag, 'content-length': weights.length }).write(weights.subarray(0, 400));
        if (request.method === 'GET') await finished;
        response.end(weights.subarray(400));
      });
      demo = startDemo([], {
        HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
        AGENT_CHAT_CACHE: cache,
      });
      await page.goto(await demo.address());
      await button(page, 'Continue as Robin Ashby').click();
      return finish;
    });
    demo?.child.kill();
    hub.close().closeAllConnections();
    await rm(cache, { recursive: true });
    expect(errors).toEqual([]);
  },
});

const banner = (page) => page.locator('#notices');
const screenshot = (page, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });

test('the tour is offered during the download, and its conversation stays apart', async ({ page, start }) => {
  const finish = await start();
  await expect(banner(page)).toContainText(/Downloading Qwen3-4B.*40%/s);
  await expect(page.locator('agent-chat')).toHaveCount(0);
  expect((await new AxeBuilder({ page }).include('#notices').analyze()).violations).toEqual([]);
  await screenshot(page, 'downloading');

  await button(page, 'Take the scripted tour').click();
  await expect(banner(page)).toContainText(/Scripted tour.*40%/s);
  await expect(page.getByRole('heading', { name: 'Scripted: Sales assistant' })).toBeVisible();
  await screenshot(page, 'tour');
  await button(page, starters.filters).click();
  await expect(answer(page)).toContainText('refunded orders');

  finish();
  await expect(banner(page)).toContainText('The real model is ready.');
  await screenshot(page, 'tour-ready');
  await button(page, 'Use Qwen3-4B').click();
  await button(page, starters.sum).click();
  await expect(page.locator('agent-chat-markdown')).toHaveText([reply]);
  await expect(page.locator('#model')).toHaveText('Model: Qwen3-4B, on this machine');
  await expect(page.getByText('scripted')).toHaveCount(0);
});

test('the assistant opens by itself, and has the start of its first request read ahead', async ({
  page,
  start,
}) => {
  const requests = [];
  page.on('request', (request) => /completions/.test(request.url()) && requests.push(request.postDataJSON()));
  const finish = await start();
  await expect(banner(page)).toContainText('40%');
  finish();
  await expect(banner(page)).toContainText(/reading its instructions.*\d%/s);
  await screenshot(page, 'reading');
  await button(page, starters.sum).click();
  await expect(answer(page)).toHaveText(reply);
  await expect(banner(page)).toBeEmpty();

  const [ahead, first] = requests;
  expect(requests).toHaveLength(2);
  expect(ahead.messages).toEqual(first.messages.slice(0, 1));
  expect(JSON.stringify(ahead.tools)).toBe(JSON.stringify(first.tools));
});

test('with no model, the page gives the cause, and the tour reaches the other agent too', async ({
  page,
  start,
}) => {
  await start({ refuses: true });
  await expect(banner(page)).toContainText(/No model could be started.*HTTP 403/s);
  await expect(page.locator('agent-chat')).toHaveCount(0);
  await screenshot(page, 'no-model');
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  await screenshot(page, 'no-model-phone');

  await button(page, 'Take the scripted tour').click();
  await expect(banner(page)).toContainText('Scripted tour.');
  await page.getByRole('link', { name: 'Weekly report' }).click();
  await button(page, 'Open Scripted: Reports').click();
  await button(page, 'Make this week’s report').click();
  await expect(answer(page)).toContainText('Reviewed: for internal use only');
});
