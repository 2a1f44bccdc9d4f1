import { isDeepStrictEqual } from 'node:util';
import { ToolError } from '../../dist/sdk/index.js';
import { scriptedModel } from '../../dist/sdk/testing/index.js';
import { readData } from '../data-folder.js';
import { openShop } from '../tau-retail/shop.js';
import { retailTools } from '../tau-retail/tools.js';
import { provideLocks, runThroughCrashes } from './crashing-pages.js';

/** What a write's `reconcile` says, given the shop's receipt for that call. The last two are controls. */
export const reconcilers = {
  truthful: (receipt) => (receipt ? { status: 'done', ...receipt } : { status: 'not-done' }),
  'always "not done"': () => ({ status: 'not-done' }),
  'always "done"': (receipt) => ({ status: 'done', ...receipt }),
};

/** The gold calls one after another, with no engine. */
function runPlainly(calls) {
  const shop = openShop();
  const tools = retailTools(shop);
  const outcomes = calls.map(({ name, arguments: args }) => {
    try {
      return { status: 'succeeded', result: tools.find((tool) => tool.name === name).execute(args) };
    } catch (error) {
      if (error instanceof ToolError) return { status: 'failed', result: undefined };
      throw error;
    }
  });
  return { shop, outcomes };
}

/** The shop keeps receipts for `reconcile`, but never uses one to stop a repeat, so that any repeat shows. */
async function runAsPlan(calls, reconciler, crashesAt) {
  const shop = openShop();
  const receipts = new Map();
  const done = new Set();
  const repeated = new Set();
  const asWrite = (tool, reach) => ({
    needsApproval: false,
    reconcile: (_, { idempotencyKey }) => reconciler(receipts.get(idempotencyKey)),
    async execute(args, { idempotencyKey }) {
      await reach('before an effect');
      // No trajectory has the same write twice.
      const signature = JSON.stringify([tool.name, args]);
      if (done.has(signature)) repeated.add(signature);
      const result = tool.execute(args);
      done.add(signature);
      receipts.set(idempotencyKey, { result });
      await reach('after an effect');
      return result;
    },
  });

  // Some gold calls fail, and the trajectory goes on.
  const script = calls
    .map(({ name, arguments: args }) => `try { await ${name}(${JSON.stringify(args)}); } catch {}`)
    .join('\n');
  const reply = ({ messages }) =>
    script && messages.at(-1).role === 'user' ? { plan: { script } } : 'Done.';
  const optionsFor = (reach) => ({
    model: scriptedModel(reply, { chunkSize: 10_000 }),
    tools: retailTools(shop).map((tool) => ({
      ...tool,
      ...(tool.effect === 'write' && asWrite(tool, reach)),
    })),
    // Every crash may fall on the same call.
    recovery: { takeoverMs: 1, restarts: 4 },
    // The tools take no time, and a dead page's timer would keep the process alive.
    limits: { toolTimeoutMs: 2000 },
  });
  const { status, parts } = await runThroughCrashes('Do as the gold calls do.', optionsFor, crashesAt);
  const made = parts.find(({ plan }) => plan)?.plan.steps ?? [];
  const outcomes = made.map(({ status, calls }) => ({ status, result: calls[0]?.result }));
  return { status, shop, outcomes, repeats: repeated.size };
}

/** Counts each kind of point as it is passed, and crashes at the numbers in `due`. */
function crashSchedule(due = {}) {
  const passed = {};
  const crashes = [];
  const crashesAt = (point) => {
    passed[point] = (passed[point] ?? 0) + 1;
    if (passed[point] === due[point]) crashes.push(point);
    return passed[point] === due[point];
  };
  return { passed, crashes, crashesAt };
}

/** Gives whole numbers from 1 to `most`, the same ones for the same seed. */
function dice(seed) {
  let state = seed;
  return (most) => {
    state = (state * 48_271) % 2_147_483_647;
    return (state % most) + 1;
  };
}

/**
 * Replays every trajectory with each reconciler, and gives their totals by name. A run with no crash counts
 * the points of each kind, and one of each is then drawn to crash at.
 */
export async function replayAll(seed) {
  provideLocks();
  const roll = dice(seed);
  const totals = {};
  for (const { id, evaluation_criteria } of readData('tau-retail', 'tasks.json')) {
    const calls = evaluation_criteria.actions;
    const plain = runPlainly(calls);
    const calm = crashSchedule();
    await runAsPlan(calls, reconcilers.truthful, calm.crashesAt);
    const due = Object.fromEntries(Object.entries(calm.passed).map(([point, count]) => [point, roll(count)]));

    for (const [name, reconciler] of Object.entries(reconcilers)) {
      const { crashes, crashesAt } = crashSchedule(due);
      const { status, shop, outcomes, repeats } = await runAsPlan(calls, reconciler, crashesAt);
      totals[name] ??= { trajectories: 0, crashes: [], otherDatabase: [], otherOutcomes: [], repeats: 0 };
      const total = totals[name];
      total.trajectories++;
      total.crashes.push(...crashes);
      total.repeats += repeats;
      if (!isDeepStrictEqual(shop, plain.shop)) total.otherDatabase.push(id);
      if (status !== 'completed' || !isDeepStrictEqual(outcomes, plain.outcomes))
        total.otherOutcomes.push(id);
    }
  }
  return totals;
}
