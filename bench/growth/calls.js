// Many calls in one run. The tools take no time, so all of the cost is the engine's.
import { play } from '../scripts/play.js';

const numbers = (count) => `Array.from({ length: ${count} }, (_, index) => index)`;
const planOf = (script) => ({ plan: { goal: 'Count', script } });
const writeEach = (name) => (count) =>
  planOf(`for (const number of ${numbers(count)}) await ${name}({ number });`);
const reply = (name, numberOf) => (count) => ({
  calls: Array.from({ length: count }, (_, index) => ({ name, args: { number: numberOf(index) } })),
});

function row(size, replyOf, { cards = 0, callsEach = 1 } = {}) {
  const prepare = (count) => async () => {
    let made = 0;
    const tool = (name, fields) => ({
      name,
      description: `The ${name} tool.`,
      inputSchema: { type: 'object', properties: { number: { type: 'integer' } }, required: ['number'] },
      execute: () => ({ next: ++made }),
      ...fields,
    });
    const tools = [
      tool('read', { effect: 'read' }),
      tool('write', { needsApproval: false }),
      tool('approved'),
      tool('traced', { needsApproval: false, needsSource: ['number'] }),
    ];
    // Only a site that declares such checks runs them.
    const first = replyOf(count);
    const offered = tools.filter(({ name }) => name !== 'traced' || first.plan?.script.includes(name));
    const limits = { toolCalls: 2 * count };
    const run = await play(first, offered, { limits });
    if (made !== count * callsEach || run.cards !== cards)
      throw new Error(`${made} calls were made for ${count}, with ${run.cards} cards: ${run.report}`);
  };
  return { size, prepare };
}

export const callRows = {
  'A loop of independent reads': row(100, (count) =>
    planOf(`return (await Promise.all(${numbers(count)}.map((number) => read({ number })))).length;`),
  ),
  'A loop of reads, each fed by the last': row(100, (count) =>
    planOf(`let number = 0;\nwhile (number < ${count}) number = (await read({ number })).next;`),
  ),
  'A loop of writes': row(100, writeEach('write')),
  'A loop of writes on one card': row(100, writeEach('approved'), { cards: 1 }),
  'A loop of writes that need a source': row(
    100,
    (count) =>
      planOf(`const rows = await Promise.all(${numbers(count)}.map((index) => read({ number: 1e6 + index })));
        for (const { next } of rows) await traced({ number: next });`),
    { callsEach: 2 },
  ),
  'One reply of distinct reads': row(101, reply('read', Number)),
  'One reply of distinct writes': row(101, reply('write', Number)),
  'One reply of identical reads, refused at the 12th': row(
    101,
    reply('read', () => 1),
    { callsEach: 0 },
  ),
  'One reply of identical writes, refused at the 12th': row(
    101,
    reply('write', () => 1),
    { callsEach: 0 },
  ),
};
