import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { test as base, expect } from '@playwright/test';

export const test = base.extend({
  /** The address of the server that `npm start -- --scripted` runs. */
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const main = fileURLToPath(new URL('../../../demo/build/server/main.js', import.meta.url));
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

  /** Fails on any error, policy violation or outside request, in any tab. */
  context: async ({ context, demo }, use) => {
    const faults = [];
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    const { carrierUrl, complianceUrl } = await (await fetch(`${demo}/api/report`)).json();
    const own = [demo, carrierUrl, complianceUrl].map((url) => new URL(url).origin);
    context.on(
      'request',
      (request) => own.includes(new URL(request.url()).origin) || faults.push(request.url()),
    );
    await use(context);
    expect(faults).toEqual([]);
  },
});

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const answer = (page) => page.locator('agent-chat-markdown').last();
