// Reload to a usable panel: ours from IndexedDB on disk, beside deep-chat from memory.
import { countCpu } from '../browser/main-thread.js';
import { startRig } from '../browser/rig.js';
import { median, printTable, spread } from '../figures.js';
import { mixed } from './exchanges.js';
import { deepChatPanel, ourPanel } from './panels.js';
import { repeatSession, writeSession } from './write-session.js';

const rounds = Number(process.argv[2] ?? 9);
const exchanges = Array.from({ length: 1000 }, (_, number) => mixed(number));
const records = await writeSession(exchanges);

const ours = (name, messages, stored) => ({
  ...ourPanel(name, messages ? exchanges : []),
  ...{ label: 'agent-chat, from IndexedDB', name, messages, stored },
});
const peer = (label, messages, options) => ({
  ...deepChatPanel(messages ? exchanges : [], options),
  ...{ label, messages },
});
const panels = {
  oursEmpty: ours('empty', 0, records.slice(0, 1)),
  ours: ours('long', 2000, records),
  oursTenfold: ours('tenfold', 20_000, repeatSession(records, 10)),
  peerEmpty: peer('deep-chat, from memory', 0),
  peer: peer('deep-chat, from memory', 2000),
  peerPaged: peer('deep-chat, given only the last 20 by loadHistory', 2000, { paged: true }),
};

/** Goes through the real journal, in larger appends than a run makes. */
async function store(page, { name, stored }) {
  await page.evaluate(
    async ([scope, text]) => {
      const journal = (await import('/agent-chat/agent-chat.js')).indexedDbJournal();
      const all = JSON.parse(text);
      const info = { id: 'stored', title: '', createdAt: all[0].at, updatedAt: all.at(-1).at };
      for (let position = 0; position < all.length; position += 100) {
        if (!(await journal.append(scope, info, position, all.slice(position, position + 100))))
          throw new Error('An append was refused.');
      }
    },
    [JSON.stringify([name, '', '']), JSON.stringify(stored)],
  );
}

/** How many messages the widget on the page holds. A paged deep-chat holds only what it has asked for. */
async function countMessages() {
  const peer = document.querySelector('deep-chat');
  if (peer) return peer.getMessages().length;
  const { state } = await document.querySelector('agent-chat').agent.session();
  return state.notice ? -1 : 2 * state.runs.filter(({ status }) => status === 'completed').length;
}

async function load(profile, key) {
  const { composer, messages } = panels[key];
  const page = await profile.newPage();
  await page.goto('/blank');
  const readCpu = await countCpu(page);
  await page.goto(`/${key}`, { waitUntil: 'commit' });
  const timeMs = await (await page.waitForFunction(() => window.usable, null, { polling: 100 })).jsonValue();
  const { cpuMs } = await readCpu();

  const field = page.locator(composer);
  await field.pressSequentially('Hi');
  if ((await field.evaluate((element) => element.value ?? element.textContent)) !== 'Hi')
    throw new Error(`The composer of ${key} took no input.`);
  const held = await page.evaluate(countMessages);
  if (held !== (key === 'peerPaged' ? 20 : messages)) throw new Error(`${key} holds ${held} messages.`);
  await page.close();
  return { timeMs, cpuMs };
}

const keys = Object.keys(panels);
const results = Object.fromEntries(keys.map((key) => [key, []]));
const rig = await startRig({
  pages: { '/blank': '', ...Object.fromEntries(keys.map((key) => [`/${key}`, panels[key].html])) },
  folders: { reload: new URL('.', import.meta.url) },
});
let profile;
try {
  profile = await rig.newProfile();
  const page = await profile.newPage();
  await page.goto('/blank');
  for (const panel of Object.values(panels)) if (panel.stored) await store(page, panel);
  await page.close();
  // Round 0 warms the browser and the disk, and is not counted.
  for (let round = 0; round <= rounds; round++) {
    for (const key of round % 2 ? keys : keys.toReversed()) {
      const result = await load(profile, key);
      if (round) results[key].push(result);
    }
  }
} finally {
  await profile?.close();
  await rig.close();
}

const all = (key, figure = 'timeMs') => results[key].map((result) => result[figure]);
const ratios = (above, below) => above.map((value, round) => value / below[round]);
const lessEmpty = (key, empty) => all(key).map((value) => value - median(all(empty)));
const megabytes = (JSON.stringify(records).length / 1e6).toFixed(1);
console.log(`2,000 messages from a scripted model are ${records.length} records, ${megabytes} MB as JSON.`);
console.log(`20,000 are the same ten times over. Median (range) of ${rounds} loads.\n`);
printTable([
  ['Panel', 'Messages', 'Navigation to usable, ms', 'Main-thread CPU, ms'],
  ...keys.map((key) => [
    panels[key].label,
    panels[key].messages,
    spread(all(key), 0),
    spread(all(key, 'cpuMs'), 0),
  ]),
]);

const speedUp = ratios(all('peer'), all('ours'));
const historyAlone = ratios(lessEmpty('peer', 'peerEmpty'), lessEmpty('ours', 'oursEmpty'));
const growth = ratios(lessEmpty('oursTenfold', 'oursEmpty'), lessEmpty('ours', 'oursEmpty'));
console.log(`Times faster, with each side's empty panel taken off: ${spread(historyAlone, 1)}`);
console.log(`Times faster than the paged deep-chat: ${spread(ratios(all('peerPaged'), all('ours')), 1)}`);
console.log(`Times faster than deep-chat at 2,000 messages: ${spread(speedUp, 1)}`);
console.log(`Times as long for ten times the messages, with the empty panel taken off: ${spread(growth, 1)}`);
