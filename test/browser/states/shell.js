import { expect } from '../support/fixtures.js';

export async function empty({ chat }) {
  await chat.open();
  await expect(chat.field).toBeVisible();
}
