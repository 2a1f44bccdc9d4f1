import { reportButton } from '../../../support/feedback.js';
import { expect } from '../../../support/fixtures.js';
import { refundPlan } from '../../../support/plans.js';
import { addSessionServer } from '../../../support/synced-site.js';

export async function approvedOutOfReach({ chat, site }) {
  const server = await addSessionServer(site);
  site.provider.script([{ plan: refundPlan }]);
  await chat.open();
  await chat.say('Refund Ada’s lamp');
  await expect(chat.button('Approve')).toBeVisible();
  server.outage();
  await chat.button('Approve').click();
  await expect(chat.card).toContainText('Your answer will be sent');
}

export async function reportedOutOfReach({ chat, site }) {
  const server = await addSessionServer(site);
  await chat.open();
  await expect(chat.element).toContainText('How can I help?');
  server.outage();
  await chat.say('Where is my refund?');
  await reportButton(chat).click();
  await chat.button('Send report').click();
  await expect(chat.element).toContainText('Not sent yet');
}

export async function loadedOutOfReach({ chat, site }) {
  (await addSessionServer(site)).outage();
  await chat.open();
  await chat.button('History').click();
  await expect(chat.element).toContainText('will be listed when');
}
