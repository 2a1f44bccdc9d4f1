import { deepStrictEqual } from 'node:assert';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { runLoop, runOurs } from '../sides.js';
import { answer } from './write-reply.js';

const toolMs = 100;
const sides = { ours: runOurs, loop: runLoop };

/** Starts the simulated model on these tasks. `compare` runs one of them on both sides. */
export async function startComparing(tasks) {
  const worker = new Worker(new URL('model-server.js', import.meta.url), {
    workerData: tasks.map(({ goal, steps }) => ({ goal, steps })),
  });
  const [{ port }] = await once(worker, 'message');
  const runs = [];
  worker.on('message', ({ run, ...spent }) => {
    runs[run].modelCalls++;
    for (const [key, amount] of Object.entries(spent)) runs[run][key] += amount;
  });

  async function measure(side, task, { firstTokenMs, tokensPerSecond }) {
    const run = { modelCalls: 0, input: 0, output: 0, modelMs: 0, toolsMs: 0, calls: [] };
    const path = [runs.push(run) - 1, tasks.indexOf(task), firstTokenMs, tokensPerSecond].join('/');
    let busyUntil = 0;
    const slowed = (tool) => async (args) => {
      const now = performance.now();
      run.toolsMs += now + toolMs - Math.max(now, busyUntil);
      busyUntil = now + toolMs;
      await sleep(toolMs);
      const result = tool.execute(args);
      run.calls.push(JSON.stringify([tool.name, args]));
      return result;
    };
    // The loop asks nobody, so neither do we.
    const tools = task.openTools().map((tool) => ({ ...tool, needsApproval: false, execute: slowed(tool) }));
    const { request, instructions } = task;

    const startedAt = performance.now();
    const { text, error } = await sides[side]({
      endpoint: `http://127.0.0.1:${port}/${path}`,
      request,
      instructions,
      tools,
    });
    run.ms = performance.now() - startedAt;
    if (text.trim() !== answer.trim() || run.calls.length < task.steps.length)
      throw new Error(`${side} did not finish ${task.name}: ${error ?? `it made only ${run.calls}`}`);
    return run;
  }

  /** The second side starts `gapMs` after the first. */
  async function compare(task, speed, isOursFirst, gapMs) {
    const [ours, loop] = await Promise.all([
      sleep(isOursFirst ? 0 : gapMs).then(() => measure('ours', task, speed)),
      sleep(isOursFirst ? gapMs : 0).then(() => measure('loop', task, speed)),
    ]);
    deepStrictEqual(
      ours.calls.toSorted(),
      loop.calls.toSorted(),
      `The sides made different calls in ${task.name}.`,
    );
    return { task, speed, ours, loop };
  }

  return {
    /**
     * Compares each `[task, speed]`. Runs mostly sleep, so they overlap: one starts every `gapMs`, which keeps the
     * CPU's load even and bounds how many are open.
     */
    async compareAll(cells, gapMs) {
      const pairs = [];
      for (const [index, [task, speed]] of cells.entries()) {
        pairs.push(compare(task, speed, index % 2 === 0, gapMs));
        await sleep(2 * gapMs);
      }
      return Promise.all(pairs);
    },
    close: () => worker.terminate(),
  };
}
