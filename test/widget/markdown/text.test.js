import fc from 'fast-check';
import { Lexer } from 'marked';
import { afterEach, expect, test, vi } from 'vitest';
import { MarkdownText } from '../../../src/widget/markdown/markdown-text.js';
import { chunked, excessive, long, texts } from './samples.js';

const whole = (text) => new MarkdownText().blocks(text);
const tokensOf = (blocks) => blocks.flatMap(({ parts }) => parts);

function streamed(chunks) {
  const source = new MarkdownText();
  let text = '';
  for (const chunk of chunks) {
    text += chunk;
    source.blocks(text, true);
  }
  return source.blocks(text);
}

const chunksOf = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, 'g'));

/** Tokens in short, as `type(content)`. */
const outline = (tokens) =>
  tokens
    .map((token) => {
      const inner = token.items ?? token.tokens;
      const content = inner ? outline(inner) : (token.text ?? '');
      return token.type === 'text' ? content : `${token.type}(${content})`;
    })
    .join('');

afterEach(() => vi.restoreAllMocks());

test('any chunking of a text gives the blocks of the whole', () => {
  const property = fc.property(chunked(30), (chunks) => {
    expect(streamed(chunks)).toEqual(whole(chunks.join('')));
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test('at each code unit, what is shown does not depend on what was shown before', () => {
  const short = texts.filter((text) => text.length < 200);
  const property = fc.property(short, (text) => {
    const source = new MarkdownText();
    for (let length = 1; length <= text.length; length++) {
      const [start, streaming] = [text.slice(0, length), length % 11 > 0];
      expect(source.blocks(start, streaming)).toEqual(new MarkdownText().blocks(start, streaming));
    }
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});

test('a definition reaches links before it, and the first one wins', () => {
  const [paragraph] = tokensOf(streamed([...'[a]\n\ntext\n\n[a]: /first\n\n[A]: /second']));
  expect(paragraph.tokens).toMatchObject([{ type: 'link', href: '/first' }]);
});

test('a block that is lexed in parts is still one block, with nothing lost', () => {
  const [code, list, table, ...rest] = whole(Object.values(long).join('\n\n'));
  expect(rest).toEqual([]);
  for (const { parts } of [code, list, table]) expect(parts.length).toBeGreaterThan(1);
  expect(code.parts.map(({ text }) => text).join('')).toBe(long.code.slice(6, -3));
  expect(list.parts.flatMap(({ items }) => items)).toHaveLength(200);
  expect(table.parts.flatMap(({ rows }) => rows)).toHaveLength(200);
  expect(list.loose).toBe(false);
  for (let item = 55; item < 75; item++) {
    expect(whole(long.list.replace(`\n${item}.`, `\n\n${item}.`))).toMatchObject([{ loose: true }]);
  }
});

test.each([
  ['paragraphs', '', 'Some **words** here.\n\n'],
  ['a list', '', '- An item with **words**\n'],
  ['a table', '| a | b |\n|-|-|\n', '| A-1041 | Desk lamp |\n'],
])('streaming %s lexes a number of characters linear in the length', (_, head, line) => {
  const spy = vi.spyOn(Lexer.prototype, 'blockTokens');
  const [once, fourTimes] = [300, 1200].map((count) => {
    spy.mockClear();
    streamed(chunksOf(head + line.repeat(count), 200));
    return spy.mock.calls.reduce((sum, [source]) => sum + source.length, 0);
  });
  expect(fourTimes / once).toBeLessThan(5);
});

test.each(Object.entries(long))('finished parts of a long %s keep their identity', (_, text) => {
  const source = new MarkdownText();
  const [first] = tokensOf(source.blocks(text.slice(0, 3000), true));
  expect(tokensOf(source.blocks(text))[0]).toBe(first);
});

test.each([
  ['Some **bol', 'paragraph(Some strong(bol))'],
  ['Some **bold*', 'paragraph(Some strong(bold))'],
  ['Some **', 'paragraph(Some )'],
  ['2 ** 3', 'paragraph(2 ** 3)'],
  ['Run `npm i', 'paragraph(Run codespan(npm i))'],
  ['See [the order](https://sho', 'paragraph(See the order)'],
  ['Items\n-', 'paragraph(Items)'],
  ['Totals\n\n| a | b |\n|--', 'paragraph(Totals)'],
  ['```\n**a\n``', 'code(**a\n)'],
  ['Hi \ud83d', 'paragraph(Hi )'],
])('half-written %j does not flash', (text, shown) => {
  expect(outline(tokensOf(new MarkdownText().blocks(text, true)))).toBe(shown);
});

test.each([
  ['**提示：**请保存', 'strong(提示：)请保存'],
  ['点击**「确定」**即可', '点击strong(「确定」)即可'],
  ['共**50%**的，**“甲”**和**“乙”**都行', '共strong(50%)的，strong(“甲”)和strong(“乙”)都行'],
  ['用**`a`**或*（乙）*或~~旧。~~新', '用strong(codespan(a))或em(（乙）)或del(旧。)新'],
  ['是***「甲」***吧', '是em(strong(「甲」))吧'],
  ['`**提示：**请`', 'codespan(**提示：**请)'],
  ['a**"b"**c', 'a**"b"**c'],
  ['3~5天或7~9天', '3~5天或7~9天'],
  ['见https://shop.example/a?b=1，谢谢', '见link(https://shop.example/a?b=1)，谢谢'],
  ['（www.shop.example了解）', '（link(www.shop.example)了解）'],
  ['写信给help@shop.example。', '写信给link(help@shop.example)。'],
  ['<https://shop.example/北京>', 'link(https://shop.example/北京)'],
])('%s is read as its writer meant', (text, shown) => {
  expect(outline(tokensOf(whole(text))[0].tokens)).toBe(shown);
});

test.each(Object.entries(excessive))('%s: shown as written, between blocks that still render', (_, text) => {
  const answer = `**Before**\n\n${text}\n\n**After**`;
  const blocks = whole(answer);
  const tokens = tokensOf(blocks);
  expect(outline([tokens[0], tokens.at(-1)])).toBe('paragraph(strong(Before))paragraph(strong(After))');
  const middle = tokens.slice(1, -1).flatMap((token) => token.tokens ?? token);
  expect(new Set(middle.map(({ type }) => type))).toEqual(new Set(['html']));
  expect(
    middle
      .map((token) => token.text)
      .join('')
      .trim(),
  ).toBe(text.trim());
  expect(streamed(chunksOf(answer, Math.ceil(answer.length / 20)))).toEqual(blocks);
});

test('past the limit for a whole answer, the rest is one plain block', () => {
  const blocks = whole('*a*\n\n'.repeat(40_000));
  const rest = blocks.pop().parts.map(({ text }) => text);
  expect(blocks.length).toBeLessThan(12_000);
  expect(rest.join('')).toBe('*a*\n\n'.repeat(40_000 - blocks.length));
});

test('a very long line is cut at spaces, and a cut stays where it is', () => {
  const line = 'some words '.repeat(10_000);
  const textsOf = (blocks) => blocks.map(({ parts }) => parts.map(({ text }) => text));
  const [parts] = textsOf(whole(line));
  expect(parts.join('')).toBe(`${line}\n`);
  expect(parts.map((part) => part.at(-1))).toEqual([' ', ' ', ' ', '\n']);
  expect(textsOf(new MarkdownText().blocks(line.slice(0, 40_000), true))[0][0]).toBe(parts[0]);
});

test('the items of a list past its limit are one plain block', () => {
  const [list, rest, after] = whole(`${'- a\n'.repeat(9000)}\nAfter`);
  expect(list.parts.flatMap(({ items }) => items)).toHaveLength(2000);
  expect(rest.parts.map(({ text }) => text).join('')).toBe(`${'- a\n'.repeat(7000)}\n`);
  expect(outline(after.parts)).toBe('paragraph(After)');
});

test('the rows of a table past its limit are one plain block', () => {
  const [table, rest] = whole(`a|b\n-|-\n${'c|d\n'.repeat(9000)}`);
  expect(table.parts.flatMap(({ rows }) => rows)).toHaveLength(2000);
  expect(rest.parts.map(({ text }) => text).join('')).toBe('c|d\n'.repeat(7000));
});
