import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { untracedFigures } from '../../../../src/sdk/features/reviews/fact-check/untraced-figures.ts';
import { call, start, tool } from '../../support.js';

const untraced = (answer, ...sources) => untracedFigures(answer, sources).map(({ text }) => text);
const today = 'Today: Friday 2026-12-25 (UTC). This month: 2026-12-01 to 2026-12-31.';

describe('a run', () => {
  const answer =
    'On 3 May, 12 lamps made $109k, down 22.8%. Shipping is $4.90, the basket $75. Profit: $31,400.';
  const send = async (options) => {
    const tools = [tool('sales', 'read', () => ({ revenueCents: 10_905_200, change: -0.228 }))];
    const given = { tools, instructions: 'Shipping costs $4.90.', context: { basket: 75 }, ...options };
    const { session } = await start([call('sales', { guess: 31_400 }), answer], given);
    return session.send('How did my 12 lamps sell?');
  };

  test("lists what no tool, visitor, page or owner gave, even if it was in the model's arguments", async () => {
    const start = answer.indexOf('$31,400');
    expect((await send({ factCheck: true })).unverifiedFigures).toEqual([
      { text: '$31,400', start, end: start + 7 },
    ]);
  });

  test('is not checked by default', async () => {
    const run = await send();
    expect([run.text, run.unverifiedFigures]).toEqual([answer, undefined]);
  });
});

describe('a figure is traced to its source, and not to a near twin', () => {
  test.each([
    // The answer, the figure in it, a source that supports it, and one that does not.
    ['Revenue was $109,052.', '$109,052', 109052.4, 109053],
    ['It is 12.35 each.', '12.35', 12.345, 12.344],
    ['We sold 109,000.', '109,000', 109000, 109052],
    ['We sold about 109,000.', '109,000', 109052, 109600],
    ['About 100 came.', '100', 104, 140],
    ['It has 4 stars.', '4', 4, 4.3],
    ['It has about 4 stars.', '4', 4.3, 4.6],
    ['Es sind 1.234,56 €.', '1.234,56', 1234.56, 1.23456],
    ['Es sind 1.234 Stück.', '1.234', 1234, 1235],
    ['We sold 1,200.', '1,200', 1200, 1.2],
    ['It weighs $1.234.', '$1.234', 1.234, 1234],
    ['Total: 1.234.567', '1.234.567', 1234567, 1234.567],
    ['Total : 1\u202f234,5', '1\u202f234,5', 1234.5, 234.5],
    ['Total: 12 345', '12 345', 12345, [12, 345]],
    ["CHF 1'234.50", "CHF 1'234.50", 1234.5, 1234],
    ['₹1,09,052', '₹1,09,052', 109052, 9052],
    ['共１２，３４５．６件', '１２，３４５．６', 12345.6, 12345],
    ['It is −22.8%.', '−22.8%', -22.8, 22.8],
    ['It is +22.8%.', '+22.8%', 0.228, -0.228],
    ['The balance is -$50.', '-$50', -50, 50],
    ['Sales fell 22.8%.', '22.8%', -0.228, 0.228],
    ['Sales fell by **22.8%**.', '22.8%', -22.8, 22.8],
    ['Sales fell 22.8%.', '22.8%', { dropPercent: 22.8 }, { growthPercent: 22.8 }],
    ['Sales fell 22.8%.', '22.8%', 'a 22.8% decline', 'up 22.8%'],
    ['Sales rose 22.8%.', '22.8%', 22.8, -22.8],
    ['Margin fell to 22.8%.', '22.8%', 22.8, -22.8],
    ['North fell, but South rose 5.5%.', '5.5%', 5.5, -5.5],
    ['We refunded 50%.', '50%', 0.5, 0.6],
    ['It is less than 5.5%.', '5.5%', 5.5, -5.5],
    ['That is 22.8% lower.', '22.8%', -0.228, -0.229],
    ['销售额下降了22.8%', '22.8%', -0.228, 0.228],
    ['It is 50% done.', '50%', { share: 0.5 }, { percent: 0.5 }],
    ['It is 300% bigger.', '300%', { growthRate: 3 }, { quantity: 3 }],
    ['It is 23 percent.', '23 percent', '23%', '$23'],
    ['The ratio is 0.228.', '0.228', '22.8%', 22.8],
    ['It costs $23.', '$23', 'price: 23', '23%'],
    ['We made $109k.', '$109k', 109052, 109600],
    ['We made 1.2M.', '1.2M', 1_249_000, 1.2],
    ['We made £1.2m.', '£1.2m', 1_200_000, 1.2],
    ['It is 1.2m long.', '1.2m', 1.2, 1.3],
    ['It weighs 12kg.', '12', 12, 12000],
    ['We made 3.45bn.', '3.45bn', 3_451_000_000, 3_451_000],
    ['We made 12 thousand.', '12 thousand', 12_300, 12],
    ['We made 1,200,000.', '1,200,000', '1.2 million', '1.2'],
    ['收入10.9万元', '10.9万', 109052, 10905],
    ['收入1.2亿', '1.2亿', 123_000_000, 12_300_000],
    ['收入1亿2000万', '1亿2000万', 120_000_000, [100_000_000, 20_000_000]],
    ['收入3万5', '3万5', 35_000, 30_005],
    ['重12千克', '12', 12, 12000],
    ['It costs $19.99.', '$19.99', { totalCents: 1999 }, { total: 1999 }],
    ['It costs $19.99.', '$19.99', { prices_cents: [{ lamp: 1999 }] }, { recent: 1999 }],
    ['It costs $1,999.', '$1,999', { total: 1999 }, { totalCents: 1999 }],
    ['We made 109052.', '109052', { note: 'Revenue: $109,052' }, { note: 'Revenue: $109,053' }],
    ['We sold 345.', '345', '{"sold":[12,345]}', '12,345'],
    ['There are 3 orders.', '3', { orders: ['a', 'b', 'c'] }, { orders: ['a', 'b'] }],
    ['It costs $3.', '$3', 3, ['a', 'b', 'c']],
    ['Order A-1002 shipped.', 'A-1002', { url: 'https://shop.example/orders/A-1002' }, ['A-1003', 1002]],
    ['An A-1002-related note', 'A-1002-related', 'a-1002', 'A-100'],
    ['Orders 1001,1002', '1002', [1001, 1002], [1001, 1001.1002]],
    ['It is **22.8**%.', '22.8**%', 0.228, 0.229],
    ['We sold 1002.', '1002', 1002, 'A-1002'],
    ['We sold 1002.', '1002', 'sold 1002', 'https://shop.example/1002'],
    ['We sold 25.', '25', 25, today],
    ['In March 31 orders came.', '31', 31, today],
    ['The 2026 total', '2026', today, 2025],
    ['It costs $2026.', '$2026', 2026, today],
    ['Call 555-010-9999.', '555-010-9999', 'tel. 555-010-9999', [555, 10, 9999]],
    ['Use USD590.', 'USD590', 590, 591],
    ['Parcel 12345678901234567890', '12345678901234567890', '12345678901234567890', '12345678901234567891'],
    ['42.', '42', 42, 41],
    ['- 42 lamps', '42', 42, -42],
    ['[42 lamps](/lamps/7)', '42', 42, 7],
  ])('%s', (answer, figure, source, twin) => {
    expect(untraced(answer, source)).toEqual([]);
    expect(untraced(answer, twin)).toEqual([figure]);
  });

  test('both ends of a range share its suffix, and its dash is no minus', () => {
    expect(untraced('10-20% of 1.2–1.5M, or 500-2k', 0.1, 0.2, 1.2e6, 1.5e6, 500, 2000)).toEqual([]);
    expect(untraced('1.2–1.5M', 1.2, 1.5e6)).toEqual(['1.2']);
  });

  test("an answer's other figures settle what 1,234 means", () => {
    expect(untraced('1,234 kg für 5,50 €', 1.234, 5.5)).toEqual([]);
    expect(untraced('1.234 kg for 5.50', 1234, 5.5)).toEqual(['1.234']);
  });

  test('positions are those of the answer as written, and each occurrence has its own', () => {
    const answer = '😀 `9` on 2026-01-02: ５０％ of B-7, then ５０％';
    const figures = untracedFigures(answer, []);
    expect(figures.map(({ start, end }) => answer.slice(start, end))).toEqual(['５０％', 'B-7', '５０％']);
    expect(figures.map(({ start }) => start)).toEqual([22, 29, 39]);
  });
});

test.each([
  '1. One\n2) Two\n   10. Ten\n> **3.** Three\n### 4. Four\n5、五',
  '| # | Name |\n|---|---|\n| 1 | Lamp |\n| 2 | Desk |',
  'Step 2 is the 3rd, or 第4个.',
  '2026-03-05, 2026/3/5, 5.3.2026, 3/5/26, 2026-03 and 2026-03-05T10:00:00.123Z',
  'March 5, 2026, 5 March 2026, Dec 1–25, Sept. 3rd, May 2026, 5. März 2026, 5 de marzo de 2026',
  'Q3 2026, FY26, in 2024, 2026年3月5日',
  'At 10:30, 9:05:59 pm, 5pm or 3点15分',
  '[Order](/orders/77_(8)) ![x](a/12.png "9") <https://shop.example/9> www.shop.example/9 [a][1] b[^2]',
  '[1]: https://shop.example/9',
  'Run `sleep 10` or ``a ` 5``.\n```js\nlet a = 5;\n~~~\n6\n```\n~~~\n7',
])('no claim is seen in %j', (text) => {
  expect(untraced(`We sold 777.\n${text}`)).toEqual(['777']);
});

describe('large and hostile input', () => {
  test('a figure is found among megabytes of sources, and at any depth', () => {
    const rows = Array.from({ length: 50_000 }, (_, n) => ({ id: `A-${n}`, note: `paid $${n}.25` }));
    let deep = 0.125;
    for (let depth = 0; depth < 50_000; depth++) deep = [deep];
    expect(untraced('A-49999 paid $49,999.25, or 12.5%, not $7.35.', rows, deep)).toEqual(['$7.35']);
  });

  test.each([
    '1',
    '1,',
    '1.',
    '1 ',
    ',111',
    '1-',
    'a-',
    'a',
    '`',
    '` ``',
    '](',
    '[',
    ' ',
    '\n',
    '$',
    '1万',
    '> ',
  ])('a long run of %j', (piece) => {
    const text = piece.repeat((/\d\D/.test(piece) ? 40_000 : 300_000) / piece.length);
    expect(untraced(`We sold 777.\n\nx ${text}\n${text}`, text, { [text]: 1 })[0]).toBe('777');
  });
});

describe('any number in any supported form', () => {
  const group = (text, gap, point = '.') =>
    text.replace(/^\d+|\./g, (part) => (part === '.' ? point : part.replace(/\B(?=(\d{3})+$)/g, gap)));
  const wide = (text) => text.replace(/./g, (one) => String.fromCharCode(one.charCodeAt(0) + 0xfee0));
  const over = (scale) => (value) => value * scale;
  const forms = [
    [(text) => text],
    [(text) => `$${group(text, ',')}`],
    [(text) => `${group(text, '.', ',')} €`],
    [(text) => group(text, ' ', ',')],
    [(text) => group(text, '\u00a0')],
    [(text) => wide(group(text, ','))],
    [(text) => `−${text}`, over(-1)],
    [(text) => `${text}%`],
    [(text) => `${text}%`, (value) => ({ rate: value / 100 })],
    [(text) => `down ${text}%`, (value) => ({ change: -value / 100 })],
    [(text) => `${text}k`, over(1e3)],
    [(text) => `${text} thousand`, over(1e3)],
    [(text) => `$${text}M`, over(1e6)],
    [(text) => `${text} million`, over(1e6)],
    [(text) => `${text}bn`, over(1e9)],
    [(text) => `${text}万`, over(1e4)],
    [(text) => `${text}亿元`, over(1e8)],
    [(text) => `$${text}`, (value) => ({ totalCents: Math.round(value * 100) })],
    [(text) => text, (value) => `Paid $${group(value.toFixed(2), ',')} in all`],
  ];

  test('is traced, and is not once its last digit is off', () => {
    const property = fc.property(
      fc.oneof(fc.integer({ min: 1500, max: 200_000 }), fc.integer({ min: 1500, max: 2 ** 31 - 1 })),
      fc.integer({ min: 0, max: 2 }),
      fc.constantFrom(...forms),
      fc.constantFrom(-2, -1, 1, 2),
      (hundredths, decimals, [write, store = (value) => value], slip) => {
        const value = hundredths / 100;
        const step = 10 ** (2 - decimals);
        // Exactly half way, either neighbour is a fair rounding.
        fc.pre(hundredths % step !== step / 2);
        const say = (steps) => `It came to ${write(((steps * step) / 100).toFixed(decimals))} overall.`;
        const steps = Math.round(hundredths / step);
        expect(untraced(say(steps), store(value))).toEqual([]);
        expect(untraced(say(steps + slip), store(value))).toHaveLength(1);
      },
    );
    fc.assert(property, { seed: 20260301, numRuns: 3000 });
  });
});
