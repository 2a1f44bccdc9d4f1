import { attach, imageFile, textFile } from '../../../support/files.js';
import { expect } from '../../../support/fixtures.js';
import { refund } from '../../../support/plans.js';
import { exchange, storeSessions } from '../../../support/sessions.js';
import { shopPage } from '../../../support/site.js';

export async function answerWithActions({ chat, site }) {
  site.pages['/'] = shopPage('endpoint="/api/agent" attachments="image text"');
  await chat.open();
  await exchange({ chat, site }, 'Where is my order?', 'Order **A-1041** left the warehouse this morning.');
  await exchange({ chat, site }, 'When will it arrive?', 'It should reach you on Friday, before noon.');
  await chat.button('Good answer').last().click();
  await expect(chat.button('Good answer').last()).toHaveAttribute('aria-pressed', 'true');
}

export async function editing({ chat, site }) {
  await answerWithActions({ chat, site });
  await chat.button('Edit message').first().click();
  await expect(chat.button('Send again')).toBeVisible();
}

export async function history({ chat, site }) {
  await answerWithActions({ chat, site });
  await storeSessions(chat, [
    ['Return the glass vase', 1],
    ['Compare every desk lamp under fifty dollars by brightness, size and warranty', 4],
    ['修改收货地址', 400],
  ]);
  await chat.button('History').click();
  await expect(chat.button('Rename “修改收货地址”')).toBeVisible();
}

export async function renaming({ chat, site }) {
  await history({ chat, site });
  await chat.button('Rename “Return the glass vase”').click();
  await expect(chat.button('Save')).toBeVisible();
}

export async function deleteConfirmation({ chat, site }) {
  await history({ chat, site });
  await chat.button('Delete “Return the glass vase”').click();
  await expect(chat.button('Delete')).toBeVisible();
}

export async function attachments({ chat, page, site }) {
  site.pages['/'] = shopPage('endpoint="/api/agent" attachments="image text"');
  await chat.open();
  const files = [
    await imageFile(page, 'lamp.png'),
    textFile('Order confirmation for December, final.txt', 'A-1041'),
  ];
  await attach(chat, ...files);
  await exchange(
    { chat, site },
    'It arrived like this.',
    'I am sorry about the lamp. Is the box damaged too?',
  );
  await attach(chat, ...files);
  await expect(chat.element.getByRole('button', { name: /^Remove/ })).toHaveCount(2);
}

export async function refusedFiles({ chat }) {
  await chat.open();
  await attach(
    chat,
    textFile('notes.txt', 'Hello'),
    textFile('invoice.pdf', '%PDF'),
    textFile('blank.csv', ''),
  );
  await expect(chat.element).toContainText('is empty');
}

export async function earlierWrites({ chat, site }) {
  site.provider.script([refund(), 'The lamp is refunded.', 'Your $49 is on its way back to you.']);
  await chat.open();
  await chat.say('Refund the lamp');
  await chat.button('Approve').click();
  await chat.button('Regenerate').click();
  await expect(chat.log).toContainText('on its way');
}

export async function queued({ chat, site }) {
  const reply = site.provider.stream();
  await chat.open();
  await chat.say('Where is my order?');
  reply.write('Order A-1041 left the warehouse');
  await expect(chat.log).toContainText('warehouse');
  await chat.say('And the vase?');
  await expect(chat.log).toContainText('Queued');
}

export async function leaving({ chat, site }) {
  site.provider.script([refund('A-1041', 2000)]);
  await chat.open('/desk');
  await chat.say('Refund the sofa');
  await expect(chat.button('Withdraw request')).toBeVisible();
  await chat.button('New chat').click();
  await expect(chat.button('Stop and start new')).toBeVisible();
}

export async function otherChatWaits({ chat, page, site }) {
  await leaving({ chat, site });
  await chat.element.evaluate(({ agent }) => agent.newSession().then(() => {}));
  await page.reload();
  await expect(chat.button('Open it')).toBeVisible();
}

export async function claiming({ chat, page, site }) {
  await chat.open();
  await exchange({ chat, site }, 'Where is my order?', 'On its way.');
  site.proxyOptions.auth = () => ({ user: 'ada' });
  await page.reload();
  await chat.button('History').click();
  await chat.element.getByRole('button', { name: /^Earlier conversation/ }).click();
  await expect(chat.button('It is mine')).toBeVisible();
}
