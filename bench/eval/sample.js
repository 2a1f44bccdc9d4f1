import { createHash } from 'node:crypto';

/** A whole number that depends on nothing but the parts given. */
export const hashOf = (...parts) =>
  createHash('sha256').update(JSON.stringify(parts)).digest().readUInt32BE();

export const shuffled = (items, seed) =>
  items.toSorted((a, b) => hashOf(seed, a.name) - hashOf(seed, b.name));

/** A quarter of all cases are for tuning, whatever the seed, so no seed can report on a case that was tuned on. */
export function sample(cases, { part, seed }, count) {
  const own = cases.filter(({ name }) => (hashOf(name) % 4 === 0) === (part === 'tuning'));
  return shuffled(own, seed).slice(0, Math.ceil(count));
}
