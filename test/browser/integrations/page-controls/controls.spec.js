import { readFileSync } from 'node:fs';
import { expect, test } from '../../support/fixtures.js';
import { loosePolicy } from '../../support/libraries.js';
import { widgetScript } from '../../support/site.js';
import { drive } from './drive.js';

/** Opens a form under the strict policy. `window.seen` lists its submits, and any Enter. */
async function open({ chat, page, site }, body) {
  site.pages['/'] = `<form>${body}</form><agent-chat endpoint="/api/agent"></agent-chat>${widgetScript}`;
  await chat.open();
  await page.evaluate(() => {
    const [form] = document.forms;
    window.seen = [];
    form.onsubmit = () => !seen.push('submit');
    form.onkeydown = ({ key }) => void (key === 'Enter' && seen.push(key));
  });
  return drive(page);
}

const valuesOn = (page) => page.evaluate(() => window.values);
const sentBy = (page) => page.evaluate(() => String(new URLSearchParams(new FormData(document.forms[0]))));
const input = (name, attributes = '') => `<input name="${name}" aria-label="${name}" ${attributes}>`;
// A field's name hides the form's own property of that name.
const widgets = `${input('labels')}${input('children')}<script type="module" src="/pages/aria-widgets.js"></script>`;

const native = `${input('text', 'maxlength="5"')}${input('number', 'type="number" max="99"')}
  ${['date', 'time', 'datetime-local', 'month', 'week', 'color', 'file'].map((type) => input(type, `type="${type}"`)).join('')}
  ${input('range', 'type="range" step="10"')}${input('box', 'type="checkbox"')}
  ${input('fixed', 'readonly')}<fieldset disabled>${input('off')}</fieldset>
  <textarea name="notes" aria-label="notes"></textarea>
  <select name="one" aria-label="one"><option value="">Choose<option value="p">Paris<option value="t">Paris, Texas
    <option disabled>Rome<option data-agent-private>Secret<option>Twin<option>Twin</select>
  <select name="many" aria-label="many" multiple><option selected>A<option>B<option>C</select>
  <fieldset><legend>size</legend><label><input type="radio" name="size" value="s" checked>Small</label>
    <label><input type="radio" name="size" value="l">Large</label></fieldset>
  <div contenteditable role="textbox" aria-label="editor"><b>Old</b></div>`;

test('native controls are filled, and the form is not submitted', async ({ chat, page, site }) => {
  const agent = await open({ chat, page, site }, native);
  const typed = {
    text: 'Ada',
    number: 12,
    date: '2031-01-31',
    time: '09:30',
    'datetime-local': '2031-01-31T09:30',
    month: '2031-01',
    week: '2031-W05',
    color: '#ff0000',
    range: 30,
  };
  const chosen = { box: true, notes: 'a\nb', one: 'paris', many: ['C', 'B'], size: 'Large' };
  expect(await agent.fill({ ...typed, ...chosen, editor: 'One <b>\nTwo' })).toBe('succeeded');
  const sent = (await sentBy(page)).replace(/&file=[^&]*/, '');
  expect(sent).toBe(`${new URLSearchParams(typed)}&box=on&fixed=&notes=a%0Ab&one=p&many=B&many=C&size=l`);
  await expect(page.getByLabel('editor')).toHaveText('One <b>\nTwo', { useInnerText: true });
  expect(await page.evaluate(() => seen)).toEqual([]);
});

test('a value that a native control cannot take is refused with its cause', async ({ chat, page, site }) => {
  const agent = await open({ chat, page, site }, native);
  const before = await sentBy(page);
  for (const [name, value, cause] of [
    ['text', 'Too long', 'at most 5 characters, not 8'],
    ['text', ['a', 'b'], 'one text or number'],
    ['number', '1,5', 'a number such as 12.5'],
    ['number', 100, 'out of range'],
    ['date', '2031-02-30', 'a valid YYYY-MM-DD'],
    ['color', 'reddish', 'a valid #rrggbb'],
    ['range', 35, '0 to 100 in steps of 10'],
    ['file', 'a.txt', 'Only the visitor can choose a file'],
    ['box', 'maybe', 'true or false'],
    ['fixed', 'a', 'read-only'],
    ['off', 'a', 'disabled'],
    ['one', 'Par', 'The options are "Choose", "Paris", "Paris, Texas", "Twin".'],
    ['one', 'Rome', '"Rome" is disabled'],
    ['one', 'Twin', '2 options are called "Twin"'],
    ['many', ['B', 'D'], 'no option "D"'],
    ['size', 'Medium', 'The options are "Small", "Large".'],
  ])
    expect(await agent.fill({ [name]: value })).toContain(cause);
  expect(await sentBy(page)).toBe(before);
});

test('ARIA widgets are filled by their roles, and are left closed', async ({ chat, page, site }) => {
  const agent = await open({ chat, page, site }, widgets);
  const plain = { Alerts: true, Terms: false, Gift: true, Size: 'Large', Volume: 35, Guests: 4 };
  const lists = { City: 'paris', Stops: ['Rome', 'Lisbon'], Part: 'Part 57', Remote: 'Paris' };
  expect(await agent.fill({ ...plain, ...lists, Due: '2031-02-28', Phone: '5551234' })).toBe('succeeded');
  expect(await valuesOn(page)).toEqual({
    ...plain,
    City: ['Paris'],
    Stops: ['Rome', 'Lisbon'],
    Part: ['Part 57'],
    Remote: ['Paris'],
    Jahr: 2031,
    Monat: 2,
    Tag: 28,
    Phone: '555-1234',
  });
  await agent.read();
  expect(await agent.fill({ Stops: ['Paris', 'Rome'] })).toBe('succeeded');
  expect((await valuesOn(page)).Stops).toEqual(['Rome', 'Paris']);
  await expect(page.getByRole('listbox')).toHaveCount(0);
  expect(await page.evaluate(() => seen)).toEqual([]);
});

test('a value that a widget does not take is an error, and the old one is put back', async ({
  chat,
  page,
  site,
}) => {
  const agent = await open({ chat, page, site }, widgets);
  await agent.fill({ City: 'Rome', Volume: 20, Phone: '555-1234' });
  await agent.read();
  const before = await valuesOn(page);
  for (const [name, value, cause] of [
    ['City', 'Par', 'The options are "Lisbon", "Paris", "Paris, Texas", "Rome".'],
    ['Remote', 'Par', 'The options are "Paris", "Paris, Texas".'],
    ['Broken', 'Rome', 'did not take "Rome"'],
    ['Volume', 37, 'did not take "37"'],
    ['Due', '2031-02-29', 'a valid YYYY-MM-DD'],
    ['Phone', '12345678', 'showed "123-4567"'],
    ['Amount', 1234, 'showed "$12.34"'],
  ])
    expect(await agent.fill({ [name]: value })).toContain(cause);
  expect(await valuesOn(page)).toEqual({ ...before, Broken: [], Amount: '' });
  await expect(page.getByRole('listbox')).toHaveCount(0);
});

test('a value reaches the state of Vue, and one that Vue rewrites is an error', async ({
  chat,
  page,
  site,
}) => {
  site.policy = loosePolicy;
  const vue = readFileSync(new URL(import.meta.resolve('vue/dist/vue.global.prod.js')), 'utf8');
  const agent = await open(
    { chat, page, site },
    `<div id="app">${input('name', 'v-model="name"')}${input('lazy', 'v-model.lazy="lazy"')}
      ${input('short', 'v-model="short" @blur="short = short.slice(0, 2)"')}
      <select aria-label="size" v-model="size"><option :value="1">Small</option><option :value="2">Large</option></select></div>
    <script>${vue}</script>
    <script>
      window.values = Vue.reactive({ name: '', lazy: '', short: 'a', size: 1 });
      Vue.createApp({ setup: () => values }).mount('#app');
    </script>`,
  );
  expect(await agent.fill({ name: 'Ada', lazy: 'Late', size: 'Large' })).toBe('succeeded');
  expect(await agent.fill({ short: 'Long' })).toContain('the field showed "Lo"');
  expect(await valuesOn(page)).toEqual({ name: 'Ada', lazy: 'Late', short: 'a', size: 2 });
});

test('what the visitor types during a fill stays in the chat', async ({ chat, page, site }) => {
  const agent = await open({ chat, page, site }, widgets);
  await chat.field.focus();
  const filled = agent.fill({ Remote: 'Paris' });
  await page.waitForFunction(() => document.activeElement.ariaLabel === 'Remote');
  await page.keyboard.type('and Rome');
  expect(await filled).toBe('succeeded');
  await expect(chat.field).toHaveValue('and Rome');
  await expect(chat.field).toBeFocused();
  expect((await valuesOn(page)).Remote).toEqual(['Paris']);
});

test('a press is one whole click, and its result waits for the page', async ({ chat, page, site }) => {
  const agent = await open(
    { chat, page, site },
    '<button type="button">Load</button><button aria-disabled="true">Off</button><output></output>',
  );
  await page.getByText('Load').evaluate((button) => {
    for (const type of ['pointerdown', 'mousedown', 'focus', 'pointerup', 'mouseup', 'click'])
      button.addEventListener(type, () => seen.push(type));
    const output = document.querySelector('output');
    button.onclick = () => {
      output.ariaBusy = 'true';
      setTimeout(() => Object.assign(output, { ariaBusy: 'false', value: 'Loaded' }), 900);
    };
  });
  await chat.field.focus();
  expect(await agent.press('Load')).toBe('succeeded');
  expect(await page.locator('output').textContent()).toBe('Loaded');
  await expect(chat.field).toBeFocused();
  expect(await agent.press('Off')).toContain('disabled');
  expect(await page.evaluate(() => seen)).toEqual([
    'pointerdown',
    'mousedown',
    'focus',
    'pointerup',
    'mouseup',
    'click',
  ]);
});

test('a menu that opens on hover stays open until its item is pressed', async ({ chat, page, site }) => {
  const agent = await open(
    { chat, page, site },
    '<nav><button type="button">More</button><p role="menu" hidden><button type="button" role="menuitem">Archive</button></p></nav>',
  );
  await page.locator('form nav').evaluate((nav) => {
    const menu = nav.lastElementChild;
    nav.onmouseenter = () => setTimeout(() => menu.removeAttribute('hidden'), 150);
    nav.onmouseleave = () => menu.setAttribute('hidden', '');
    menu.onclick = () => seen.push('archived');
  });
  await agent.press('More');
  await agent.read();
  expect(await agent.press('Archive')).toBe('succeeded');
  expect(await page.evaluate(() => seen)).toEqual(['archived']);
  await expect(page.getByText('Archive', { exact: true })).toBeHidden();
});

for (const reducedMotion of ['no-preference', 'reduce'])
  test(`what is touched is scrolled to and ringed above a dialog, with motion set to ${reducedMotion}`, async ({
    chat,
    page,
    site,
  }) => {
    await page.emulateMedia({ reducedMotion });
    const agent = await open(
      { chat, page, site },
      `<dialog>${'<br>'.repeat(100)}<button type="button">Far</button></dialog>`,
    );
    await page.locator('form dialog').evaluate((dialog) => {
      dialog.showModal();
      dialog.scrollTop = 0;
      window.markup = dialog.outerHTML;
      dialog.onclick = ({ target }) => {
        const ring = document.querySelector('[data-agent-mark]');
        const [outer, inner] = [ring, target].map((element) => element.getBoundingClientRect());
        const gaps = [inner.left - outer.left, outer.bottom - inner.bottom].map(Math.round);
        seen.push({ gaps, isOnTop: ring.matches(':popover-open'), animations: ring.getAnimations().length });
      };
    });
    await agent.read();
    expect(await agent.press('Far')).toBe('succeeded');
    expect(await page.evaluate(() => seen)).toEqual([
      { gaps: [3, 3], isOnTop: true, animations: Number(reducedMotion !== 'reduce') },
    ]);
    await expect(page.getByText('Far', { exact: true })).toBeInViewport();
    await expect(page.locator('[data-agent-mark]')).toHaveCount(0);
    expect(await page.locator('form dialog').evaluate((dialog) => dialog.outerHTML === markup)).toBe(true);
  });
