import fc from 'fast-check';
import { expect, test } from 'vitest';
import { english } from '../../../src/widget/locales/english.js';
import { MarkdownText, spokenText } from '../../../src/widget/markdown/markdown-text.js';
import { answers, essence, literalLines, literals } from './meant-answers.js';

const heard = (text) => spokenText(text, english);

test.each([...literals.map((text) => `Take ${text} or ${text} now`), ...literalLines])(
  '%j is kept as it was written',
  async (text) => expect(await heard(text)).toBe(text),
);

test('a generated answer keeps every word, figure and sign, whole or streamed', async () => {
  const property = fc.asyncProperty(
    answers,
    fc.integer({ min: 5, max: 90 }),
    async ({ written, meant }, step) => {
      expect(essence(await heard(written))).toBe(essence(meant));
      const source = new MarkdownText();
      for (let end = step; end < written.length; end += step) source.blocks(written.slice(0, end), true);
      expect(source.blocks(written)).toEqual(new MarkdownText().blocks(written));
    },
  );
  await fc.assert(property, {
    seed: 15,
    numRuns: 500,
  });
});

test.each([
  ['| Item | Size | Price |\n|---|---|\n| Lamp | S | $49 |', 'Item, Size, Price\nLamp, S, $49'],
  ['| Item | Price |\n|-|-|-|\n| Lamp | $49 | each |', 'Item, Price, \nLamp, $49, each'],
  ['| Item | Price |\n|-|-|\n| Lamp | red | $49 |', 'Item, Price\nLamp, red | $49'],
  ['| Item | Price |\n|-|-|\n| red|blue | $49 |', 'Item, Price\nred|blue, $49'],
  ['| Run | Time |\n|-|-|\n| `ls | wc` | 2 s |\n| a \\| b | 3<br>4 |', 'Run, Time\nls | wc, 2 s\na | b, 3 4'],
  ['| Luigi | $$ |\n|-|-|\n| Mario_2 | $$ |', 'Luigi, $$\nMario_2, $$'],
  ['3. Gold\n3. Gold\n1. Bronze', '3. Gold\n3. Gold\n1. Bronze'],
  ['- [x] Paid\n- [ ] Sent', 'Done: Paid\nNot done: Sent'],
  ['~~$20~~ $15', '(struck out: $20) $15'],
  ['It costs $5[1](/a)[2](/b)', 'It costs $5[1][2]'],
  ['See [the terms][t].\n\n[t]: /terms\n[t]: /other', 'See the terms.\n[t]: /other'],
  ['[Report](sandbox:/report.csv) [](/empty)', '[Report](sandbox:/report.csv) [](/empty)'],
  ['See [Status].\n\n[Status]: on/off', 'See Status.\n[Status]: on/off'],
  ['- - 3\n- + 4', '- 3\n+ 4'],
  ['5! = 5*4*3*2*1', '5! = 5*4*3*2*1'],
  ['Read [__init__](/docs)', 'Read __init__'],
  ['## Order #', 'Order #'],
  ['```SELECT * FROM orders\nWHERE id = 1\n```', 'SELECT * FROM orders\nWHERE id = 1'],
])('%j is heard whole', async (text, words) => expect(await heard(text)).toBe(words));

test.each([
  ['**$5** and **$6**, or *$7*', '$5 and $6, or $7'],
  ['Set **$HOME_DIR** and **$PATH**', 'Set $HOME_DIR and $PATH'],
  ['**Total:** **5**kg, **a**/**b**, **/api/orders**, **.env**', 'Total: 5kg, a/b, /api/orders, .env'],
  ['_very good_ and __Bold words__', 'very good and Bold words'],
  [String.raw`\*a\* \_b\_ \$5 \[1\] 1\. C:\\Users\\me`, String.raw`*a* _b_ $5 [1] 1. C:\Users\me`],
  [String.raw`**C:\temp\** and *\(x_1\)*`, String.raw`C:\temp\ and \(x_1\)`],
  ['+ one\n+ two', 'one\ntwo'],
  ['> 1. First\n> 2. Second', '1. First\n2. Second'],
  ['> Ships in\n> 5 days', 'Ships in\n5 days'],
  ['Order [1042](orders/1042)', 'Order 1042'],
])('%j is still Markdown', async (text, words) => expect(await heard(text)).toBe(words));
