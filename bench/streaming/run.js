// Main-thread CPU to stream a long Markdown answer into a panel of the same size, beside Persona and deep-chat.
//   node bench/run.js streaming [--kb 200] [--sides ours,persona,deep-chat,fetch-only] [--shape mixed] [--rounds 2]
//     [--grace 5]
import { parseArgs } from 'node:util';
import { median, printTable, spread } from '../figures.js';
import { shapes, writeAnswer } from './answer.js';
import { startMeasuring } from './measure.js';
import { sides } from './sides.js';
import { deltasPerSecond } from './wires.js';

const { values: options } = parseArgs({
  options: {
    kb: { type: 'string', default: '200' },
    sides: { type: 'string', default: 'ours,persona,deep-chat' },
    shape: { type: 'string', default: 'mixed' },
    rounds: { type: 'string', default: '2' },
    grace: { type: 'string', default: '5' },
  },
});
const names = options.sides.split(',');
if (!names.every((name) => name in sides))
  throw new Error(`The sides are: ${Object.keys(sides).join(', ')}.`);
if (!shapes.includes(options.shape)) throw new Error(`The shapes are: ${shapes.join(', ')}.`);

const caseOf = (name, kb) => ({ name, kb, text: writeAnswer(kb * 1000, options.shape), results: [] });
const full = names.map((name) => caseOf(name, Number(options.kb)));
const ours = full.find(({ name }) => name === 'ours');
const tenth = ours && caseOf('ours', ours.kb / 10);
const cases = tenth ? [tenth, ...full] : full;

const { measure, close } = await startMeasuring(options.grace * 1000);
try {
  for (let round = 0; round < Number(options.rounds); round++)
    for (const { name, text, results } of round % 2 ? cases.toReversed() : cases)
      results.push(await measure(name, text));
} finally {
  await close();
}

const hasFinished = ({ results }) => results.every(({ finished }) => finished);
const seconds = ({ results }, field = 'cpuMs') => results.map((result) => result[field] / 1000);
const longTasksOf = ({ results }) => results.flatMap(({ longTasks }) => longTasks);
const longest = (tasks) => (tasks.length ? `${Math.max(...tasks).toFixed(0)} ms` : 'none');
/** Round by round. */
const ratios = (one, other) => seconds(one).map((value, round) => value / seconds(other)[round]);

console.log(
  `A scripted answer (${options.shape}), at ${deltasPerSecond} deltas a second, of about 4 characters each.`,
  `"At least" marks a side that had not finished ${options.grace} s after the last delta.\n`,
);
printTable([
  ['Side', 'KB', 'Main-thread CPU, s', 'Style and layout, s', 'Tasks over 50 ms', 'Longest of those'],
  ...cases.map((each) => [
    each.name,
    each.kb,
    `${hasFinished(each) ? '' : 'at least '}${spread(seconds(each))}`,
    (median(seconds(each, 'styleMs')) + median(seconds(each, 'layoutMs'))).toFixed(2),
    spread(
      each.results.map(({ longTasks }) => longTasks.length),
      0,
    ),
    longest(longTasksOf(each)),
  ]),
]);

if (ours) {
  if (![ours, tenth].every(hasFinished)) throw new Error('Our own widget did not finish.');
  const [peer] = full
    .filter(({ name }) => name !== 'ours' && !sides[name].showsNothing)
    .sort((one, other) => median(seconds(one)) - median(seconds(other)));
  if (peer) {
    const share = ratios(ours, peer);
    const found = `${hasFinished(peer) ? '' : 'at most '}${spread(share)} of ${peer.name}'s`;
    console.log(`\nOur CPU is ${found}.`);
  }
  const growth = ratios(ours, tenth).map((ratio) => (ratio * tenth.text.length) / ours.text.length);
  console.log(`Our CPU for each byte is ${spread(growth)} times that for ${tenth.kb} KB.`);
}
