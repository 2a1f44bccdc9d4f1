import { expect, test } from '../../support/fixtures.js';
import { call } from '../../support/plans.js';
import { answerWith, stage } from '../../support/staged.js';

/** The rendered answer as markup, with «» around each mark. */
function shown(chat) {
  return chat.log.locator('.blocks').evaluate((blocks) => {
    const write = (node) => {
      if (node.nodeType === Node.TEXT_NODE) return node.data;
      if (!node.localName || node.className === 'unseen') return '';
      const inner = [...node.childNodes].map(write).join('');
      return node.localName === 'mark' ? `«${inner}»` : `<${node.localName}>${inner}</>`;
    };
    return write(blocks);
  });
}

test.beforeEach(({ chat }) => chat.open());

test('a figure with no source is marked, explained and announced', async ({ chat, site }) => {
  site.provider.script([
    call('listOrders', { customerId: 'C-7' }),
    'The lamp was $49 and the vase **$87.25**.',
  ]);
  await chat.configure({ factCheck: true });
  await chat.say('What did she pay?');
  const mark = chat.log.locator('strong mark');
  await expect(mark).toHaveText(/87\.25 \(not verified\)/);
  await expect(chat.log.locator('mark')).toHaveCount(1);
  await expect(mark).toHaveCSS('text-decoration-line', 'underline');
  await expect(chat.log).toContainText(/No source was found for \$?87\.25\./);
  await expect(chat.status).toContainText('No source was found');
});

test('exactly the given occurrence is marked, and the answer keeps its shape', async ({ chat }) => {
  for (const [source, figures] of [
    ['12 then «12» then 12', ['12']],
    ['77 and «77» and «88», not 88', ['77', '88']],
    ['**Total:**«$1,200» and _«5%»_', ['$1,200', '5%']],
    ['| a | b |\n|-|-|\n| 9 \\| 9 | **«9»** |\n| 9 | «9» |', ['9', '9']],
    ['1. 1 of «1»\n2. > quoted\r\n   > «2.5万»', ['1', '2.5万']],
    ['😀 &amp; [«40» items](https://shop.example/40) &euro;«40»', ['40', '40']],
    ['`«3»` <b>«4»</b>\n\n```\n5 «5»\n```', ['3', '4', '5']],
    ['# «三万» and «１２»', ['三万', '１２']],
    ['«$**1,200»**', ['1,200']],
  ]) {
    const { text, unverifiedFigures } = answerWith(source);
    await stage(chat, [{ text }]);
    await expect(chat.log.locator('.legend')).toBeHidden();
    // A table gets its controls from code that is fetched for it.
    await expect(chat.log.locator('th button')).toHaveCount(source.startsWith('|') ? 2 : 0);
    const plain = await shown(chat);
    await stage(chat, [{ text, unverifiedFigures }]);
    await expect(chat.log.locator('mark')).toHaveCount(figures.length);
    const marked = await shown(chat);
    expect(marked.match(/(?<=«).*?(?=»)/g), source).toEqual(figures);
    expect(marked.replace(/[«»]/g, ''), source).toBe(plain);
    // Up to each mark, the same digits come before it in the answer as in its source.
    const digitsBefore = (all) => all.replace(/https:[^)]+|^\d\. |<h\d>/gm, '').replace(/[^\d«]/g, '');
    expect(digitsBefore(marked), source).toBe(digitsBefore(source));
  }
});

test('a figure in an address leaves the link whole, and is still named', async ({ chat }) => {
  await stage(chat, [answerWith('[Order](https://shop.example/«4410»)')]);
  await expect(chat.log.getByRole('link')).toHaveAttribute('href', 'https://shop.example/4410');
  await expect(chat.log).toContainText('No source was found for 4410.');
});

test('the explanation stays short however many figures there are', async ({ chat }) => {
  await stage(chat, [answerWith(Array.from({ length: 30 }, (_, index) => `«${index + 10}»`).join(' '))]);
  await expect(chat.log.locator('mark')).toHaveCount(30);
  await expect(chat.log).toContainText('No source was found for 10, 11, 12, 13, and 26 more.');
});
