import { expect, test } from '../../support/fixtures.js';
import { call, refund } from '../../support/plans.js';
import { exchange } from '../../support/sessions.js';
import { stage } from '../../support/staged.js';
import { callOf } from '../../support/work.js';

const editor = (chat) => chat.element.getByRole('textbox', { name: 'Your new wording' });

test.beforeEach(({ chat }) => chat.open());

for (const hasApi of [true, false]) {
  test(`Copy takes the Markdown ${hasApi ? 'with' : 'without'} the clipboard API`, async ({
    chat,
    site,
    page,
    context,
  }) => {
    if (hasApi) await context.grantPermissions(['clipboard-write']);
    else await page.evaluate(() => delete Navigator.prototype.clipboard);
    await exchange({ chat, site }, 'Hello', 'A **bold** answer.');
    await chat.button('Copy answer').click();
    await expect(chat.log.locator('[aria-live=polite]', { hasText: 'Copied' })).toBeAttached();
    await expect(chat.button('Copy answer')).toBeFocused();
    await chat.field.press('ControlOrMeta+v');
    await expect(chat.field).toHaveValue('A **bold** answer.');
  });
}

test('Copy says so when the browser refuses', async ({ chat, site, page }) => {
  await page.evaluate(() => {
    delete Navigator.prototype.clipboard;
    document.execCommand = () => false;
  });
  await exchange({ chat, site }, 'Hello', 'Hi.');
  await chat.button('Copy message').click();
  await expect(chat.button('Copy message')).toHaveText('Could not copy');
});

test('a rating is pressed, stored, told to the page and can be taken back', async ({ chat, site, page }) => {
  await exchange({ chat, site }, 'Hello', 'Hi.');
  await chat.button('Good answer').click();
  await expect(chat.button('Good answer')).toHaveAttribute('aria-pressed', 'true');
  await page.reload();
  await expect(chat.button('Good answer')).toHaveAttribute('aria-pressed', 'true');
  await page.evaluate(() => {
    window.heard = [];
    addEventListener('agent-feedback', ({ detail }) => window.heard.push([detail.rating, detail.text]));
  });
  for (const pressed of ['true', 'false']) {
    await chat.button('Bad answer').press('Enter');
    await expect(chat.button('Bad answer')).toHaveAttribute('aria-pressed', pressed);
  }
  await expect(chat.button('Good answer')).toHaveAttribute('aria-pressed', 'false');
  await expect
    .poll(() => page.evaluate(() => window.heard))
    .toEqual([
      ['down', 'Hi.'],
      [undefined, 'Hi.'],
    ]);
});

test('an edit says what it replaces, can be cancelled, and resends', async ({ chat, site, page }) => {
  await exchange({ chat, site }, 'Lamps', 'About lamps.');
  await exchange({ chat, site }, 'More', 'More on lamps.');
  await chat.button('Edit message').first().press('Enter');
  await expect(editor(chat)).toBeFocused();
  await expect(editor(chat)).toHaveAccessibleDescription(/and your next message/);
  await expect(chat.button('Jump to latest')).toBeHidden();
  await exchange({ chat, site }, 'Still more', 'Last on lamps.');
  await expect(editor(chat)).toHaveAccessibleDescription(/and your 2 later messages/);
  await editor(chat).focus();
  await page.keyboard.press('Escape');
  await expect(chat.button('Edit message').first()).toBeFocused();
  await page.keyboard.press('Enter');
  await editor(chat).fill('花瓶');
  for (const key of ['Enter', 'Escape']) await editor(chat).dispatchEvent('keydown', { key, keyCode: 229 });
  site.provider.script(['About vases.']);
  await editor(chat).press('Enter');
  await expect(chat.log.locator('.answer')).toHaveText(['About vases.']);
  await expect(chat.field).toBeFocused();
  const sent = JSON.stringify(site.provider.requests.at(-1).messages);
  expect([site.provider.requests.length, sent.includes('花瓶'), /lamps/i.test(sent)]).toEqual([
    4,
    true,
    false,
  ]);
});

test('an edit outlasts the answer that streams meanwhile, and a refusal', async ({ chat, site }) => {
  const reply = site.provider.stream();
  await chat.say('Lamps');
  await chat.button('Edit message').click();
  const long = 'many words '.repeat(9100);
  await editor(chat).fill(long);
  reply.write('About lamps.');
  reply.end();
  await expect(chat.button('Regenerate')).toBeVisible();
  await chat.button('Send again').click();
  await expect(chat.element.getByRole('alert')).toContainText('too long');
  await expect(editor(chat)).toHaveValue(long);
  await expect(chat.log).toContainText('About lamps.');
});

test('regenerating shows what was done, and does not do it again', async ({ chat, site }) => {
  site.provider.script([refund(), 'Refunded.', refund(), 'It was refunded before.']);
  await chat.say('Refund the lamp');
  await chat.button('Approve').click();
  await chat.button('Regenerate').dblclick();
  await expect(chat.log.locator('.answer')).toHaveText(['It was refunded before.']);
  await expect(chat.log.locator('.earlier')).toContainText(/Already done.*Refund order.*A-1041/s);
  expect(site.backend.counts()).toEqual({ refundOrder: 1 });
  expect(site.provider.requests).toHaveLength(4);
});

test('after an edit, a like write asks first although its tool never does', async ({ chat, site }) => {
  site.provider.script([
    call('notifyTeam', { text: 'Late' }),
    'Told.',
    call('notifyTeam', { text: 'Very late' }),
    'Told again.',
  ]);
  await chat.say('Tell the team');
  await expect(chat.button('Regenerate')).toBeVisible();
  await chat.button('Edit message').click();
  await editor(chat).fill('Tell the team, firmly');
  await chat.button('Send again').click();
  await expect(chat.button('Approve')).toBeVisible();
  await expect(chat.log.locator('.earlier')).toContainText('Notify team');
  expect(site.backend.counts()).toEqual({ notifyTeam: 1 });
  await chat.button('Approve').click();
  await expect(chat.log).toContainText('Told again.');
  expect(site.backend.counts()).toEqual({ notifyTeam: 2 });
});

test('a long conversation has buttons only near the view, and Tab finds them all', async ({ chat, page }) => {
  await stage(
    chat,
    Array.from({ length: 300 }, (_, index) => ({ input: `Question ${index}`, text: 'Yes.' })),
  );
  await expect(chat.button('Regenerate')).toBeInViewport();
  await chat.button('Regenerate').focus();
  expect(await chat.log.locator('.edit').count()).toBeLessThan(60);
  // Six buttons in the last run and five in each other, so this ends on the first button of the 21st from last.
  for (let presses = 0; presses < 105; presses++) await page.keyboard.press('Shift+Tab', { delay: 5 });
  await expect(
    chat.log
      .locator('agent-chat-run', { hasText: 'Question 279' })
      .getByRole('button', { name: 'Copy message' }),
  ).toBeFocused();
});

test('buttons are quiet until the pointer or the focus comes', async ({ chat }) => {
  await stage(chat, [{ text: 'One.' }, { text: 'Two.' }]);
  const row = chat.log.locator('.after').first();
  await expect(row).toHaveCSS('opacity', '0');
  await chat.button('Good answer').first().focus();
  await expect(row).toHaveCSS('opacity', '1');
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 720 } });

  test('buttons always show, and no text field is small enough to zoom', async ({ chat, site }) => {
    await exchange({ chat, site }, 'Lamps', 'About lamps.');
    await expect(chat.log.locator('.said .actions')).toHaveCSS('opacity', '1');
    await chat.button('Edit message').tap();
    for (const field of [chat.field, editor(chat)]) await expect(field).toHaveCSS('font-size', '16px');
    await chat.button('History').tap();
    await chat.button('Rename “Lamps”').tap();
    await expect(chat.element.getByRole('textbox', { name: 'Conversation name' })).toHaveCSS(
      'font-size',
      '16px',
    );
  });
});

test('an earlier write whose outcome is unknown is listed as such', async ({ chat }) => {
  await stage(chat, [{ earlierWrites: [callOf('Refund order', 'unknown')] }]);
  await expect(chat.log.getByRole('listitem')).toHaveText('Refund order (may have happened)');
});
