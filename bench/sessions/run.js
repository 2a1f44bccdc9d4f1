// Measures the built command's session server on loopback. Name measures or stores to run only those.
import { appendLatency } from './append-latency.js';
import { listing } from './listing.js';
import { manyConversations } from './many-conversations.js';
import { stores, withStore } from './rig.js';

const measures = { 'many-conversations': manyConversations, 'append-latency': appendLatency, listing };
const given = process.argv.slice(2);
const known = [...Object.keys(measures), ...stores];
if (given.some((name) => !known.includes(name))) {
  console.error(`The measures and stores are: ${known.join(', ')}.`);
  process.exit(2);
}
const chosen = (names) =>
  names.some((name) => given.includes(name)) ? names.filter((name) => given.includes(name)) : names;

for (const name of chosen(Object.keys(measures))) {
  for (const store of chosen(stores)) {
    const { isMet, aim, found } = await withStore(store, measures[name]);
    console.log(`${isMet ? 'met' : 'MISSED'} ${name} on ${store}: ${found}\n  aim: ${aim}`);
    if (!isMet) process.exitCode = 1;
  }
}
