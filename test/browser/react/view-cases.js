import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { call, plan } from '../support/plans.js';

const refunds = (...amounts) =>
  plan(
    'Refund',
    ...amounts.map((amount, index) => `await refund({ order: 'A-${index + 1}', amount: ${amount} });`),
  );

export function viewCases(test) {
  test('a result is a component with the app’s context and CSS, beside plain renderers', async ({
    app,
    chat,
    site,
    page,
  }) => {
    site.provider.script([call('getOrder', { id: 'A-1' }), call('getNote', { id: 'N-1' }), 'Here.']);
    await app.open('Viewing');
    await chat.say('Show');
    const order = chat.element.getByText('Order A-1 in €');
    await expect(chat.log).toContainText('Here.');
    await page.reload();
    await expect(order).toBeVisible();
    await expect(order).toHaveCSS('color', 'rgb(0, 90, 60)');
    await expect(chat.log).toContainText('Note N-1');
    await chat.button('New chat').click();
    await expect(order).toHaveCount(0);
  });

  test('a card’s component keeps its state through renders and corrections', async ({
    app,
    chat,
    site,
    page,
  }) => {
    site.provider.script([call('refund', { order: 'A-1', amount: 40 }), 'Refunded.']);
    await app.open('Viewing');
    await chat.say('Refund');
    await chat.button('Pressed 0').click();
    await expect(chat.card).toContainText('This cannot be undone.');
    await expect(chat.card.locator('dt')).toHaveText(['Amount']);
    await chat.card.getByRole('textbox', { name: 'Amount' }).fill('25');
    await app.change({ customer: 'Grace' });
    await expect(page.locator('.refund')).toHaveText('€25 back to Grace for A-1 Pressed 1');
    expect((await new AxeBuilder({ page }).include('agent-chat').analyze()).violations).toEqual([]);
    await chat.button('Approve').click();
    await expect(chat.element.getByText('Sent 25 to Grace')).toBeVisible();
    await expect(page.locator('.refund')).toHaveCount(0);
    expect(await app.notes()).toEqual([{ order: 'A-1', amount: 25 }]);
  });

  test('in a batch each row is a component, which can be sorted and unticked', async ({
    app,
    chat,
    site,
    page,
  }) => {
    site.provider.script([refunds(30, 20, 10), 'Refunded.']);
    await app.open('Viewing');
    await chat.say('Refund');
    const first = page.locator('.refund', { hasText: 'A-1' });
    await first.getByRole('button').click();
    const { y } = await first.boundingBox();
    await chat.card.getByRole('button', { name: 'Amount', exact: true }).click();
    await expect.poll(async () => (await first.boundingBox()).y).toBeGreaterThan(y + 20);
    await expect(first).toContainText('Pressed 1');
    await chat.card.getByRole('checkbox', { name: /A-3/ }).uncheck();
    await chat.button('Approve 2 changes').click();
    await expect
      .poll(() => page.evaluate(() => window.notes?.map(({ order }) => order)))
      .toEqual(['A-1', 'A-2']);
  });

  test('a card shows its values again when its component goes', async ({ app, chat, site }) => {
    site.provider.script([call('refund', { order: 'A-1', amount: 40 })]);
    await app.open('Viewing');
    await chat.say('Refund');
    await expect(chat.card.locator('dt')).toHaveText(['Amount']);
    await app.change({ hasRefunds: false });
    await expect(chat.card.locator('dt')).toHaveText(['Order', 'Amount']);
    await app.change({ hasRefunds: true });
    await expect(chat.button('Pressed 0')).toBeVisible();
  });

  test('a component that throws gives way to the plain values, and the app goes on', async ({
    app,
    chat,
    site,
    page,
  }) => {
    // React 18's development build reports even an error that a boundary has caught.
    await page.addInitScript(() => addEventListener('error', (event) => event.preventDefault()));
    site.provider.script([call('getOrder', { id: 'broken' }), refunds(13, 20), 'Refunded.']);
    await app.open('Viewing');
    await chat.say('Refund');
    await expect(chat.log.locator('agent-chat-data')).toContainText('broken');
    await expect(chat.card.getByRole('cell', { name: 'A-1', exact: true })).toBeVisible();
    await expect(page.locator('.refund')).toHaveText([/€20/]);
    await chat.button('Approve 2 changes').click();
    await expect(chat.log).toContainText('Refunded.');
    await expect(page.getByRole('heading', { name: 'Refunds' })).toBeVisible();
    expect(app.warnings.splice(0).join()).toMatch(/"getOrder" failed.*Broken.*"refund" failed.*Unlucky/s);
  });
}
