// Every script byte that Chromium fetches for a first run, gzipped, beside deep-chat and Persona.
// Bytes do not vary from run to run, so each side is visited once.
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { startRig } from '../browser/rig.js';
import { printTable, printTarget } from '../figures.js';
import { sides } from '../streaming/sides.js';
import { deltasOf, streamDeltas, wires } from '../streaming/wires.js';
import { budget } from './budget.js';
import { bundle } from './bundle.js';
import { compositionOf } from './composition.js';
import { fetchedDuring, totalOf } from './fetched.js';
import { answer, ourSite, ours } from './ours.js';

const peers = ['deep-chat', 'persona'];

/** Neither peer plans in the page, so each only streams the answer. */
const peer = {
  async run(page) {
    await page.waitForFunction(() => window.ask);
    await page.evaluate(() => window.ask());
    await page.locator('li', { hasText: 'There is nothing to send back.' }).waitFor();
  },
};

const site = await ourSite();
const rig = await startRig({
  ...site,
  pages: { ...site.pages, ...Object.fromEntries(peers.map((name) => [`/${name}`, sides[name].page])) },
  routes(app) {
    site.routes(app);
    app.post('/answer/:wire/*', async ({ req, env }) => {
      await streamDeltas(env.outgoing, wires[req.param('wire')], deltasOf(answer));
      return RESPONSE_ALREADY_SENT;
    });
  },
});
const found = {};
try {
  for (const name of [...Object.keys(ours), ...peers]) {
    const side = ours[name] ?? peer;
    const page = await rig.newPage();
    const first = await fetchedDuring(page, () => page.goto(`/${name}`).then(() => side.run(page)));
    const again =
      side.restored && (await fetchedDuring(page, () => page.reload().then(() => side.restored(page))));
    found[name] = { first, more: again?.filter((file) => !first.some(({ name }) => name === file.name)) };
    await page.close();
  }
} finally {
  await rig.close();
}

const kilobytes = (name) => totalOf(found[name].first);
console.log('A scripted model. The peers stream the same answer, with no plan and no approval.\n');
printTable([
  [
    'Side',
    'Scripts, kB',
    'Files',
    'Style sheets, kB',
    "Of deep-chat's",
    "Of Persona's",
    'More after a reload, kB',
  ],
  ...Object.entries(found).map(([name, { first, more }]) => [
    name,
    kilobytes(name).toFixed(1),
    first.filter(({ type }) => type === 'script').length,
    totalOf(first, 'style').toFixed(1),
    ...peers.map((other) => (kilobytes(name) / kilobytes(other)).toFixed(2)),
    more ? totalOf(more).toFixed(1) : '',
  ]),
]);
for (const [name, { first }] of Object.entries(found))
  console.log(`${name}: ${first.map((file) => `${file.name} ${(file.bytes / 1000).toFixed(1)}`).join(', ')}`);

const made = {};
for (const name of Object.keys(ours)) {
  const chunks = await bundle(name);
  const chunkOf = (file) => {
    const chunk = chunks.find(({ fileName }) => fileName === file.name);
    if (!chunk) throw new Error(`${file.name} is not what the sources give now. Run npm run build.`);
    return chunk;
  };
  made[name] = compositionOf(found[name].first.map(chunkOf));
}
console.log();
printTable([
  ['Made of', 'Widget, kB', 'Headless, kB'],
  ...[...made.widget].map(([part, size]) => [
    part,
    size.toFixed(1),
    made.headless.get(part)?.toFixed(1) ?? '',
  ]),
]);

for (const [name, most] of Object.entries(budget))
  printTarget(
    kilobytes(name) <= most,
    `${name} within its budget of ${most} kB`,
    `${kilobytes(name).toFixed(1)} kB`,
  );
