// CPU time against the number of calls. The tools take no time, so all of it is the engine's.
import { median, printTable, printTarget, spread } from '../figures.js';
import { play } from './play.js';

const rounds = 5;
const numbers = (count) => `Array.from({ length: ${count} }, (_, index) => index)`;
const planOf = (script) => ({ plan: { goal: 'Count', script } });

const shapes = {
  'Independent reads': {
    replyOf: (count) =>
      planOf(`const all = await Promise.all(${numbers(count)}.map((number) => read({ number })));
        return all.length;`),
  },
  'Reads, each fed by the last': {
    replyOf: (count) =>
      planOf(`let number = 0;
        while (number < ${count}) number = (await read({ number })).next;
        return number;`),
  },
  'Writes on one card': {
    replyOf: (count) => planOf(`for (const number of ${numbers(count)}) await write({ number });`),
    cards: 1,
  },
  'Direct calls in one reply': {
    replyOf: (count) => ({
      calls: Array.from({ length: count }, (_, number) => ({ name: 'read', args: { number } })),
    }),
    counts: [101, 404],
  },
};

async function cpuOf({ replyOf, cards = 0 }, count) {
  const seen = [];
  const tool = (name, more) => ({
    name,
    description: `The ${name} tool.`,
    inputSchema: { type: 'object', properties: { number: { type: 'integer' } }, required: ['number'] },
    execute: ({ number }) => ({ next: seen.push(number) }),
    ...more,
  });
  const tools = [tool('read', { effect: 'read' }), tool('write', { needsApproval: true })];
  const run = await play(replyOf(count), tools);
  if (seen.length !== count || new Set(seen).size !== count || run.cards !== cards)
    throw new Error(`${seen.length} of ${count} calls were made, with ${run.cards} cards: ${run.report}`);
  return run.cpuMs;
}

export async function countCalls() {
  const found = [];
  for (const [name, shape] of Object.entries(shapes)) {
    const { counts = [100, 1000] } = shape;
    const [few, many] = [[], []];
    // The first round loads and compiles code, and is not counted.
    for (let round = 0; round <= rounds; round++) {
      const pair = [await cpuOf(shape, counts[0]), await cpuOf(shape, counts[1])];
      if (round) for (const [index, list] of [few, many].entries()) list.push(pair[index]);
    }
    found.push({ name, counts, few, many, growth: many.map((ms, round) => ms / few[round]) });
  }
  console.log(`### Many calls, ${rounds} rounds\n`);
  printTable([
    ['Calls', 'Counts', 'CPU for the fewer, ms', 'For the more, ms', 'Ratio'],
    ...found.map(({ name, counts, few, many, growth }) => [
      name,
      counts.join(' and '),
      spread(few, 0),
      spread(many, 0),
      spread(growth, 1),
    ]),
  ]);
  for (const { name, many, growth } of found.filter(({ counts }) => counts[1] === 1000)) {
    printTarget(
      median(many) < 3000 && median(growth) <= 12,
      `${name}: under 3 s, and at most 12 times what 100 take`,
      `${median(many).toFixed(0)} ms, ${median(growth).toFixed(1)} times`,
    );
  }
  console.log();
}
