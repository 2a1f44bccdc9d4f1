import { fileURLToPath } from 'node:url';
import { accidents } from './accidents.js';
import { play } from './play.js';
import { scenarios } from './scenarios.js';
import { simulate } from './simulation.js';

export const accidentNames = Object.keys(accidents);

/** Plays seeded scenarios, with the accident at every `stride`th point, until `wanted` points are done. */
export const sweep = (...args) => simulate(() => sweepSimulated(...args));

async function sweepSimulated(accident, wanted, { seed = 1, stride = 1, store, onFailure } = {}) {
  const total = { points: 0, plans: 0, questions: 0, repeatsDenied: 0, cancels: 0 };
  for (const scenario of scenarios(seed * accidentNames.length + accidentNames.indexOf(accident), wanted)) {
    const playAt = (at) =>
      play(scenario, { accident, at, store: at ? store : undefined }).catch((error) => {
        error.message += `\n${accident} at point ${at} of ${JSON.stringify(scenario)}`;
        if (!onFailure) throw error;
        onFailure(error);
        return { points: at, questions: 0, repeatsDenied: 0, cancels: 0 };
      });
    const { points } = await playAt(0);
    for (let at = 1 + (total.plans % stride); at <= points; at += stride) {
      const played = await playAt(at);
      if (played.points < at) throw new Error(`The play ended before point ${at}, so it does not repeat.`);
      total.points++;
      for (const count of ['questions', 'repeatsDenied', 'cancels']) total[count] += played[count];
    }
    total.plans++;
    if (total.points >= wanted) break;
  }
  return total;
}

// `node sweep.js [points] [seed] [stride] [accident]` sweeps the build, and goes on past a failure.
if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [points = 100_000, seed = 1, stride = 1] = process.argv.slice(2, 5).map(Number);
  const names = process.argv[5] ? [process.argv[5]] : accidentNames;
  const onFailure = ({ message }) => {
    console.log(`FAILED: ${message}`);
    process.exitCode = 1;
  };
  for (const accident of names)
    console.log(
      accident,
      JSON.stringify(await sweep(accident, Math.ceil(points / names.length), { seed, stride, onFailure })),
    );
}
