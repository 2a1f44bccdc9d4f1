import { expect } from './fixtures.js';

/** The message that a part of the widget could not be fetched. */
export const notice = (chat) => chat.element.getByRole('alert').filter({ hasText: 'could not be loaded' });

/** Holds back a lazy part. The function that it gives lets it through. */
export async function hold(page, part) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(`**/${part}-*.js`, (route) => released.then(() => route.continue()));
  return release;
}

/** Fails every fetch of a lazy part, until the function that it gives is called. */
export async function block(page, part) {
  await page.route(`**/${part}-*.js`, (route) => route.abort());
  return () => page.unroute(`**/${part}-*.js`);
}

/** Focuses the text field, as a visitor would, and waits until the engine has loaded and opened a session. */
export async function wake(chat) {
  await chat.field.focus();
  await expect.poll(() => chat.element.evaluate(({ agent }) => agent.scope)).toBeTruthy();
}
