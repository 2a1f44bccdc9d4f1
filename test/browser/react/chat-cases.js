import { execFileSync } from 'node:child_process';
import { expect } from '@playwright/test';
import { call } from '../support/plans.js';
import { bundle } from './bundle.js';

export function chatCases(test, from) {
  test('inline options and listeners are current, and a render configures nothing', async ({
    app,
    chat,
    site,
    page,
  }) => {
    site.provider.script([call('save'), 'Refused.', call('save'), 'Denied.']);
    await app.open('Options');
    await expect(page.getByTestId('desk')).toHaveClass('desk');
    await chat.say('Save');
    await expect(page.locator('output')).toHaveText('1');
    expect(await app.notes()).toEqual(['failed']);
    expect(app.warnings.splice(0)).toEqual([expect.stringContaining('Not valid.')]);

    await page.evaluate(() => {
      const { agent } = window.chat;
      const { configure } = agent;
      window.agent = agent;
      agent.configure = (changes) => window.notes.push(...Object.keys(changes)) && configure(changes);
    });
    await app.change({ verdict: 'deny', heading: undefined });
    await expect(chat.element.getByRole('heading', { name: 'Assistant' })).toBeVisible();
    expect(await app.notes()).toEqual([]);
    await app.change({ token: 'b' });
    await chat.say('Again');
    await expect(page.locator('output')).toHaveText('2');
    expect(await app.notes()).toEqual(['headers']);
    expect(site.proxyRequests.map((headers) => headers['x-token'])).toEqual(['a', 'a', 'b', 'b']);
    expect(await page.evaluate(() => window.chat.agent === window.agent)).toBe(true);
  });

  test('`sync` is off while it is false, and asks the endpoint once it is true', async ({
    app,
    chat,
    site,
    page,
  }) => {
    const asked = [];
    await page.route('**/journal/*', (route) => void asked.push(route.request().url()));
    site.provider.script(['Hello.']);
    await app.open('Synced');
    await chat.say('Hi');
    await expect(chat.log).toContainText('Hello.');
    expect(asked).toEqual([]);
    await app.change({ sync: true });
    await expect.poll(() => asked[0]).toContain('/api/agent/journal/');
  });

  test('`open` follows the app, and the app hears of the visitor’s choice, after a reload too', async ({
    app,
    chat,
    page,
  }) => {
    await app.open('Floating');
    await page.getByRole('button', { name: 'Get help' }).click();
    await chat.field.press('Escape');
    await page.getByRole('button', { name: 'Get help' }).click();
    await expect(chat.field).toBeVisible();
    await page.reload();
    await expect(chat.field).toBeVisible();
    await expect(page.getByRole('button', { name: 'Helping' })).toBeVisible();
  });

  test('useSession loads nothing until it sends, and follows the conversation on show', async ({
    app,
    site,
    page,
  }) => {
    const loaded = (file) => app.fetched.some((id) => id.endsWith(file));
    site.provider.script([call('wave')]);
    await app.open('Shop');
    await page.waitForLoadState('networkidle');
    expect(['api/engine.js', 'panel/panel.js'].filter(loaded)).toEqual([]);
    await page.getByRole('button', { name: 'Greet' }).click();
    const allow = page.getByRole('button', { name: 'Allow a wave' });
    await expect(allow).toBeVisible();
    const answer = site.provider.stream();
    await allow.click();
    await expect(page.locator('output')).toHaveText('Working');
    answer.write('Hi.');
    answer.end();
    await expect(page.locator('output')).toHaveText('Hello: Hi.');
    expect(loaded('api/engine.js')).toBe(true);
    await page.getByRole('button', { name: 'Afresh' }).click();
    await expect(page.locator('output')).toBeEmpty();
  });

  test('useSession drops the last user’s conversation at once, and a removed chat’s', async ({
    app,
    site,
    page,
  }) => {
    site.provider.script(['Hi, Ada.']);
    const shownAfter = (changes) =>
      page.evaluate(async (changes) => {
        await window.change(changes);
        return document.querySelector('output').textContent;
      }, changes);
    await app.open('Shop');
    await page.getByRole('button', { name: 'Greet' }).click();
    await expect(page.locator('output')).toHaveText('Hello: Hi, Ada.');
    expect(await shownAfter({ user: 'bob' })).toBe('');
    await app.change({ user: 'ada' });
    await expect(page.locator('output')).toHaveText('Hello: Hi, Ada.');
    expect(await shownAfter({ hasChat: false })).toBe('');
    await page.getByRole('button', { name: 'Greet' }).click();
    await expect.poll(app.notes).toEqual(['no_chat']);
  });

  test('a server renders it, and a run resumes only after hydration, with no warning', async ({
    app,
    chat,
    site,
    page,
  }) => {
    const [{ code }] = await bundle('server.jsx', from, 'node');
    const input = `${code}\nconsole.error = (warning) => { throw new Error(warning); };
      console.log(JSON.stringify(['Shop', 'Viewing', 'Shop'].map(render)));`;
    const [html, , again] = JSON.parse(
      execFileSync(process.execPath, ['--input-type=module', '--no-warnings'], { input }),
    );
    expect(html).toMatch(/<agent-chat mode="floating" heading="Shop" class="shop"><p slot="footer">/);
    expect(again).toBe(html);

    site.provider.script([call('wave'), 'Waved.']);
    await app.open('Shop', html);
    await page.evaluate(() => window.hydrate());
    await chat.element.getByRole('button', { name: /Shop/ }).click();
    await chat.say('Wave');
    await expect(chat.card).toBeVisible();
    await page.reload();
    // Longer than the element waits for an endpoint.
    await page.waitForTimeout(2500);
    await expect(chat.card).toBeHidden();
    await page.evaluate(() => window.hydrate());
    await chat.button('Approve').click();
    await expect(page.locator('output')).toHaveText('Wave: Waved.');
    expect(await app.notes()).toEqual(['waved']);
  });
}
