import { test as base, expect } from '@playwright/test';
import { startSite } from './site.js';

/** A visitor's view of the widget on a page. Use it for a second tab too. */
export function chatOn(page, site) {
  const element = page.locator('agent-chat');
  const field = element.getByRole('textbox', { name: 'Message' });
  const log = element.getByRole('log');
  return {
    element,
    field,
    log,
    button: (name) => element.getByRole('button', { name, exact: true }),
    /** The row of a step or call, by the start of its title. */
    step: (title) => log.getByRole('button', { name: new RegExp(`^${title}`) }),
    card: element.locator('agent-chat-card'),
    /** What a screen reader was last told. */
    status: element.locator('.announcer > :last-child'),
    /** The head of a plan, which folds and unfolds it. */
    plan: log.getByRole('button', { name: /^Plan\b/ }),
    progress: element.locator('agent-chat-progress').getByRole('button'),
    open: (path = '/') => page.goto(site.url + path),
    async say(text) {
      await field.fill(text);
      const isTouch = await page.evaluate(() => matchMedia('(pointer: coarse)').matches);
      await field.press(isTouch ? 'Control+Enter' : 'Enter');
    },
    /** Changes the agent's settings until the next page load. */
    configure: (settings) => element.evaluate((chat, given) => chat.agent.configure(given), settings),
  };
}

/** Gives each test its own `site` and a `chat`, and fails it on an uncaught error or a CSP violation. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const site = await startSite();
    await use(site);
    await site.close();
  },
  chat: async ({ context, page, site }, use) => {
    const faults = [];
    context.on('weberror', (error) => faults.push(error.error().stack));
    context.on('console', (message) => {
      if (/Content Security Policy|Trusted ?(Type|HTML|Script)/i.test(message.text()))
        faults.push(message.text());
    });
    await use(chatOn(page, site));
    expect(faults).toEqual([]);
  },
});

export { expect };
