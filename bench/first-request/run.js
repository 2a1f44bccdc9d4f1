// The time from Send until the model request reaches the server, on a cold cache over a slow 4G link, beside the
// last release. Takes the number of rounds.
import { setTimeout as sleep } from 'node:timers/promises';
import { scriptedModel } from '../../dist/sdk/testing/index.js';
import { startRig } from '../browser/rig.js';
import { printTable, spread } from '../figures.js';
import { widgetPage } from '../size/ours.js';
import { releaseCommit, releaseFiles } from './release.js';

const rounds = Number(process.argv[2] ?? 5);
/** Throughput is in bytes a second. Chromium adds the latency to each response. */
const slow4G = {
  offline: false,
  latency: 150,
  downloadThroughput: 1_600_000 / 8,
  uploadThroughput: 750_000 / 8,
};
const message = 'Refund my damaged orders';

/** Each side's folder on the site. */
const sides = { ours: 'agent-chat', release: 'release' };
/** `history` is the proxy's answer when it is asked who is signed in. The release never asks. */
const visitors = [
  { name: 'Types for 2 s, no sign-in', typingMs: 2000, history: 'browser' },
  { name: 'Types for 2 s, signed in', typingMs: 2000, history: 'user' },
  { name: 'Pastes and sends at once, no sign-in', typingMs: 0, history: 'browser' },
];

const model = scriptedModel(() => 'Done.');
let history;
let onModelRequest;
const rig = await startRig({
  gzip: true,
  folders: { page: new URL('../size/page/', import.meta.url), release: releaseFiles() },
  pages: Object.fromEntries(
    Object.entries(sides).map(([side, folder]) => [`/${side}`, widgetPage({ folder })]),
  ),
  identity: (context) => context.json({ id: 'visitor', history }, 200, { 'agent-chat-proxy': '1' }),
  routes: (app) =>
    app.post('/model/*', ({ req }) => {
      onModelRequest(performance.now());
      return model.handler(req.raw);
    }),
});

/** Keys go by the clock, so that a busy page does not lengthen the time that it has to load in. */
async function type(page, typingMs) {
  const start = performance.now();
  const pieces = typingMs ? [...message] : [message];
  for (const [index, piece] of pieces.entries()) {
    await page.keyboard.insertText(piece);
    await sleep(Math.max(0, start + (typingMs * (index + 1)) / pieces.length - performance.now()));
  }
}

async function visit(side, visitor) {
  history = visitor.history;
  const page = await rig.newPage();
  const network = await page.context().newCDPSession(page);
  await network.send('Network.enable');
  await network.send('Network.emulateNetworkConditions', slow4G);
  await page.goto(`/${side}`, { waitUntil: 'commit' });
  // The visitor starts as soon as there is a field, which leaves the page no idle time.
  const shown = await page.waitForFunction(function focusField(root = document) {
    const field = root.querySelector('textarea');
    field?.focus();
    if (field && root.activeElement === field) return performance.now();
    return [...root.querySelectorAll('*')]
      .map((each) => each.shadowRoot && focusField(each.shadowRoot))
      .find(Boolean);
  }, undefined);
  await type(page, visitor.typingMs);

  const requested = new Promise((resolve) => {
    onModelRequest = resolve;
  });
  const sentAt = performance.now();
  await page.keyboard.press('Enter');
  await page.getByRole('paragraph').getByText('Done.').first().waitFor();
  const times = { fieldMs: await shown.jsonValue(), requestMs: (await requested) - sentAt };
  await page.close();
  return times;
}

const found = visitors.map((visitor) => ({ visitor, ours: [], release: [] }));
try {
  for (let round = 0; round < rounds; round++)
    for (const row of found)
      for (const side of round % 2 ? ['ours', 'release'] : ['release', 'ours'])
        row[side].push(await visit(side, row.visitor));
} finally {
  await rig.close();
}

const cell = (visits, figure) => spread(visits.map(figure), 0);
console.log(
  `A cold cache, 1.6 Mbit/s, a round trip of 150 ms, gzip, and a scripted model. The release is ${releaseCommit}.`,
);
console.log(`A cell gives the median and the range of ${rounds} rounds, in ms.\n`);
printTable([
  ['Visitor', 'Send to request: ours', 'Release', 'Page load to field: ours', 'Release'],
  ...found.map(({ visitor, ours, release }) => [
    visitor.name,
    ...[ours, release].map((visits) => cell(visits, ({ requestMs }) => requestMs)),
    ...[ours, release].map((visits) => cell(visits, ({ fieldMs }) => fieldMs)),
  ]),
]);
