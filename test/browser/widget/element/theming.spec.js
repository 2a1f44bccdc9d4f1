import AxeBuilder from '@axe-core/playwright';
import { documented } from '../../../widget/documented.js';
import { expect, test } from '../../support/fixtures.js';
import { refundPlan } from '../../support/plans.js';
import { addStyles, assign, launcherOf, pageIn } from '../../support/shell.js';
import { widgetScript } from '../../support/site.js';
import { stage } from '../../support/staged.js';
import { planOf, receiptOf, stepOf } from '../../support/work.js';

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

test('each documented variable changes what is drawn', async ({ chat, site, page }) => {
  site.pages['/'] = pageIn('floating', 'open');
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await chat.open();
  const steps = ['succeeded', 'failed', 'waiting'].map((status) => stepOf(status, status, status));
  await stage(chat, [{ status: 'waiting', parts: [planOf('Refund', steps)] }]);
  await chat.field.fill('Hello');
  const part = (name) => chat.element.locator(`[part~=${name}]`);
  const mark = (status) => chat.step(status).locator('svg').first();
  const effects = {
    accent: [part('send-button'), 'background-color', 'rgb(1, 0, 0)'],
    'on-accent': [part('send-button'), 'color', 'rgb(2, 0, 0)'],
    background: [part('panel'), 'background-color', 'rgb(3, 0, 0)'],
    text: [part('message'), 'color', 'rgb(4, 0, 0)'],
    success: [mark('succeeded'), 'color', 'rgb(5, 0, 0)'],
    warning: [mark('waiting'), 'color', 'rgb(6, 0, 0)'],
    danger: [mark('failed'), 'color', 'rgb(7, 0, 0)'],
    font: [part('message'), 'font-family', 'serif'],
    'font-size': [part('message'), 'font-size', '17px'],
    radius: [part('panel'), 'border-radius', '3px'],
    height: [part('panel'), 'height', '501px'],
    width: [part('panel'), 'width', '402px'],
    offset: [part('panel'), 'bottom', '7px'],
  };
  await addStyles(page, 'agent-chat { --agent-chat-height: inherit !important }');
  for (const name of documented('theming.md', 'Variables')) {
    const [element, property, value] = effects[name.replace('--agent-chat-', '')];
    await addStyles(page, `:root { ${name}: ${value} }`);
    await expect(element, name).toHaveCSS(property, value);
  }
});

test('the page’s styles reach each documented part, and every element of its kind', async ({
  chat,
  site,
  page,
}) => {
  const parts = documented('theming.md', 'Parts');
  const kinds = {
    button: '.button',
    'primary-button': '.primary',
    field: 'textarea, input:not([type])',
    message: '.message',
    answer: 'agent-chat-markdown',
  };
  const reached = new Set();
  const look = async () => {
    const found = await chat.element.locator('*').evaluateAll(
      (all, kinds) =>
        all.flatMap((element) => {
          const own = Object.keys(kinds).filter((name) => element.matches(kinds[name]));
          const style = getComputedStyle(element);
          return [...element.part, ...own].map((name) => [
            name,
            style.getPropertyValue(`--reached-${name}`),
            element.className,
          ]);
        }),
      kinds,
    );
    expect(found.filter(([, value]) => value !== 'yes')).toEqual([]);
    for (const [name] of found) reached.add(name);
  };
  site.pages['/'] = pageIn('floating', `starters='["Hi"]'`);
  await chat.open();
  const rule = (name) =>
    `@property --reached-${name} { syntax: '*'; inherits: false } agent-chat::part(${name}) { --reached-${name}: yes }`;
  await addStyles(page, parts.map(rule).join(''));
  await launcherOf(chat).waitFor();
  await look();
  await launcherOf(chat).click();
  await chat.button('Hi').waitFor();
  await look();

  await assign(chat, { renderers: { listOrders: 'table' } });
  await converse({ chat, site });
  await chat.log.locator('[part~=result]').waitFor();
  await chat.log.getByText('Code', { exact: true }).click();
  await chat.log.locator('[part=script]').waitFor();
  await chat.button('Deny with a reason…').click();
  await chat.button('Edit message').first().click();
  await look();
  await chat.button('History').click();
  await chat.button('Rename “Hello”').click();
  await look();
  await chat.button('Back').click();

  const exchange = [
    { kind: 'text', text: 'One moment.' },
    { kind: 'question', question: 'Which?', answer: 'This.' },
  ];
  await stage(chat, [
    { input: '', externalCall: { tool: 'listOrders', title: 'List orders' } },
    { parts: exchange, text: 'Done.', sources: [{ title: 'Returns' }], receipt: receiptOf('done') },
  ]);
  await expect(chat.log).toContainText(/This\..*Returns/s);
  await look();
  expect([...reached].sort()).toEqual(parts);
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

test('a card is readable in both schemes, whichever colours are set', async ({ chat, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await chat.open();
  const item = { callId: 'c', tool: 'pay', title: 'Pay', args: { amount: 49 }, summary: 'Pay $49' };
  const card = { id: 'q', runId: 'r1', kind: 'approval', ...item, items: [item] };
  await stage(
    chat,
    [{ status: 'waiting', text: '[Terms](/terms)', receipt: receiptOf('failed', 'unknown') }],
    [{ ...card, cautions: ['This moves money.'], choices: ['approve', 'deny'] }],
  );
  await expect(chat.log.getByRole('link')).toBeVisible();
  const unreadable = async () => {
    const { violations } = await new AxeBuilder({ page })
      .withRules('color-contrast')
      .setLegacyMode()
      .analyze();
    return violations.flatMap(({ nodes }) => nodes.map(({ failureSummary }) => failureSummary));
  };
  for (const colours of [
    { text: '#111' },
    { text: '#777' },
    { background: '#fffbe8' },
    { background: 'light-dark(navy, #ddd)' },
    { accent: 'navy', warning: 'gold', danger: 'darkred' },
    { 'on-accent': 'white' },
    { text: 'white', background: '#123', accent: '#004' },
  ]) {
    await chat.element.evaluate((element, colours) => {
      element.style.cssText = '';
      for (const name in colours) element.style.setProperty(`--agent-chat-${name}`, colours[name]);
    }, colours);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await expect.poll(unreadable, { message: `${JSON.stringify(colours)}, ${colorScheme}` }).toEqual([]);
    }
  }
});
