import { test as base, expect } from '@playwright/test';
import { startDemo } from '../../demo/start-demo.js';

/** Signs the browser in, as the account's button does. The supervisor, `S-12`, has a session of their own. */
export const signIn = (context, demo, account = 'C-207') =>
  context.request.post(demo + (account === 'S-12' ? '/supervisor' : '/'), {
    form: { account },
    headers: { origin: demo },
  });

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

  /** Signed in as Robin Ashby. Fails on any error, policy violation or outside request, in any tab. */
  context: async ({ context, demo }, use) => {
    const faults = [];
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on('console', (message) => {
      // An open tab learns that it was signed out by being refused.
      if (message.type() === 'error' && !message.text().includes('status of 401'))
        faults.push(message.text());
    });
    await signIn(context, demo);
    const { carrierUrl, complianceUrl } = await (await context.request.get(`${demo}/api/report`)).json();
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
