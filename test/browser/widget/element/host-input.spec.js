import { expect, test } from '../../support/fixtures.js';
import { libraryScripts, loosePolicy } from '../../support/libraries.js';
import { launcherOf, pageIn } from '../../support/shell.js';

const refund = { calls: [{ name: 'refundOrder', args: { orderId: 'A-1', amount: 5 } }] };
const longAnswer = Array.from({ length: 60 }, (_, index) => `Line ${index}.`).join('\n\n');
const box = 'position:fixed;top:80px;left:80px;padding:24px;background:#fff';
const form = '<h2>Edit order</h2><input id="note">';

/** Each has a field `#note`, which is visible while the page's thing is open. */
const hosts = {
  'a Bootstrap modal': {
    head: `<link rel="stylesheet" href="/library/bootstrap.css">${libraryScripts('bootstrap')}`,
    body: `<div class="modal" tabindex="-1"><div class="modal-dialog ms-5"><div class="modal-content p-4">${form}</div></div></div>`,
    open: () => new bootstrap.Modal('.modal').show(),
  },
  'a Bootstrap dropdown': {
    head: `<link rel="stylesheet" href="/library/bootstrap.css">${libraryScripts('bootstrap')}`,
    body: `<div><button data-bs-toggle="dropdown" data-bs-auto-close="outside">Menu</button><div class="dropdown-menu">${form}</div></div>`,
    open: () => document.querySelector('[data-bs-toggle]').click(),
  },
  'a modal Radix dialog': { head: libraryScripts('radix'), open: () => openRadix(true) },
  'a non-modal Radix dialog': { head: libraryScripts('radix'), open: () => openRadix(false) },
  'focus-trap, with the rest of the page inert': {
    head: libraryScripts('tabbable', 'focus-trap'),
    body: `<div id="trap" style="${box}">${form}</div>`,
    open() {
      const onDeactivate = () => document.querySelector('#trap').remove();
      focusTrap.createFocusTrap('#trap', { isolateSubtrees: true, onDeactivate }).activate();
    },
  },
  'Lenis and capturing hotkeys': {
    head: libraryScripts('lenis', 'hotkeys'),
    body: `<div style="${box}">${form}</div><div style="height:5000px"></div>`,
    open() {
      new Lenis({ autoRaf: true, syncTouch: true });
      hotkeys('r,/,space,enter,esc,backspace', { capture: true }, () => {
        document.querySelector('#note').remove();
        return false;
      });
    },
  },
  'a modal <dialog>': {
    body: `<dialog closedby="any" style="${box};margin:0">${form}</dialog>`,
    open: () => document.querySelector('dialog').showModal(),
  },
  'a dialog that makes the whole app inert': {
    wrap: (app) => `<main>${app}</main>`,
    body: `<div role="dialog" style="${box}">${form}</div>`,
    open: () => document.querySelector('main').setAttribute('inert', ''),
  },
};

const centreOf = async (locator) => {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
};

async function openBeside({ head = '', body = '', wrap = (app) => app, open }, { chat, site, page }) {
  Object.assign(site, { head, policy: loosePolicy });
  site.pages['/'] = wrap(pageIn('floating', 'open')) + body;
  await chat.open();
  await expect(chat.field).toBeVisible();
  await page.evaluate(open);
  await page.locator('#note').fill('Mine');
}

for (const [name, host] of Object.entries(hosts)) {
  test(`beside ${name}, the panel works and sets nothing off`, async ({ chat, site, page }, { title }) => {
    site.provider.script([refund, longAnswer]);
    await openBeside(host, { chat, site, page });
    // By position, as a person does. A locator would wait for what the page has switched off.
    const press = async (locator) => {
      await locator.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
      await page.mouse.click(...(await centreOf(locator)));
    };
    await press(chat.element.locator('textarea'));
    await page.keyboard.type('refund a/b x');
    await page.keyboard.press('Backspace');
    await expect(chat.field).toHaveValue('refund a/b ');
    await page.keyboard.press('Tab');
    await expect(chat.element.locator('.attach')).toBeFocused();
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await expect(chat.button('Approve')).toBeVisible();
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${title}.png` });
    await press(chat.button('Approve'));
    await expect(chat.log.getByText('Line 59.')).toBeInViewport();
    expect(site.backend.counts()).toEqual({ refundOrder: 1 });

    await page.mouse.move(...(await centreOf(chat.log)));
    await page.mouse.wheel(0, -600);
    await expect(chat.log.getByText('Line 59.')).not.toBeInViewport();
    expect(await page.evaluate(() => scrollY)).toBe(0);

    const note = page.locator('#note');
    await press(note);
    await page.keyboard.press('End');
    await page.keyboard.type(' too');
    await press(chat.element.locator('textarea'));
    await page.keyboard.press('Escape');
    await expect(chat.element.locator('.panel')).toBeHidden();
    await press(chat.element.locator('.launcher'));
    await expect(chat.field).toBeFocused();
    await expect(note).toBeVisible();
    await expect(note).toHaveValue('Mine too');
  });
}

test.describe('by touch', () => {
  test.use({ hasTouch: true });

  for (const name of ['a modal Radix dialog', 'Lenis and capturing hotkeys', 'a modal <dialog>']) {
    test(`beside ${name}, the panel takes taps and scrolls`, async ({ chat, site, page, context }) => {
      site.provider.script([longAnswer]);
      await openBeside(hosts[name], { chat, site, page });
      await chat.element.evaluate((element) => element.send('Go'));
      const last = chat.element.getByText('Line 59.', { exact: true });
      await expect(last).toBeInViewport();
      await page.touchscreen.tap(...(await centreOf(chat.element.locator('textarea'))));
      await expect(chat.field).toBeFocused();
      const [x, y] = await centreOf(chat.log);
      const browser = await context.newCDPSession(page);
      const touch = (type, ...touchPoints) => browser.send('Input.dispatchTouchEvent', { type, touchPoints });
      await touch('touchStart', { x, y });
      for (let moved = 25; moved <= 250; moved += 25) await touch('touchMove', { x, y: y + moved });
      await touch('touchEnd');
      await expect(last).not.toBeInViewport();
      await expect(page.locator('#note')).toBeVisible();
    });
  }
});

test('the page hears nothing of the panel, but for its own slotted controls and presses', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = pageIn('floating').replace('</agent-chat>', '<button slot="footer">Help</button>$&');
  await chat.open();
  await launcherOf(chat).click();
  await page.evaluate(() => {
    window.heard = [];
    for (const type of [
      'keydown',
      'keyup',
      'input',
      'pointerdown',
      'mouseup',
      'click',
      'wheel',
      'agent-activity',
    ])
      addEventListener(type, () => window.heard.push(type), true);
  });
  const heard = () => page.evaluate(() => window.heard.splice(0));
  await chat.field.click();
  await page.keyboard.type('a');
  await page.mouse.wheel(0, 100);
  expect(await heard()).toEqual(['agent-activity', 'agent-activity']);

  await chat.button('Help').click();
  expect(await heard()).toEqual(['pointerdown', 'mouseup', 'click']);
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await chat.field.hover();
  await page.mouse.up();
  expect(await heard()).toContain('mouseup');
});

test('an inline panel inside the page’s dialog leaves it Escape, unless it needs the key', async ({
  chat,
  site,
  page,
}) => {
  const { head, open } = hosts['a Bootstrap modal'];
  Object.assign(site, { head, policy: loosePolicy });
  site.pages['/'] =
    `<div class="modal" tabindex="-1"><div class="modal-dialog"><div class="modal-content">${pageIn('inline')}</div></div></div>`;
  await chat.open();
  await page.evaluate(open);
  await chat.element.locator('.past').click();
  await expect(chat.element.locator('agent-chat-history :focus')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(chat.log).toBeVisible();
  await chat.field.press('Escape');
  await expect(chat.element).toBeHidden();
});

test('inside a closed shadow root, typing still stays in the panel', async ({ chat, page }) => {
  await chat.open();
  await chat.element.evaluate((element) => {
    window.keys = [];
    document.addEventListener('keydown', ({ key }) => window.keys.push(key));
    document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' }).append(element);
    window.moved = element;
    element.focus();
  });
  await page.keyboard.type('hi');
  const typed = () =>
    window.moved.shadowRoot.activeElement.shadowRoot.activeElement.shadowRoot.activeElement.value;
  expect(await page.evaluate(typed)).toBe('hi');
  expect(await page.evaluate(() => window.keys)).toEqual([]);
});
