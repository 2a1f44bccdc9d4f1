import { expect } from '@playwright/test';
import { salesStarters } from '../../../demo/build/site/assistant.js';
import { signIn } from '../../demo/sign-in.js';
import { startDemo } from '../../demo/start-demo.js';
import { answer, button, signIn as signInBrowser, test } from '../support/demo.js';

test('a complaint reaches the staff of the same browser, and nobody else', async ({
  page,
  context,
  demo,
}) => {
  const shoot = async (name) => {
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/demo-${name}.png`, fullPage: true });
  };
  await page.goto(demo);
  await button(page, salesStarters().anomalies).click();
  await expect(answer(page)).toContainText('stood out');
  await button(page, 'Bad answer').click();
  await page.getByRole('textbox', { name: /^What was wrong/ }).fill('It missed the North.');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('log').getByRole('button', { name: 'Close' })).toBeVisible();
  await shoot('complaint');

  const ask = async (route, { cookie }, body = {}) => {
    const headers = { cookie, origin: demo, 'content-type': 'application/json' };
    return (
      await fetch(`${demo}/api/sessions/${route}`, { method: 'POST', headers, body: JSON.stringify(body) })
    ).json();
  };
  const thisBrowser = async () => ({
    cookie: (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join('; '),
  });
  expect((await ask('support/list', await thisBrowser())).error.code).toBe('not_staff');

  await page.getByRole('link', { name: 'See it as they do' }).click();
  await button(page, 'Continue as Morgan Reyes').click();
  await page.getByRole('button', { name: /anything unusual.*Thumbs down.*C-207/ }).click();
  await expect(page.getByRole('region', { name: 'Conversation', exact: true })).toContainText(
    /stood out.*It missed the North\./s,
  );
  await expect(page.getByRole('region', { name: 'Page context' })).toContainText('dataSince');
  await shoot('support');

  // Another visitor uses the same sample accounts, and knows the ids.
  const [{ user, scope, session }] = (await ask('support/list', await thisBrowser())).conversations;
  const [member, staff] = [await signIn(demo), await signIn(demo, 'S-12')];
  expect((await ask('support/list', staff)).conversations).toEqual([]);
  expect((await ask('support/read', staff, { user, scope, session, from: 0 })).records).toEqual([]);
  expect((await ask('journal/read', member, { scope, session, from: 0 })).records).toEqual([]);
});

test('conversations outlast the demo server', async ({ browser }, testInfo) => {
  const page = await browser.newPage();
  const env = { AGENT_CHAT_DEMO_DATABASE: testInfo.outputPath('sessions.db') };
  for (const isFirst of [true, false]) {
    const server = startDemo(['--scripted'], env);
    try {
      const demo = await server.address();
      env.PORT = new URL(demo).port;
      await signInBrowser(page.context(), demo);
      await page.goto(demo);
      if (isFirst) await button(page, salesStarters().anomalies).click();
      await expect(answer(page)).toContainText('stood out');
      await expect(button(page, 'Bad answer')).toBeVisible();
      await page.goto('about:blank');
    } finally {
      server.child.kill();
      await server.ended;
    }
  }
  await page.close();
});
