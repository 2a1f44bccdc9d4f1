import fc from 'fast-check';

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Blocks long enough to be lexed in parts. */
export const long = {
  code: `\`\`\`js\n${lines(300, (index) => (index % 7 ? `  const a${index} = [${index}];` : ''))}\n\`\`\``,
  list: lines(200, (index) => `${index + 1}. Item **${index}** of [the shop]`),
  table: `| Order | Total |\n|---|--:|\n${lines(200, (index) => `| A-${index} | *${index}.00* |`)}`,
};

const piece = fc.constantFrom(
  ...[
    'Plain words',
    'Title\n===',
    '---',
    '=',
    '# Heading',
    '### Deep',
    '> quoted',
    '>',
    '    indented',
    '\ttab',
  ],
  ...['- item', '* other', '  - nested', '  continued', '1. one', '2) two', '- [x] done', '-'],
  ...['```', '```js', '~~~', '````', '  ```', '| a | b |', '|---|:-:|', '| a | b |\n|-|-|\n| 1<br>2 | `3` |'],
  ...['[the shop]', '[the shop]: /shop', '[The Shop]: /other "Title"', '"Later title"', '![logo][the shop]'],
  ...[
    '**bold',
    'end**',
    '`code`',
    '[a](/b)',
    '😀 *𠮷*',
    '**提示：**请看https://shop.example。',
    '&amp; &#35;',
    '<div>',
  ],
);
const gap = fc.constantFrom('\n', '\n', '\n\n', '\n\n', '\r\n', '\r\n\r\n', '\r', ' ', '\n \n');
const block = fc.oneof({ weight: 40, arbitrary: piece }, fc.constantFrom(...Object.values(long)));

export const texts = fc
  .array(fc.tuple(block, gap), { minLength: 1, maxLength: 14, size: 'max' })
  .map((pairs) => pairs.flat().slice(0, -1).join(''));

/** A text cut at any code units, into at most `most` + 1 chunks. */
export const chunked = (most) =>
  fc.tuple(texts, fc.array(fc.nat(), { minLength: 1, maxLength: most, size: 'max' })).map(([text, cuts]) => {
    const ends = [...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b), text.length];
    return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
  });

/** Each is past a limit. */
export const excessive = {
  'nested quotes': `${'>'.repeat(3000)} bottom`,
  'nested lists on a line': `${'- '.repeat(3000)}bottom`,
  'nested lists by indent': lines(60, (index) => `${'  '.repeat(index)}- level`),
  'nested emphasis': `${'*a **b '.repeat(100)}c${' b** a*'.repeat(100)}`,
  'nested images': `${'!['.repeat(2000)}a${'](b)'.repeat(2000)}`,
  'opening brackets': `${'['.repeat(10_000)}a](b)`,
  'unclosed links': `${'[a](b'.repeat(3000)})`,
  asterisks: `${'*'.repeat(5000)}a${'*'.repeat(5000)}`,
  'unclosed emphasis': `${':*aaaaaaaaaaaaaa'.repeat(900)} b*`,
  backticks: lines(150, (index) => `a${'`'.repeat(index + 1)}`).replaceAll('\n', ' '),
  'angle brackets': `${'<a '.repeat(5000)}>`,
  spaces: `**a**${' '.repeat(15_000)}b`,
  'lazy lines': `- a\n${'b\n'.repeat(7000)}c`,
  'padded table': `${'|a'.repeat(400)}|\n${'|-'.repeat(400)}|\n${lines(900, () => 'b')}`,
  'one huge line': '**word** '.repeat(50_000),
  'huge definition': `[a]: /${'x'.repeat(10_000)}`,
};
