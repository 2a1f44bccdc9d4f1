import { test as base, expect } from '@playwright/test';
import { startDemo } from '../../demo/start-demo.js';

export const test = base.extend({
  /** The address of the server that `npm start -- --scripted` runs. */
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = startDemo(['--scripted']);
      await use(await server.address());
      server.child.kill();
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
