import fc from 'fast-check';

/** Text that must be shown exactly as a model wrote it. */
export const literals = [
  String.raw`\[ \text{net}_{a} + \text{tax}_{b} \]`,
  String.raw`\(a_{i} * b_{j} - |x| * y\)`,
  String.raw`$\{x_{1}\} \cup \{y_{2}\}$`,
  String.raw`$$\sum_{i} a_{i} \\ b_{j}$$`,
  ...[
    '5*4*3*2',
    '$5*3=$15',
    '(a+b)*(c+d)*2',
    '2**10+3**4',
    '长*宽*高',
    '1.5*2.5*4',
    '$19.99*',
    'US$5',
    '2 * 3',
  ],
  ...['COUNT(*)', '"*"', 'src/**/*.ts', '*.js,*.ts', '4111****1111', '***-**-1234', '****1234', 'j***n'],
  ...[
    '__init__',
    '__init__.py',
    '__FILE__',
    '_id',
    '_user_id',
    'user_id_',
    '^_^',
    String.raw`dir\*.txt`,
    '_row_id_',
    'snake_case_name',
    'MAX_RETRY_COUNT',
  ],
  String.raw`C:\Users\_tmp\.config`,
  String.raw`D:\My Files\.cache\(old)`,
  String.raw`\\server\share\#1`,
  String.raw`%APPDATA%\.npm`,
  'C:\\temp\\',
  String.raw`^\d+\.\d{2}\$$`,
  String.raw`"say \"hi\""`,
  String.raw`¯\_(ツ)_/¯`,
  ...['<order id>', 'List<String>', '<std::vector>', '<b>', '</div>', '<!-- note -->', 'x<y', 'a->b', 'AT&T'],
  ...['[1]', '[1][2]', '[^1]', 'Done![1]', 'grid[i][1]', 'rates[0](2.5)', '[A-1](shipped)', '[sic]'],
  ...['~5', '~$20', '3~5', '~/notes', 'C#', '#42', '50%', '-5', '+3', 'red|blue'],
];

/** Whole lines of the same kind. */
export const literalLines = [
  ...[
    '[A-1]: shipped',
    '[Total]: $49.00',
    '[Note]: 12 (estimated)',
    '[^1]: Excludes VAT',
    '[unused]: /terms',
  ],
  '[1]: https://shop.example/one "Price list"\n[2]: https://shop.example/two',
  ...[
    '2024. A good year',
    '42.',
    '007. Bond',
    '> 5 kg',
    '>= 18',
    '>>> print(1)',
    '# of orders: 5',
    '* * * * *',
  ],
  ...['100\n+ 20\n- 5\n= 115', '- old line\n+ new line', 'npm run build \\\n--silent'],
  '\\[\na_{1}\n- b_{2}\n=\nc\n\\]',
  '$$\nx\n+ y\n- z\n$$',
];

const same = (text) => ({ written: text, meant: text });
const joined = (gap) => (parts) => ({
  written: parts.map(({ written }) => written).join(gap),
  meant: parts.map(({ meant }) => meant).join(gap),
});
const several = (arbitrary, maxLength) => fc.array(arbitrary, { minLength: 1, maxLength });
const wrapped = (arbitrary, before, after) =>
  arbitrary.map(({ written, meant }) => ({ written: before + written + after, meant }));

const word = fc.constantFrom('lamp', 'Refund', 'is', '1,200', '退款', 'الطلب').map(same);
const literal = fc.constantFrom(...literals).map(same);
const phrase = fc.tuple(word, literal, word).map(joined(' '));
const marked = [
  ['**', '**'],
  ['*', '*'],
  ['`', '`'],
].map((marks) =>
  wrapped(
    phrase.filter(({ written }) => marks[0] !== '*' || !written.includes('* ')),
    ...marks,
  ),
);
const link = wrapped(word, '[', '](/orders/1)');
const line = fc.tuple(word, several(fc.oneof(literal, literal, phrase, link, ...marked), 4));
const sentence = line.map(([first, rest]) => joined(' ')([first, ...rest]));

const numbered = several(fc.tuple(fc.integer({ min: 1, max: 120 }), sentence), 4).map((items) =>
  joined('\n')(items.map(([number, text]) => joined(' ')([same(`${number}.`), text]))),
);

/** The header, the rule and each row have any number of cells. */
const table = fc
  .tuple(several(word, 3), fc.integer({ min: 1, max: 4 }), several(several(fc.oneof(word, phrase), 4), 3))
  .map(([header, ruled, rows]) => {
    const [first, ...rest] = [header, ...rows].map((cells) => `| ${joined(' | ')(cells).written} |`);
    return {
      written: [first, `|${'-|'.repeat(ruled)}`, ...rest].join('\n'),
      meant: joined(' ')([header, ...rows].flat()).meant,
    };
  });

const block = fc.oneof(
  several(sentence, 2).map(joined('\n')),
  fc.constantFrom(...literalLines).map(same),
  wrapped(sentence, '## ', ''),
  wrapped(sentence, '> Said:\n> ', '').map((quote) => ({ ...quote, meant: `Said: ${quote.meant}` })),
  several(wrapped(sentence, '- ', ''), 3).map(joined('\n')),
  numbered,
  table,
);

/** An answer as it is `written` in Markdown, with the text that its writer `meant` a reader to get. */
export const answers = several(block, 5).map(joined('\n\n'));

/** Without what only lays text out: spaces, and the commas or pipes between cells. */
export const essence = (text) => text.replace(/[\s|,]/g, '');
