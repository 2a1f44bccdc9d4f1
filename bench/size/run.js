// Every script byte that Chromium fetches, gzipped, before the visitor acts and for a whole run, beside deep-chat and
// Persona. Bytes do not vary from run to run, so each page is visited once.
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { startRig } from '../browser/rig.js';
import { printTable } from '../figures.js';
import { sides } from '../streaming/sides.js';
import { deltasOf, streamDeltas, wires } from '../streaming/wires.js';
import { budget } from './budget.js';
import { bundle } from './bundle.js';
import { compositionOf } from './composition.js';
import { fetchedDuring, totalOf } from './fetched.js';
import { answer, ourSite, ourVisits } from './ours.js';

const peerPages = {
  '/deep-chat': sides['deep-chat'].page,
  '/persona': sides.persona.page,
  '/persona-launcher': `<script src="/persona/install.global.js" data-api-url="/answer/persona"></script>`,
};

const isReady = (page) => page.waitForFunction(() => window.ask);

/** Neither peer plans in the page, so each only streams the answer. */
async function streamAnswer(page) {
  await isReady(page);
  await page.evaluate(() => window.ask());
  await page.locator('li', { hasText: 'There is nothing to send back.' }).waitFor();
}

const peersDoing = (act) => ({
  'deep-chat': { path: '/deep-chat', act },
  Persona: { path: '/persona', act },
});

/** The peers' counterpart of each of our visits. deep-chat has no launcher, and neither runs without its widget. */
const peerVisits = {
  launcher: {
    Persona: { path: '/persona-launcher', act: (page) => page.getByRole('button').first().waitFor() },
  },
  panel: peersDoing(isReady),
  widget: peersDoing(streamAnswer),
};

const site = await ourSite();
const rig = await startRig({
  ...site,
  pages: { ...site.pages, ...peerPages },
  routes(app) {
    site.routes(app);
    app.post('/answer/:wire/*', async ({ req, env }) => {
      await streamDeltas(env.outgoing, wires[req.param('wire')], deltasOf(answer));
      return RESPONSE_ALREADY_SENT;
    });
  },
});

async function measure({ path, act, restored }) {
  const page = await rig.newPage();
  const files = await fetchedDuring(page, () => page.goto(path).then(() => act(page)));
  const again = restored && (await fetchedDuring(page, () => page.reload().then(() => restored(page))));
  await page.close();
  return { files, afterReload: again?.filter((file) => !files.some(({ name }) => name === file.name)) };
}

const found = [];
try {
  for (const [name, visit] of Object.entries(ourVisits))
    for (const [side, each] of Object.entries({ ours: visit, ...peerVisits[name] }))
      found.push({ name, title: visit.title, side, ...(await measure(each)) });
} finally {
  await rig.close();
}

const oursIn = (visit) => found.find(({ name }) => name === visit).files;
const scriptsOf = (files) => files.filter(({ type }) => type === 'script');
console.log('A scripted model. The peers stream the same answer, with no plan and no approval.\n');
printTable([
  [
    'Visit',
    'Side',
    'Scripts, kB',
    'Of which prefetched',
    'Files',
    'Style sheets, kB',
    'Ours ÷ this',
    'Budget, kB',
    'More after a reload, kB',
  ],
  ...found.map(({ name, title, side, files, afterReload }) => [
    side === 'ours' ? title : '',
    side,
    totalOf(files).toFixed(1),
    totalOf(files.filter(({ isPrefetch }) => isPrefetch)).toFixed(1),
    scriptsOf(files).length,
    totalOf(files, 'style').toFixed(1),
    ...(side === 'ours' ? ['', budget[name]] : [(totalOf(oursIn(name)) / totalOf(files)).toFixed(2), '']),
    afterReload ? totalOf(afterReload).toFixed(1) : '',
  ]),
]);
for (const { name, side, files } of found) {
  const sizes = files.map((file) => `${file.name} ${(file.bytes / 1000).toFixed(1)}`);
  console.log(`${name}, ${side}: ${sizes.join(', ')}`);
}

const made = {};
for (const name of Object.keys(ourVisits)) {
  const chunks = await bundle(name === 'headless' ? name : 'widget');
  const chunkOf = (file) => {
    const chunk = chunks.find(({ fileName }) => fileName === file.name);
    if (!chunk) throw new Error(`${file.name} is not what the sources give now. Run npm run build.`);
    return chunk;
  };
  made[name] = compositionOf(oursIn(name).map(chunkOf));
}
const parts = new Set([made.widget, ...Object.values(made)].flatMap((sizes) => [...sizes.keys()]));
console.log();
printTable([
  ['Made of, kB', ...Object.keys(made)],
  ...[...parts].map((part) => [
    part,
    ...Object.values(made).map((sizes) => sizes.get(part)?.toFixed(1) ?? ''),
  ]),
]);
