// What the engine and its journal add to a plan's critical path, in Chromium. Takes the number of rounds.
import { startRig } from '../browser/rig.js';
import { median, printTable, spread } from '../figures.js';
import { shapes, toolMs } from './shapes.js';

const rounds = Number(process.argv[2] ?? 9);
const runs = Object.fromEntries(Object.keys(shapes).map((shape) => [shape, { disk: [], memory: [] }]));

const rig = await startRig({ pages: { '/': '' }, folders: { overhead: new URL('./', import.meta.url) } });
let profile;
try {
  // Only a profile keeps IndexedDB on disk.
  profile = await rig.newProfile();
  const page = await profile.newPage();
  await page.goto('/');
  // The first round loads and compiles code, and is not counted.
  for (let round = 0; round <= rounds; round++) {
    for (const shape of Object.keys(shapes)) {
      for (const journal of round % 2 ? ['disk', 'memory'] : ['memory', 'disk']) {
        const run = await page.evaluate(
          async (args) => (await import('/overhead/page.js')).timePlan(...args),
          [shape, journal],
        );
        if (journal === 'disk' && !run.commits)
          throw new Error('Nothing was committed with strict durability.');
        if (round) runs[shape][journal].push(run);
      }
    }
  }
} finally {
  await profile?.close();
  await rig.close();
}

const pathMs = (shape) => shapes[shape].turns * toolMs;
const ratios = (shape, journal) => runs[shape][journal].map(({ ms }) => ms / pathMs(shape));

console.log(
  `From a scripted model's plan to the request for its review, with ${toolMs} ms tools; ${rounds} rounds.`,
);
console.log(
  'The journal is IndexedDB on disk, with strict durability. The last column keeps it in memory.\n',
);
printTable([
  ['Plan', 'Critical path, ms', 'Added, ms', 'Commits', 'Time ÷ path', 'With no disk'],
  ...Object.entries(runs).map(([shape, { disk }]) => [
    shape,
    pathMs(shape),
    spread(
      disk.map(({ ms }) => ms - pathMs(shape)),
      0,
    ),
    median(disk.map(({ commits }) => commits)),
    spread(ratios(shape, 'disk')),
    spread(ratios(shape, 'memory')),
  ]),
]);
