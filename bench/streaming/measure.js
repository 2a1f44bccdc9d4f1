import { setTimeout as sleep } from 'node:timers/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { countCpu } from '../browser/main-thread.js';
import { startRig } from '../browser/rig.js';
import { checkShown } from './answer.js';
import { sides } from './sides.js';
import { deltasOf, deltasPerSecond, streamDeltas, wires } from './wires.js';

/** The last paint, and saving, may follow a side's word that it has finished. */
const settleMs = 500;

/** Runs in the page. Text for screen readers alone does not count as shown. */
function readPage() {
  const textOf = (node) => {
    if (node instanceof Text) return node.data;
    if (node.matches?.('script, style, [role=status], [hidden]')) return '';
    return [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes].map(textOf).join('');
  };
  return textOf(document.body);
}

/** Runs in the page. */
function reportLongTasks() {
  const report = (list) => window.onLongTasks(list.getEntries().map(({ duration }) => duration));
  new PerformanceObserver(report).observe({ type: 'longtask' });
}

/** Starts the rig with every side's page. A side is given up `graceMs` after the last delta was due. */
export async function startMeasuring(graceMs) {
  let deltas;
  const rig = await startRig({
    pages: Object.fromEntries(Object.entries(sides).map(([name, { page }]) => [`/${name}`, page])),
    routes: (app) =>
      app.post('/answer/:wire/*', async ({ req, env }) => {
        await streamDeltas(env.outgoing, wires[req.param('wire')], deltas);
        return RESPONSE_ALREADY_SENT;
      }),
  });

  /** Streams `text` into a new page, and gives its CPU times, its tasks of over 50 ms, and whether it finished. */
  async function measure(name, text) {
    deltas = deltasOf(text);
    const page = await rig.newPage();
    const longTasks = [];
    await page.exposeFunction('onLongTasks', (durations) => longTasks.push(...durations));
    await page.goto(`/${name}`);
    await page.waitForFunction(() => window.ask);
    await sleep(settleMs);
    await page.evaluate(reportLongTasks);

    const readCpu = await countCpu(page);
    const boundMs = (deltas.length / deltasPerSecond) * 1000 + graceMs;
    const finished = await Promise.race([
      page.evaluate(() => window.ask().then(() => true)),
      sleep(boundMs, false, { ref: false }),
    ]);
    if (finished) await sleep(settleMs);
    const result = { ...(await readCpu()), longTasks: [...longTasks], finished };
    if (finished && !sides[name].showsNothing) checkShown(name, text, await page.evaluate(readPage));
    await page.close();
    return result;
  }

  return { measure, close: rig.close };
}
