import { expect } from '../../../support/fixtures.js';

export async function otherAgentAsks({ chat }) {
  await chat.open();
  await chat.element.evaluate(async (element) => {
    await element.callTool('findCustomer', { email: 'ada@example.com' });
    element.callTool('refundOrder', { orderId: 'A-1041', amount: 49 });
  });
  await expect(chat.card).toBeVisible();
}
