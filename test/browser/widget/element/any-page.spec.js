import { expect, test } from '../../support/fixtures.js';
import { refund } from '../../support/plans.js';
import { addStyles, assign, launcherOf, pageIn } from '../../support/shell.js';
import { shopPage, widgetScript } from '../../support/site.js';

test('a page’s forced styles and root font size change no pixel of the panel', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = pageIn('docked', 'open');
  site.provider.script(['# Lamps\n\n- **One** `lamp`\n\n| a | b |\n|-|-|\n| 1 | 2 |', refund()]);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await chat.open();
  await chat.say('Hello');
  await expect(chat.log.getByRole('table')).toBeVisible();
  await chat.say('Refund');
  await expect(chat.button('Approve')).toBeVisible();
  const picture = async () => (await chat.element.getByRole('dialog').screenshot()).toString('base64');
  await page.evaluate(
    () =>
      new Promise((onload) => {
        const link = {
          id: 'hostile',
          rel: 'stylesheet',
          href: '/pages/hostile.css',
          media: 'not all',
          onload,
        };
        document.head.append(Object.assign(document.createElement('link'), link));
      }),
  );
  const isUnmoved = async () => {
    await page.locator('#hostile').evaluate((link) => link.setAttribute('media', 'not all'));
    const before = await picture();
    await page.locator('#hostile').evaluate((link) => link.setAttribute('media', 'all'));
    return before === (await picture());
  };
  for (const size of ['1px', '100px']) {
    await addStyles(page, `:root[lang]:has(#hostile[media=all]) { font-size: ${size} !important }`);
    await expect.poll(isUnmoved).toBe(true);
    await expect(page.locator('html')).toHaveCSS('font-size', size);
  }
  await expect(page.locator('html')).toHaveCSS('margin-right', '420px');
});

test('the page’s modal dialog goes above the panel and keeps its keys', async ({ chat, site, page }) => {
  site.pages['/'] = `${pageIn('floating', 'open')}<dialog><button>Yes</button><button>No</button></dialog>`;
  await page.setViewportSize({ width: 360, height: 640 });
  await chat.open();
  await chat.field.fill('Kept');
  await page.evaluate(() => document.querySelector('dialog').showModal());
  await page.keyboard.press('Tab');
  await expect(page.getByRole('button', { name: 'No', exact: true })).toBeFocused();
  expect(await page.evaluate(() => document.elementFromPoint(180, 320).closest('dialog')?.open)).toBe(true);
  await page.keyboard.press('Escape');
  await expect(chat.field).toBeFocused();
  await expect(chat.field).toHaveValue('Kept');
});

test('the page’s shortcuts take neither typing nor the keys that press a button', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = pageIn('floating');
  await chat.open();
  await page.evaluate(() => {
    window.taken = [];
    document.addEventListener('keydown', (event) => {
      if (event.target.matches('input, textarea, button')) return;
      window.taken.push(event.key);
      event.preventDefault();
    });
  });
  await launcherOf(chat).press('Space');
  await expect(chat.field).toBeFocused();
  await page.keyboard.type('a/b ?');
  await expect(chat.field).toHaveValue('a/b ?');
  await chat.button('Close').press('Enter');
  await launcherOf(chat).press('/');
  expect(await page.evaluate(() => window.taken)).toEqual(['/']);
});

test('an element that takes another’s place shows its conversation', async ({ chat, site }) => {
  site.provider.script(['Still here.']);
  await chat.open();
  await chat.element.evaluate((element) => element.send('Hello'));
  await chat.field.fill('My draft');
  await chat.element.evaluate((element) => element.replaceWith(element.cloneNode()));
  await expect(chat.log).toContainText('Still here.');
  await expect(chat.field).toHaveValue('My draft');
});

test('an element that is re-rendered in mid-stream still gets its answer', async ({ chat, site }) => {
  const reply = site.provider.stream();
  await chat.open();
  await chat.say('Hello');
  reply.write('Half');
  await expect(chat.log).toContainText('Half');
  await chat.element.evaluate((element) => element.replaceWith(element.cloneNode()));
  await expect(chat.log).toContainText('Hello');
  reply.write(' and half.');
  reply.end();
  await expect(chat.log.locator('.answer')).toHaveText('Half and half.');
});

test('two unnamed elements keep their own conversations, over a move and a reload', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = `<agent-chat endpoint="/api/agent"></agent-chat>${shopPage()}`;
  site.provider.script(['For the first.', 'For the second.']);
  const answers = chat.log.locator('agent-chat-markdown');
  await chat.open();
  await chat.element.first().evaluate((element) => element.send('One'));
  await chat.element.last().evaluate((element) => element.send('Two'));
  await chat.field.first().fill('A draft');
  await chat.element.first().evaluate((element) => document.body.append(element));
  await expect(answers).toHaveText(['For the second.', 'For the first.']);
  await page.reload();
  await expect(answers).toHaveText(['For the first.', 'For the second.']);
  await expect(chat.field.first()).toHaveValue('A draft');
  await expect(chat.field.last()).toHaveValue('');
});

test('two launchers do not overlap, and two docked panels give the page back', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = `<agent-chat endpoint="/api/agent" mode="docked"></agent-chat>${pageIn('docked')}`;
  await chat.open();
  const [lower, upper] = await Promise.all([0, 1].map((index) => launcherOf(chat).nth(index).boundingBox()));
  expect(upper.y + upper.height).toBeLessThan(lower.y);
  await launcherOf(chat).first().click();
  await expect(chat.field).toBeFocused();
  const atUpper = ({ x, y }) => document.elementFromPoint(x + 28, y + 28).open;
  expect(await page.evaluate(atUpper, upper)).toBe(true);
  await assign({ element: chat.element.last() }, { open: true });
  await assign({ element: chat.element.first() }, { open: false });
  await expect(page.locator('html')).toHaveCSS('margin-right', '420px');
  await chat.button('Close').click();
  await expect(page.locator('html')).toHaveCSS('margin-right', '0px');
});

test('loaded from two URLs, a whole run works and asks no other origin', async ({ chat, site, page }) => {
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  site.pages['/'] = widgetScript.replace('.js', '.js?v=2') + shopPage('endpoint="/api/agent" lang="zh-CN"');
  site.provider.script([refund(), '**Done.** ![lamp](/elsewhere.png)']);
  await chat.open();
  await chat.element.evaluate((element) => void element.send('Refund'));
  await chat.card.locator('.primary').click();
  await expect(chat.log.locator('strong')).toHaveText('Done.');
  await expect(chat.element.getByRole('heading', { name: '助手' })).toBeVisible();
  expect([...origins]).toEqual([site.url]);
});
