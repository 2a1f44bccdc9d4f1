// Measures the built command against a mock provider on loopback. Name measures to run only those.
import { firstToken } from './first-token.js';
import { manyStreams } from './many-streams.js';
import { withRig } from './rig.js';
import { slowReaders } from './slow-readers.js';

const measures = { 'first-token': firstToken, 'many-streams': manyStreams, 'slow-readers': slowReaders };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(measures);
if (names.some((name) => !Object.hasOwn(measures, name))) {
  console.error(`The measures are: ${Object.keys(measures).join(', ')}.`);
  process.exit(2);
}

setTimeout(() => {
  console.error('MISSED: the benchmark did not end within 5 minutes.');
  process.exit(1);
}, 300_000).unref();

for (const name of names) {
  const { isMet, aim, found } = await withRig(measures[name]);
  console.log(`${isMet ? 'met' : 'MISSED'} ${name}: ${found}\n  aim: ${aim}`);
  if (!isMet) process.exitCode = 1;
}
