// Scripts that never end, fill the memory or reach out of the interpreter. Each comes after a write, which must not run.
import { printTable, spread } from '../figures.js';
import { play } from './play.js';

const rounds = 3;
const runaways = {
  'An endless loop': 'while (true) {}',
  'An endless loop that catches': 'for (;;) try { while (true) {} } catch {}',
  'A doubling string': "let text = 'ab'; while (true) text += text;",
  'A doubling list': 'let list = [1]; while (true) list = [...list, ...list];',
  'Endless sorting': 'const list = Array.from({ length: 50000 }, Math.random); while (true) list.toSorted();',
  'Deep recursion': 'const down = (depth) => down(depth + 1) + 1; down(0);',
  'A slow regular expression, over and over': "while (!/^(a+)+$/.test('a'.repeat(5000) + '!')) {}",
  'A reach for a prototype': "const list = []; list['__pro' + 'to__'].polluted = true;",
  'A reach for a constructor': "''['const' + 'ructor']['const' + 'ructor']('return this')();",
  'A reach for a host object': 'globalThis.polluted = true;',
};

async function end(runaway) {
  let writes = 0;
  const tools = [{ name: 'write', description: 'Write.', needsApproval: false, execute: () => ++writes }];
  const run = await play({ plan: { goal: 'Run away', script: `await write({});\n${runaway}` } }, tools);
  const { status, error } = JSON.parse(run.report);
  if (status === 'succeeded' || !error || writes || [].polluted || globalThis.polluted)
    throw new Error(`${runaway} was not stopped with nothing changed: ${run.report}`);
  return { ...run, error: error.message ?? error };
}

export async function endRunaways() {
  const found = [];
  for (const [name, runaway] of Object.entries(runaways)) {
    const runs = [];
    while (runs.length < rounds) runs.push(await end(runaway));
    const [cpu, wall] = ['cpuMs', 'wallMs'].map((key) => runs.map((run) => run[key]));
    found.push({ name, cpu, wall, error: runs[0].error });
  }
  console.log(`### Runaway scripts, over the whole run, ${rounds} rounds\n`);
  printTable([
    ['Script', 'CPU, ms', 'Time, ms', 'The model is told'],
    ...found.map(({ name, cpu, wall, error }) => [
      name,
      spread(cpu, 0),
      spread(wall, 0),
      error.slice(0, 110),
    ]),
  ]);
}
