/** Numbers in [0, 1) that depend only on the seed: a counter passed through an integer hash. */
export function seededRandom(seed: number): () => number {
  let counter = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** The item at this position, going round the list as often as it takes. */
export const cycle = <Item>(items: readonly Item[], position: number) =>
  items[Math.floor(position) % items.length] as Item;
