import { expect, test } from 'vitest';
import { replayAll } from '../../bench/replay/replay.js';
import { withData } from './data-folder.js';

withData('tau-retail', () => {
  test('the gold calls end as a plain run does through crashes, unless reconcile lies', async () => {
    const totals = await replayAll(1);
    const { truthful } = totals;
    expect(truthful).toMatchObject({ trajectories: 114, otherDatabase: [], otherOutcomes: [], repeats: 0 });
    expect(new Set(truthful.crashes).size).toBe(4);
    expect(truthful.crashes.length).toBeGreaterThan(3 * 114);
    expect(totals['always "not done"'].repeats).toBeGreaterThan(0);
    expect(totals['always "done"'].otherDatabase).not.toEqual([]);
  }, 180_000);
});
