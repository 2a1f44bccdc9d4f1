import { expect, test } from '../support/fixtures.js';

test('a call that streams in as text is never shown, and the model is asked again', async ({
  chat,
  site,
}) => {
  const reply = site.provider.stream();
  site.provider.script(['It cannot be refunded.']);
  await chat.open();
  await chat.say('Refund A-1');
  reply.write('One moment. [refundOrder(id="A');
  await expect(chat.log).toContainText('One moment.');
  await expect(chat.log).not.toContainText('[refund');
  reply.write('-1")]');
  reply.end();
  await expect(chat.log).toContainText('It cannot be refunded.');
  await expect(chat.log).not.toContainText('One moment.');
});
