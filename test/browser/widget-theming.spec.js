import { expect, test } from './support/fixtures.js';
import { refundPlan } from './support/plans.js';
import { addStyles, assign, launcherOf, pageIn } from './support/shell.js';
import { widgetScript } from './support/site.js';

const answer = 'See `A-1041` at [the shop](/orders).\n\n```js\nrefund();\n```\n\n| a | b |\n|-|-|\n| 1 | 2 |';

/** An answer with code and a table, then a plan that waits for an approval. */
async function converse({ chat, site }) {
  site.provider.script([answer, { plan: refundPlan }]);
  await chat.say('Hello');
  await expect(chat.log.getByRole('table')).toBeVisible();
  await chat.say('Refund Ada’s lamp');
  await expect(chat.button('Approve')).toBeVisible();
}

test('a few variables restyle every corner, word and accent', async ({ chat, site, page }) => {
  await chat.open();
  await addStyles(
    page,
    ':root { --agent-chat-radius: 0px; --agent-chat-font: serif; --agent-chat-accent: #0a5c36 }',
  );
  await converse({ chat, site });
  const findStrays = (all) =>
    all.flatMap((element) => {
      if (!element.checkVisibility() || element.closest('svg')) return [];
      const style = getComputedStyle(element);
      const colours = [style.color, style.backgroundColor, style.borderColor, style.accentColor].join();
      const faults = [
        style.borderRadius !== '0px' && style.borderRadius !== '50%' && 'round',
        !/^serif$|monospace/.test(style.fontFamily) && style.fontFamily,
        colours.includes('79, 70, 229') && 'the default accent',
      ];
      const name = `${element.getRootNode().host.localName} ${element.localName}.${element.className}`;
      return faults.filter(Boolean).map((fault) => `${name}: ${fault}`);
    });
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/restyled.png` });
  expect(await chat.element.locator('*').evaluateAll(findStrays)).toEqual([]);
  await expect(chat.button('Approve')).toHaveCSS('background-color', 'rgb(10, 92, 54)');
});

test('text on a brand colour is black or white, whichever reads better', async ({ chat, site, page }) => {
  site.pages['/'] = pageIn('floating', 'theme="dark"');
  await chat.open();
  for (const [accent, text] of [
    ['navy', '1 1 1'],
    ['gold', '0 0 0'],
  ]) {
    await addStyles(page, `:root { --agent-chat-accent: ${accent} }`);
    await expect(launcherOf(chat)).toHaveCSS('color', `color(srgb-linear ${text})`);
  }
});

test('the page’s styles reach each part, however deep', async ({ chat, site, page }) => {
  const reached = async (parts) => {
    await addStyles(
      page,
      parts.map((part) => `agent-chat::part(${part}) { --reached-${part}: yes }`).join(''),
    );
    for (const part of parts) {
      const element = chat.element.locator(`[part~=${part}]`).first();
      await expect(element, part).toHaveCSS(`--reached-${part}`, 'yes');
    }
  };
  site.pages['/'] = pageIn('floating', `starters='["Hi"]'`);
  await chat.open();
  await reached(['launcher']);
  await launcherOf(chat).click();
  await reached([
    'panel',
    'header',
    'heading',
    'transcript',
    'welcome',
    'starter',
    'composer',
    'field',
    'send-button',
  ]);
  await converse({ chat, site });
  await reached([
    'message',
    'answer',
    'code-block',
    'plan',
    'step',
    'progress',
    'card',
    'button',
    'primary-button',
  ]);
  await chat.button('History').click();
  await reached(['history']);
});

test('slots take the owner’s content, and fall back when it goes', async ({ chat, site, page }) => {
  site.pages['/'] = `<agent-chat endpoint="/api/agent" mode="floating">
    <b slot="launcher-icon">?</b><b slot="logo">Lumen</b><a slot="header-actions" href="#help">Help</a>
    <p slot="welcome">Ask us about lamps.</p><span slot="footer">Answers may be wrong.</span>
  </agent-chat>${widgetScript}`;
  await chat.open();
  await expect(page.locator('[slot=launcher-icon]')).toBeVisible();
  await assign(chat, { open: true });
  for (const name of ['logo', 'header-actions', 'welcome', 'footer']) {
    await expect(page.locator(`agent-chat > :not(slot)[slot=${name}]`)).toBeVisible();
  }
  await expect(chat.element.getByText('How can I help?')).toBeHidden();
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/slots.png` });
  await page.getByText('Ask us about lamps.').evaluate((welcome) => welcome.remove());
  await expect(chat.element.getByText('How can I help?')).toBeVisible();
});
