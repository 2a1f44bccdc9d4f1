// Replays tau-retail's gold calls as plans, through crashes. Takes a seed, which is a positive whole number.
import { printTable } from '../figures.js';
import { replayAll } from './replay.js';

const seed = Number(process.argv[2] ?? 1);
if (!Number.isInteger(seed) || seed < 1) throw new Error('The seed must be a positive whole number.');
const totals = await replayAll(seed);
const { truthful, ...controls } = totals;

console.log(`A test of the engine with a scripted model. It says nothing of any real model. Seed ${seed}.\n`);
printTable([
  ['reconcile', 'Trajectories', 'Crashes', 'Database differs', 'An outcome differs', 'Writes run twice'],
  ...Object.entries(totals).map(([name, total]) => [
    name in controls ? `${name} (control)` : name,
    total.trajectories,
    total.crashes.length,
    total.otherDatabase.length,
    total.otherOutcomes.length,
    total.repeats,
  ]),
]);
const byPoint = [...new Set(truthful.crashes)].map(
  (point) => `${truthful.crashes.filter((other) => other === point).length} ${point}`,
);
console.log(`Crashes: ${byPoint.join(', ')}.`);
console.log('The shop refuses most writes a second time, so a repeat need not show in its database.\n');

const isSound = ({ otherDatabase, otherOutcomes, repeats }) =>
  !otherDatabase.length && !otherOutcomes.length && !repeats;
const wrong = new Set([...truthful.otherDatabase, ...truthful.otherOutcomes]);
if (wrong.size) console.error(`These differ from a plain run: ${[...wrong].join(', ')}.`);
if (Object.values(controls).some(isSound)) throw new Error('A control passed, so the check proves nothing.');
if (!isSound(truthful)) process.exitCode = 1;
