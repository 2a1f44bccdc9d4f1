import { expect } from '@playwright/test';
import { chatCases } from './chat-cases.js';
import { testWithReactOf } from './fixtures.js';
import { routeCases } from './route-cases.js';
import { toolCases } from './tool-cases.js';
import { viewCases } from './view-cases.js';

/** Every case of `agent-chat/react`, in Strict Mode, on the React that the file `from` resolves. */
export function reactCases(major, from) {
  const test = testWithReactOf(from);
  test(`the apps run on React ${major}`, async ({ app, page }) => {
    await app.open('Floating');
    expect(await page.evaluate(() => window.reactVersion)).toMatch(new RegExp(`^${major}\\.`));
  });
  for (const cases of [toolCases, routeCases, chatCases, viewCases]) cases(test, from);
}
