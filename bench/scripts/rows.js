// The main thread's longest task in Chromium, over a whole run whose script groups the rows of one large result.
import { scriptedModel } from '../../dist/sdk/testing/index.js';
import { traceTasks } from '../browser/main-thread.js';
import { startRig } from '../browser/rig.js';
import { printTable, spread } from '../figures.js';

const rounds = 3;
const rowCount = 50_000;
const script = `// Add up the orders of each region
const totals = {};
for (const order of await listOrders({})) totals[order.region] = (totals[order.region] ?? 0) + order.cents;
return totals;`;
const pages = {
  '/headless': '',
  '/widget': '<agent-chat endpoint="/model" style="height: 700px"></agent-chat>',
};

async function measure(rig, path) {
  // Only a profile keeps IndexedDB on disk. A new one has no compiled code, as on a first visit.
  const profile = await rig.newProfile();
  try {
    const page = await profile.newPage();
    await page.goto(path);
    await page.evaluate(async (count) => {
      window.run = await (await import('/scripts/page.js')).prepare(count);
    }, rowCount);
    const stopTracing = await traceTasks(page);
    await page.evaluate(() => window.run());
    return (await stopTracing()).map(({ cpuMs }) => cpuMs);
  } finally {
    await profile.close();
  }
}

export async function groupRows() {
  // The answer is what the model was told, so that the page can check the totals.
  const model = scriptedModel(({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === 'tool'
      ? content.split('\n\n<status>')[0]
      : { plan: { goal: 'Revenue by region', script } };
  });
  const rig = await startRig({
    pages,
    folders: { scripts: new URL('./', import.meta.url) },
    routes: (app) => app.post('/model/chat/completions', ({ req }) => model.handler(req.raw)),
  });
  const found = Object.keys(pages).map((path) => ({ path, runs: [] }));
  try {
    for (let round = 0; round < rounds; round++)
      for (const { path, runs } of found) runs.push(await measure(rig, path));
  } finally {
    await rig.close();
  }

  const longest = (runs) => runs.map((tasks) => Math.max(...tasks));
  console.log(`### Grouping ${rowCount} rows, with IndexedDB on disk, ${rounds} rounds of thread CPU time\n`);
  printTable([
    ['Page', 'Longest task, ms', 'Tasks over 50 ms', 'All tasks, ms'],
    ...found.map(({ path, runs }) => [
      path.slice(1),
      spread(longest(runs), 0),
      spread(
        runs.map((tasks) => tasks.filter((ms) => ms > 50).length),
        0,
      ),
      spread(
        runs.map((tasks) => tasks.reduce((sum, ms) => sum + ms)),
        0,
      ),
    ]),
  ]);
}
