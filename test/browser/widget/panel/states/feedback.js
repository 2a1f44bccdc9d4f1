import { answered, commentField, reportButton, reportField } from '../../../support/feedback.js';
import { expect } from '../../../support/fixtures.js';

export async function commentOffered(world) {
  await answered(world);
  await world.chat.button('Bad answer').click();
  await expect(commentField(world.chat)).toBeFocused();
}

export async function reportOfFailedRun(world) {
  const { chat, site } = world;
  await answered(world);
  await chat.button('Bad answer').click();
  await commentField(chat).fill('It has not arrived.');
  await chat.button('Send comment').click();
  site.provider.fail(400);
  await chat.say('Send it again');
  await chat.log.getByRole('button', { name: 'Report a problem' }).click();
  await reportField(chat).fill('It fails whenever I ask for my refund.');
}

export async function reportSent(world) {
  await answered(world);
  await reportButton(world.chat).click();
  await world.chat.button('Send report').click();
  await expect(world.chat.element).toContainText('Thank you.');
}
