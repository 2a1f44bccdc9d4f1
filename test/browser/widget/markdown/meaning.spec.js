import fc from 'fast-check';
import { answers, essence } from '../../../widget/markdown/meant-answers.js';
import { expect, test } from '../../support/fixtures.js';
import { markupOf, showAnswer } from '../../support/markdown.js';

test.beforeEach(({ chat }) => chat.open());

test('generated answers show every word, figure and sign, however they were split', async ({
  chat,
  browser,
}) => {
  const cases = fc.sample(fc.tuple(answers, fc.integer({ min: 20, max: 200 })), { seed: 15, numRuns: 150 });
  const markups = await markupOf(
    chat,
    cases.map(([{ written }, size]) => written.match(new RegExp(`.{1,${size}}`, 'gs'))),
  );
  const blank = await browser.newPage();
  const shown = await blank.evaluate(
    (all) =>
      all.map((markup) => {
        const { body } = new DOMParser().parseFromString(markup, 'text/html');
        for (const item of body.querySelectorAll('ol > li')) item.prepend(`${item.value}.`);
        return body.textContent;
      }),
    markups,
  );
  await blank.close();
  expect(shown.map(essence)).toEqual(cases.map(([{ meant }]) => essence(meant)));
});

test('a formula, two sources, a status line and a ragged table are shown, heard and copied whole', async ({
  chat,
  site,
  page,
  context,
}) => {
  const formula = String.raw`\[ \text{net}_{a} + \text{tax}_{b} \]`;
  const sources = '[1]: https://shop.example/one\n[2]: https://shop.example/two';
  const text = `${formula}\n\nIt is $5[1][2].\n\n[A-1]: shipped\n\n| Item | Size | Price |\n|-|-|\n| Lamp | S|M | $49 |\n\n${sources}`;
  site.provider.script([text]);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await chat.say('Go');
  const answer = chat.log.locator('.answer');
  const lines = [formula, 'It is $5[1][2].', '[A-1]: shipped', ...sources.split('\n')];
  await expect(answer.locator('p')).toHaveText(lines);
  await expect(answer.getByRole('cell')).toHaveText(['Lamp', 'S|M', '$49']);
  await expect(answer.getByRole('link', { name: '[1]' })).toHaveAttribute('href', 'https://shop.example/one');
  await expect(answer.getByRole('link', { name: '[2]' })).toHaveAttribute('href', 'https://shop.example/two');
  for (const line of [...lines, 'Lamp, S|M, $49']) await expect(chat.status).toContainText(line);
  await chat.button('Copy answer').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
});

const arabic = 'iPhone 15 متوفر الآن في المتجر';
const english = 'مرحبا is how you say hello';

test('each block of an answer runs in the direction of its main script', async ({ chat }) => {
  const answer = await showAnswer(
    chat,
    [
      `## ${arabic}`,
      arabic,
      english,
      'https://shop.example/a/long/address `npm run build` זמין עכשיו',
      `- ${arabic}\n- Galaxy S24\n- ${arabic}\n- this one is in English`,
      `| Item | What we know about it |\n|-|-|\n| the one you asked for | ${arabic} |`,
    ].join('\n\n'),
  );
  const directions = (selector) =>
    answer.locator(selector).evaluateAll((all) => all.map((element) => getComputedStyle(element).direction));
  expect(await directions('.heading, p')).toEqual(['rtl', 'rtl', 'ltr', 'rtl']);
  expect(await directions('li')).toEqual(['rtl', 'rtl', 'rtl', 'ltr']);
  expect(await directions('td')).toEqual(['ltr', 'rtl']);
});

test('so do the field, the message, a goal, a value and a title in the history', async ({ chat, site }) => {
  const script = `await refundOrder({ orderId: '${arabic}', amount: 5 });`;
  site.provider.script([{ plan: { goal: arabic, script } }]);
  await chat.field.fill(english);
  await expect(chat.field).toHaveCSS('direction', 'ltr');
  await chat.field.fill(arabic);
  await expect(chat.field).toHaveCSS('direction', 'rtl');
  await chat.field.press('Enter');
  for (const place of [chat.log.locator('.said'), chat.plan, chat.card])
    await expect(place.getByText(arabic, { exact: true }).first()).toHaveCSS('direction', 'rtl');
  await chat.element.locator('.past').click();
  await expect(chat.element.locator('agent-chat-history').getByText(arabic)).toHaveCSS('direction', 'rtl');
});
