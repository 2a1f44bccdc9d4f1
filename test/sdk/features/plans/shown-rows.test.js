import { expect, test } from 'vitest';
import { tool } from '../../support.js';
import { runWith } from './support.js';

const rows = (count) => `Array.from({ length: ${count} }, (_, id) => ({ id }))`;

async function returning(value, options = { showsTables: true }) {
  const plan = { goal: 'Rows', script: `return ${value};` };
  const { script, model } = await runWith([{ plan }, 'Done.'], { tools: [tool('any', 'read')], ...options });
  const [told] = /The user already sees.*/.exec(model.requests[1].messages.at(-1).content) ?? [];
  return { told, tables: script.tables.map(({ key, rows }) => [key, rows.length]) };
}

test('the model is told of the lists that the state gives as tables', async () => {
  expect(await returning(rows(3))).toEqual({
    told: 'The user already sees all 3 rows in a table. Sum them up: do not list them.',
    tables: [[undefined, 3]],
  });
  expect(await returning(`{ total: 9, late: ${rows(40)}, lost: ${rows(2)} }`)).toEqual({
    told: 'The user already sees all 40 rows of "late" in a table. Sum them up: do not list them.',
    tables: [['late', 40]],
  });
});

test('an agent with no panel tells the model of no table', async () => {
  expect(await returning(rows(3), {})).toEqual({ told: undefined, tables: [[undefined, 3]] });
});

test.each([
  ['two rows', rows(2)],
  ['a list of names', "['a', 'b', 'c']"],
  ['a mixed list', `[...${rows(3)}, null]`],
  ['empty objects', '[{}, {}, {}]'],
  ['101 columns', `${rows(101)}.map(({ id }) => ({ [id]: 1 }))`],
  ['seven lists', `Object.fromEntries([...'abcdefg'].map((key) => [key, ${rows(3)}]))`],
])('no table is made of %s', async (_, value) => {
  expect(await returning(value)).toEqual({ told: undefined, tables: [] });
});
