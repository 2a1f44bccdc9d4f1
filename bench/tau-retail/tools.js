// The 15 tools that tau-retail's gold calls name, written from its policy and its data.
import { reads } from './reads.js';
import { writes } from './writes.js';

export function retailTools(shop) {
  const withEffect =
    (effect) =>
    ({ run, ...tool }) => ({ ...tool, effect, execute: (args) => run(shop, args) });
  return [...reads.map(withEffect('read')), ...writes.map(withEffect('write'))];
}
