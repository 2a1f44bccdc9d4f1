import { expect, test } from '../../support/fixtures.js';

const sample = [
  '## Totals',
  'Up **12%** at AT&amp;T &copy; &#8364;5 &#38;lt; &bogus; with `a &lt; b` and ~~old~~ *new*.',
  '| Region | Sales |\n|---|--:|\n| North | 1,200 |\n| South | 950 |',
  '3. three\n\n4. four\n   - nested',
  '```js\nconst tag = "<b>";\n\n\nreturn tag;\n```',
  '> Quoted',
  'The end.',
].join('\n\n');

async function answer({ chat, site }, text) {
  site.provider.script([text]);
  await chat.element.evaluate((element) => element.send('Go'));
  return chat.log.locator('agent-chat-markdown').last();
}

test.beforeEach(({ chat }) => chat.open());

test('GFM is rendered, and entities are decoded once and never in code', async ({ chat, site }) => {
  const markdown = await answer({ chat, site }, sample);
  await expect(markdown.getByRole('heading')).toHaveText('Totals');
  await expect(markdown.locator('p').first()).toHaveText(
    'Up 12% at AT&T © €5 &lt; &bogus; with a &lt; b and old new.',
  );
  await expect(markdown.getByRole('cell')).toHaveText(['North', '1,200', 'South', '950']);
  await expect(markdown.getByRole('cell').last()).toHaveCSS('text-align', 'end');
  await expect(markdown.locator('ol')).toHaveAttribute('start', '3');
  await expect(markdown.locator('ol ul li')).toHaveText('nested');
  await expect(markdown.locator('pre')).toContainText('const tag = "<b>";');
});

test('HTML stays text, only safe links are links, and no image is fetched', async ({ chat, site, page }) => {
  const fetched = [];
  page.on('request', (request) => request.url().includes('/pixel') && fetched.push(request.url()));
  const elsewhere = `http://localhost:${site.port}`;
  const markdown = await answer(
    { chat, site },
    [
      '<script>document.title = "changed"</script>',
      'Inline <img src="/pixel" onerror="document.title = 1"> tag',
      '[a](javascript:void(0)) [b](JaVa&#115;cript:void(0)) [c](java&#9;script:void(0)) [d](data:text/html,x)',
      '<javascript:void(0)> ![e](data:image/png;base64,AAAA)',
      `[orders](/orders?a=1&amp;b=2) [away](${elsewhere}/away) ![Chart](/pixel?secret=1) ![][pixel]`,
      `[pixel]: //localhost:${site.port}/pixel`,
    ].join('\n\n'),
  );
  await expect(markdown).toContainText('<script>document.title = "changed"</script>');
  await expect(markdown).toContainText('<img src="/pixel"');
  await expect(markdown.locator('img, script')).toHaveCount(0);
  expect(
    await markdown.locator('a').evaluateAll((links) => links.map(({ href, target }) => [href, target])),
  ).toEqual([
    [`${site.url}/orders?a=1&b=2`, ''],
    [`${elsewhere}/away`, '_blank'],
  ]);
  expect(fetched).toEqual([]);
});

test('the lexer is not in the first load, and answers are readable without it', async ({
  chat,
  site,
  page,
}) => {
  await expect(chat.field).toBeVisible();
  const scripts = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(scripts.filter((name) => name.includes('/agent-chat/'))).toEqual([
    `${site.url}/agent-chat/agent-chat.js`,
    expect.stringContaining('/core-'),
    expect.stringContaining('/panel-'),
  ]);
  await page.route('**/markdown-*.js', (route) => route.abort());
  await expect(await answer({ chat, site }, 'Still **here**.')).toContainText('Still **here**.');
});

test('an answer is shown and announced while the lexer is overdue, and rendered when it comes', async ({
  chat,
  site,
  page,
}) => {
  const asked = new Promise((resolve) => page.route('**/markdown-*.js', resolve));
  const shown = await answer({ chat, site }, 'Still **here**.');
  await expect(shown).toContainText('Still **here**.');
  await expect(chat.status).toHaveText('Still **here**.');
  await (await asked).continue();
  await expect(shown.locator('strong')).toHaveText('here');
});

test('reasoning is folded away, and is plain text', async ({ chat, site }) => {
  const reply = site.provider.stream();
  await chat.say('Think first');
  reply.think('Weighing ![it](/pixel)');
  await expect(chat.log).toContainText('Thinking…');
  reply.write('Decided.');
  reply.end();
  await expect(chat.button('Stop')).toBeHidden();
  const reasoning = chat.log.getByText('Weighing ![it](/pixel)');
  await expect(reasoning).toBeHidden();
  await chat.log.getByText('Reasoning').click();
  await expect(reasoning).toBeVisible();
});

test('streaming follows only a reader at the bottom, and leaves finished runs alone', async ({
  chat,
  site,
}) => {
  await answer({ chat, site }, 'The first answer.');
  const reply = site.provider.stream();
  const distance = () => chat.log.evaluate((log) => log.scrollHeight - log.clientHeight - log.scrollTop);
  await chat.say('Write a lot');
  reply.write(`${Array.from({ length: 60 }, (_, index) => `Paragraph ${index}.\n\n`).join('')}First mark`);
  await expect(chat.log.getByText('First mark')).toBeInViewport();

  const finished = chat.log.locator('agent-chat-run').first();
  await finished.evaluate((run) => {
    run.updates = 0;
    run.addController({ hostUpdate: () => run.updates++ });
  });
  await chat.log.evaluate((log) => log.scrollTo(0, 100));
  reply.write(`\n\n${'More.\n\n'.repeat(20)}Second mark`);
  await expect(chat.log).toContainText('Second mark');
  await expect(chat.button('Jump to latest')).toBeVisible();
  expect(await chat.log.evaluate((log) => log.scrollTop)).toBe(100);

  await chat.button('Jump to latest').click();
  reply.write(`\n\n${'More.\n\n'.repeat(20)}Third mark`);
  reply.end();
  await expect(chat.log.getByText('Third mark')).toBeInViewport();
  await expect.poll(distance).toBeLessThan(2);
  expect(await finished.evaluate((run) => run.updates)).toBe(0);
});
