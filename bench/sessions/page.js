// Runs in the page, bundled.
import { indexedDbJournal } from '../../dist/sdk/index.js';
import { httpJournal } from '../../dist/sdk/sync/index.js';

/** Appends each record to both journals by turns, so that both meet the same machine. Gives the times, and what each holds. */
export async function timeAppends({ url, headers, scope, info, records }) {
  const sides = [httpJournal({ url, headers }), indexedDbJournal()].map((journal) => ({
    journal,
    times: [],
  }));
  for (const [position, record] of records.entries()) {
    for (const { journal, times } of position % 2 ? sides : sides.toReversed()) {
      const startedAt = performance.now();
      if (!(await journal.append(scope, info, position, [record]))) throw new Error('An append was refused.');
      times.push(performance.now() - startedAt);
    }
  }
  return Promise.all(
    sides.map(async ({ journal, times }) => ({ times, stored: await journal.read(scope, info.id, 0) })),
  );
}
