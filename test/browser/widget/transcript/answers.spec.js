import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import { chunked, excessive, long } from '../../../widget/markdown/samples.js';
import { test as base, expect } from '../../support/fixtures.js';
import { markupOf, showAnswer } from '../../support/markdown.js';

const test = base.extend({
  /** Two image servers, and a page whose policy does not stand in for the widget's own guard. */
  hosts: async ({ chat, site }, use) => {
    const hosts = [];
    for (const requests of [[], []]) {
      const server = createServer((request, response) => {
        requests.push([request.url, request.headers.referer]);
        response.setHeader('content-type', 'image/svg+xml');
        response.end('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>');
      }).listen(0, '127.0.0.1');
      await once(server, 'listening');
      hosts.push({ server, requests, host: `127.0.0.1:${server.address().port}` });
    }
    site.policy += '; img-src *';
    await chat.open();
    await use(hosts);
    for (const { server } of hosts) server.close().closeAllConnections();
  },
});

test.beforeEach(({ chat }) => chat.open());

test('an image names its host and loads only when asked, with no referrer', async ({ chat, hosts }) => {
  const [{ host, requests }] = hosts;
  const answer = await showAnswer(
    chat,
    `![Shade](http://${host}/a) ![](//${host}/b) [![Logo][c]](/home)\n\n[c]: http://${host}/c`,
  );
  await expect(answer.getByRole('button')).toHaveText(
    ['Shade', 'Image', 'Logo'].map((name) => `${name} Load image from ${host}`),
  );
  await expect(answer.locator('a button')).toHaveCount(0);
  await answer.getByRole('button').first().press('Enter');
  await expect(answer.getByRole('img', { name: 'Shade' })).toHaveJSProperty('naturalWidth', 40);
  await expect(answer.locator('.image').first()).toBeFocused();

  // Leave was given for an address, not for a place in the answer.
  await showAnswer(chat, `![Shade](http://${host}/other)`);
  await expect(answer.getByRole('button')).toHaveCount(1);
  expect(requests).toEqual([['/a', undefined]]);
});

test('only images of an allowed origin load by themselves', async ({ chat, hosts: [allowed, other] }) => {
  await chat.element.evaluate(
    (element, host) => element.setAttribute('image-origins', `nonsense HTTP://${host}/`),
    allowed.host,
  );
  const addresses = [
    `//${allowed.host}/yes`,
    `http://${allowed.host}@${other.host}/no`,
    `http://${other.host}/http://${allowed.host}`,
    `https://${allowed.host}/no`,
    `blob:http://${allowed.host}/no`,
  ];
  const answer = await showAnswer(chat, addresses.map((address) => `![x](${address})`).join('\n'));
  await expect(answer.locator('img')).toHaveJSProperty('naturalWidth', 40);
  await expect(answer.getByRole('button')).toHaveCount(3);
  expect([allowed.requests, other.requests]).toEqual([[['/yes', undefined]], []]);
});

test('a disguised scheme makes no link', async ({ chat }) => {
  const schemes = [
    'javascript&colon;',
    'java&Tab;script:',
    'java&NewLine;script:',
    '&#1;javascript:',
    'javascript\\:',
    ' vbscript:',
    'file:',
    'blob:',
  ];
  const source = schemes.map((scheme, index) => `[a](<${scheme}x>) [r${index}]\n\n[r${index}]: <${scheme}x>`);
  for (const markup of await markupOf(
    chat,
    source.map((text) => [text]),
  )) {
    expect(markup).toMatch(/^<p dir="auto">a r\d<\/p>$/);
  }
});

test('the table of character references is fetched only for a rare one', async ({ chat, page }) => {
  const fetched = [];
  page.on('request', (request) => request.url().includes('entity-table') && fetched.push(request.url()));
  await expect(await showAnswer(chat, '&copy; `&alpha;`')).toHaveText('© &alpha;');
  expect(fetched).toEqual([]);
  await expect(await showAnswer(chat, '&alpha; &ngE; &notaname; &amp;alpha;')).toHaveText(
    'α ≧̸ &notaname; &alpha;',
  );
  expect(fetched).toHaveLength(1);
});

test('code is labelled, and copied whole', async ({ chat, context, page }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const answer = await showAnswer(chat, long.code);
  await expect(answer.getByRole('group', { name: 'js' })).toBeVisible();
  await answer.getByRole('button', { name: 'Copy code' }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(long.code.slice(6, -4));
});

test('headings skip no level, tasks are named, cells break lines and blocks have a direction', async ({
  chat,
}) => {
  const answer = await showAnswer(
    chat,
    '## A\n##### B\n### C\n# D\n- [x] a\n- [ ] b\n\n|h|\n|-|\n|1<br>2|\n\n3<br>4\n\n> مرحبا',
  );
  const levels = await answer
    .getByRole('heading')
    .evaluateAll((all) => all.map(({ localName }) => localName));
  expect(levels).toEqual(['h3', 'h4', 'h4', 'h3']);
  await expect(answer.locator('li').first().getByRole('img')).toHaveAccessibleName('Done');
  await expect(answer.locator('li').last().getByRole('img')).toHaveAccessibleName('Not done');
  await expect(answer.locator('td br')).toHaveCount(1);
  await expect(answer.getByText('3<br>4')).toHaveCSS('direction', 'ltr');
  await expect(answer.locator('blockquote')).toHaveCSS('direction', 'rtl');
});

test('any chunking of a text renders as the whole does', async ({ chat }) => {
  const cases = fc.sample(chunked(12), { seed: 5, numRuns: 80 });
  expect(await markupOf(chat, cases)).toEqual(
    await markupOf(
      chat,
      cases.map((chunks) => [chunks.join('')]),
    ),
  );
});

test('a selection in the growing paragraph lasts to the end of the answer', async ({ chat, page, site }) => {
  const reply = site.provider.stream();
  await chat.say('Go');
  reply.write('Keep these words');
  await chat.log.locator('.blocks p').evaluate((paragraph) => {
    const text = [...paragraph.childNodes].find((node) => node.data.startsWith('Keep'));
    getSelection().setBaseAndExtent(text, 5, text, 10);
  });
  for (const [chunk, shown] of [
    [' and **more', 'more'],
    ['**.\n\nNext\n\nLast', 'Last'],
  ]) {
    reply.write(chunk);
    await expect(chat.log).toContainText(shown);
  }
  reply.end();
  await expect(chat.button('Stop')).toBeHidden();
  expect(await page.evaluate(() => getSelection().toString())).toBe('these');
});

test('a stream is painted less often than it changes', async ({ chat }) => {
  const paints = await (await showAnswer(chat, 'a')).evaluate(async (element) => {
    let count = 0;
    element.addController({ hostUpdated: () => count++ });
    element.streaming = true;
    for (let change = 0; change < 1000; change++) {
      element.text += 'a';
      await new Promise((resolve) => scheduler.postTask(resolve));
    }
    await element.updateComplete;
    return count;
  });
  expect(paints).toBeLessThan(500);
  await expect(chat.log).toContainText('a'.repeat(1001));
});

test('the blocks of a long answer are evenly spaced, and all are announced in order', async ({
  chat,
  site,
}) => {
  const words = Array.from({ length: 50 }, (_, index) => ` and so ${index}`).join('');
  const paragraphs = Array.from({ length: 100 }, (_, index) => `Note ${index}${words}`);
  site.provider.script([`**${paragraphs.join('**\n\n**')}**`]);
  await chat.say('Go');
  await expect.poll(() => chat.status.textContent()).toBe(paragraphs.join('\n'));
  await expect(chat.log.locator('.blocks p')).toHaveText(paragraphs);
  const gaps = await chat.log.locator('.blocks p').evaluateAll((all) => {
    const boxes = all.map((paragraph) => paragraph.getBoundingClientRect());
    return boxes.slice(1).map(({ top }, index) => Math.round(top - boxes[index].bottom));
  });
  expect(new Set(gaps).size).toBe(1);
});

test('text past a limit is shown as it was written', async ({ chat }) => {
  for (const [name, text] of Object.entries(excessive)) {
    const answer = await showAnswer(chat, `${text}\n\n**After**`);
    expect((await answer.locator('.verbatim').textContent()).trim() === text.trim(), name).toBe(true);
    await expect(answer.locator('strong')).toHaveText('After');
  }
});
