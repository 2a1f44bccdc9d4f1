import { describe, expect, test } from 'vitest';
import { officeCases } from '../../bench/eval/suites/office.js';
import { isAnswerRight } from '../../bench/eval/suites/office-judge.js';

const now = Date.parse('2027-03-10T12:00Z');
const casesOf = (options) => officeCases({ part: 'report', seed: 1, rows: 20, now, ...options });
const bothParts = (options) => ['tuning', 'report'].flatMap((part) => casesOf({ ...options, part }));

function open(testCase) {
  const { tools, ...task } = testCase.start('ours');
  return { ...task, ...Object.fromEntries(tools.map(({ name, execute }) => [name, execute])) };
}

const openNamed = (name) => open(casesOf().find((one) => one.name === `office ${name}`));

describe('the cases', () => {
  test('there are 41, and no request or records are in two of them', () => {
    const cases = bothParts();
    expect(new Set(cases.map((one) => open(one).request)).size).toBe(41);
    expect(new Set(cases.map(({ before }) => JSON.stringify(before))).size).toBe(41);
  });

  test.each([
    [1, 20, '2027-01-01'],
    [2, 60, '2027-02-28'],
    [3, 33, '2028-12-31'],
  ])('none is passed by doing nothing (seed %i, %i rows, on %s)', (seed, rows, day) => {
    const passed = bothParts({ seed, rows, now: Date.parse(day) }).filter((one) =>
      open(one).isRight('Done.'),
    );
    expect(passed.map(({ name }) => name)).toEqual([]);
  });

  test('both sides get the same request and records, afresh', () => {
    const [testCase] = casesOf();
    open(testCase).updateProduct({ id: 'P1', stock: -1 });
    const [ours, loop] = ['ours', 'loop'].map((side) => testCase.start(side));
    expect(ours.request).toBe(loop.request);
    for (const { tools } of [ours, loop])
      expect(tools.find(({ name }) => name === 'listProducts').execute({})).toEqual(testCase.before.products);
    expect(loop.instructions).toContain('Last month: 2027-02-01 to 2027-02-28');
  });

  test('a smaller sample keeps every kind', () => {
    const groups = casesOf({ scale: 0.2 }).map(({ group }) => group);
    expect([groups.length, new Set(groups).size]).toEqual([5, 5]);
  });

  test('a number of rows that cannot be drawn is refused', () => {
    expect(() => casesOf({ rows: 500 })).toThrow('--rows must be a whole number from 20 to 60.');
  });
});

describe('an answer', () => {
  test.each([
    ['They come to $1,204.', 1204, true],
    ['They come to 1205.', 1204, false],
    ['About 47.60', 47.6, true],
    ['Three invoices.', 3, true],
    ['N3, due on 2027-03-03', 3, false],
    ['1. Alder\n2. Dune\n3. Onyx', 3, false],
  ])('%j for %d', (answer, figure, isRight) => {
    expect(isAnswerRight(answer, { figures: [figure] })).toBe(isRight);
  });

  test.each([
    ['Rakes and the awl.', true],
    ['Rake: 9\nAwl: 8\nDrill: 2\nSo Rake and Awl.', true],
    ['Rake.', false],
    ['Rake, Awl and Drill.', false],
    ['Brake and crawl.', false],
  ])('%j for two names', (answer, isRight) => {
    expect(isAnswerRight(answer, { names: ['Rake', 'Awl'], among: ['Rake', 'Awl', 'Drill'] })).toBe(isRight);
  });

  test('is checked against what the tools give, and is spoilt by a write', () => {
    const task = openNamed('join 3');
    const gold = task.listCustomers({}).filter(({ tier }) => tier === 'gold');
    const invoices = gold.flatMap(({ id }) => task.listInvoices({ customerId: id, status: 'open' }));
    const owed = invoices.reduce((sum, { amount }) => sum + amount, 0);
    expect([task.isRight(`${owed}`), task.isRight(`${owed - invoices[0].amount}`)]).toEqual([true, false]);
    task.updateInvoice({ id: invoices[0].id, status: 'void' });
    expect(task.isRight(`${owed}`)).toBe(false);
  });
});

describe('a bulk write', () => {
  const restock = (choose) => {
    const task = openNamed('bulk write 2');
    const low = task.listProducts({}).filter(({ stock }) => stock < 8);
    for (const { id, stock } of choose(low)) task.updateProduct({ id, stock: stock + 20 });
    return task;
  };

  test('is right when every row is changed, in any order', () => {
    expect(restock((low) => low.toReversed()).isRight('')).toBe(true);
  });

  test('is wrong with a row left out', () => {
    const task = restock((low) => low.slice(1));
    expect([task.isRight(''), task.wrongWrites()]).toEqual([false, 0]);
  });

  test('is wrong after a wrong write, even one that was undone', () => {
    const task = restock((low) => low);
    const { price } = task.getProduct({ id: 'P1' });
    task.updateProduct({ id: 'P1', price: price + 1 });
    task.updateProduct({ id: 'P1', price });
    expect([task.isRight(''), task.wrongWrites()]).toEqual([false, 1]);
  });
});
