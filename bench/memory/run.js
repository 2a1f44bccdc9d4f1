// Memory over 200 runs. A fresh load of the same session holds the history and nothing that a run left behind, so
// a leak is whatever grows faster in the page that made the runs.
import { setTimeout as sleep } from 'node:timers/promises';
import { scriptedModel } from '../../dist/sdk/testing/index.js';
import { startRig } from '../browser/rig.js';
import { printTable } from '../figures.js';
import { refund } from '../reload/exchanges.js';
import { weighPage } from './weigh-page.js';

/** By the first, the transcript's window and the prompt are both full. */
const checkpoints = [50, 100, 150, 200];
/** The two pages do not lay the same history out byte for byte. */
const slackBytesPerRun = 500;
/** Announcements go once they are this old, so without a pause their number would follow the machine's speed. */
const announcementsKeptMs = 5000;

const replies = [];
const model = scriptedModel(() => replies.shift(), { chunkSize: 40 });
const rig = await startRig({
  pages: { '/': '<agent-chat endpoint="/model" style="height: 700px"></agent-chat>' },
  folders: { memory: new URL('.', import.meta.url), reload: new URL('../reload/', import.meta.url) },
  routes: (app) => app.post('/model/chat/completions', ({ req }) => model.handler(req.raw)),
});

const visit = (page, action, argument) =>
  page.evaluate(
    async ([name, given]) => (await import('/memory/visitor.js'))[name](given),
    [action, argument],
  );

async function weighFreshLoad(context, lastOrder) {
  const page = await context.newPage();
  await page.goto(rig.url);
  await visit(page, 'see', lastOrder);
  const weight = await weighPage(page);
  await page.close();
  return weight;
}

async function measure({ leaks, at }) {
  const context = await rig.browser.newContext({ viewport: { width: 800, height: 720 } });
  const page = await context.newPage();
  await page.goto(rig.url);
  if (leaks) await visit(page, 'plantLeak');
  const weights = [];
  for (let runs = 1; runs <= at.at(-1); runs++) {
    const { id, request, replies: script } = refund(runs);
    replies.push(...script);
    if (at.includes(runs)) await sleep(announcementsKeptMs);
    await visit(page, 'ask', { id, request });
    model.requests.length = 0;
    if (!at.includes(runs)) continue;
    const live = await weighPage(page);
    weights.push({ runs, live, fresh: await weighFreshLoad(context, id) });
  }
  await context.close();
  return weights;
}

/** For each run between the first checkpoint and the last. */
function growthOf(weights) {
  const [first, last] = [weights[0], weights.at(-1)];
  const slope = (page, figure) => (last[page][figure] - first[page][figure]) / (last.runs - first.runs);
  const history = slope('fresh', 'dataBytes');
  const [nodes, listeners] = [slope('live', 'nodes'), slope('live', 'listeners')];
  const beyond = slope('live', 'dataBytes') - history;
  return {
    leaks: [beyond > slackBytesPerRun, nodes > 0, listeners > 0],
    words: `for each run, ${history.toFixed(0)} bytes of history and ${beyond.toFixed(0)} beyond it, ${nodes.toFixed(2)} nodes and ${listeners.toFixed(2)} listeners`,
  };
}

try {
  const weights = await measure({ leaks: false, at: checkpoints });
  const kilobytes = (bytes) => (bytes / 1000).toFixed(0);
  console.log('Each run is a plan of four calls with an approval, from a scripted model.\n');
  printTable([
    ['Runs', 'Heap, kB', 'After a fresh load, kB', 'Compiled code, kB', 'DOM nodes', 'Listeners'],
    ...weights.map(({ runs, live, fresh }) => [
      runs,
      ...[live.dataBytes, fresh.dataBytes, live.codeBytes].map(kilobytes),
      live.nodes,
      live.listeners,
    ]),
  ]);
  const found = growthOf(weights);
  console.log(`Growth: ${found.words}`);

  const planted = growthOf(await measure({ leaks: true, at: checkpoints.slice(0, 2) }));
  console.log(`With a leak of 2 kB, a node and a listener planted in each run: ${planted.words}`);
  if (planted.leaks.includes(false)) throw new Error('The planted leak was not caught.');
} finally {
  await rig.close();
}
