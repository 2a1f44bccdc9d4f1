import { expect } from '@playwright/test';
import { call, plan } from '../support/plans.js';

export function toolCases(test) {
  test('each call of a batch, and then the model, sees the state that the last call set', async ({
    app,
    chat,
    site,
    page,
  }) => {
    site.provider.script([plan('Add', 'for (const amount of [1, 2, 4]) await add({ amount });'), 'Added.']);
    await app.open('Counting');
    await chat.say('Add');
    await expect(chat.log).toContainText('Added.');
    await expect(page.locator('output')).toHaveText('7');
    expect(app.prompt()).toContain('{"count":7}');
  });

  test('all of a tool’s functions see the latest render, with no new registration', async ({ app, chat }) => {
    await app.open('Counting');
    expect(await app.call('add', { amount: 10 })).toMatchObject({ result: { was: 0 } });
    await app.notes();
    await app.change({ most: 5 });
    expect((await app.call('add', { amount: 6 })).error.message).toContain('Too much.');
    const outcome = app.call('add', { amount: 5 });
    await expect(chat.card).toContainText('From 10 to 15');
    await chat.button('Approve').click();
    expect(await outcome).toMatchObject({ result: { was: 10 } });
    expect(await app.notes()).toEqual([]);
  });

  test('a changed schema is registered, even if only a default date differs', async ({ app, chat }) => {
    await app.open('Counting');
    await app.change({ unit: 'Pears' });
    const [{ inputSchema }] = await chat.element.evaluate(({ agent }) => agent.tools());
    expect(inputSchema.properties.amount.description).toBe('Pears');
    await app.change({ day: '2027-03-04' });
    expect(await app.call('add', { amount: 1 })).toMatchObject({ result: { day: '2027-03-04' } });
  });

  test('a tool outlasts Suspense, finds a later chat, and goes with its component', async ({ app, page }) => {
    await app.open('Counting');
    await app.change({ isSuspended: true });
    await expect(page.getByText('Suspended')).toBeVisible();
    expect(await app.tools()).toEqual(['add']);
    await app.change({ isSuspended: false, hasChat: false });
    await app.change({ hasChat: true });
    await expect.poll(app.tools).toEqual(['add']);
    await app.change({ hasCounter: false });
    expect(await app.tools()).toEqual([]);
  });

  test('hooks reach the chat from anywhere, and tools may be inline or conditional', async ({
    app,
    chat,
  }) => {
    await app.open('Everywhere');
    await expect
      .poll(app.tools)
      .toEqual(['after', 'before', 'child', 'enabled', 'listed', 'optional', 'parent']);
    await expect(chat.element.getByText('Our footer')).toBeVisible();
    await app.notes();
    await app.change({ word: 'second' });
    expect(await app.call('listed')).toMatchObject({ result: 'second' });
    expect(await app.notes()).toEqual([]);
    await app.change({ isOn: false });
    expect(await app.tools()).toEqual(['after', 'before', 'listed', 'parent']);
  });

  test('contexts merge into one object, or else a list that loses nothing', async ({ app, chat, site }) => {
    site.provider.script(() => 'Seen.');
    await app.open('Everywhere');
    const promptAfter = async (changes) => {
      await app.change(changes);
      await chat.element.evaluate((chat) => chat.send('Look'));
      return app.prompt();
    };
    expect(await promptAfter({})).toContain('{"user":"Ada","row":1,"tab":"orders"}');
    expect(await promptAfter({ isOn: false, context: { user: 'Bob' } })).toContain(
      '[{"user":"Ada"},{"user":"Bob"}]',
    );
    expect(await promptAfter({ context: 'The list' })).toContain('[{"user":"Ada"},"The list"]');
  });

  test('among several chats a hook goes to the one that it names or is in, and never guesses', async ({
    app,
    chat,
  }) => {
    await app.open('Several');
    await app.change({ hasStray: true });
    expect(await app.tools(chat.element.first())).toEqual(['forSales']);
    expect(await app.tools(chat.element.last())).toEqual(['forSupport']);
    expect([...new Set(app.warnings.splice(0))]).toEqual([expect.stringContaining('{ chat: name }')]);
  });

  test('a write that a sub-agent shares is still known as a duplicate', async ({ app, chat, site }) => {
    const pay = call('pay', { id: 1 });
    site.provider.script([pay, call('clerk', { task: 'Pay 1' }), pay, 'I paid.', 'Paid once.']);
    await app.open('Sharing');
    await app.change();
    await chat.say('Pay');
    await expect(chat.log).toContainText('Paid once.');
    expect(await app.notes()).toEqual(['paid']);
  });

  test('inline `pageTools()` keep their references through renders', async ({ app, chat, page }) => {
    await app.open('Form');
    const { outline } = (await app.call('read_page')).result;
    const [ref, press] = ['Customer', 'Save'].map((name) => outline.find((line) => line.includes(name)));
    await app.notes();
    await page.getByLabel('Customer').fill('A');
    const outcome = app.call('fill_form', { fields: [{ ref, value: 'Ada' }], press });
    await chat.button('Approve').click();
    expect(await outcome).toMatchObject({ status: 'succeeded' });
    expect(await app.notes()).toEqual(['Ada']);
  });
}
