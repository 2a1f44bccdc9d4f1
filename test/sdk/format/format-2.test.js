import { readdirSync, readFileSync } from 'node:fs';
import { memoryJournal } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { start, when } from '../support.js';
import { openShop } from './shop.js';

// Each fixture is what format 2 gave a journal, up to the end of one append: the session's records and its `info`.
// They are never edited or made again, because every release must open them.
const fixtures = new URL('../../fixtures/', import.meta.url);
const read = (path) => JSON.parse(readFileSync(new URL(path, fixtures)));
const namesIn = (folder) => readdirSync(new URL(folder, fixtures)).map((file) => `${folder}/${file}`);
const request = 'Refund what arrived damaged';

async function openFixture(name) {
  const { info, records } = read(`format-2/${name}.json`);
  const journal = memoryJournal();
  await journal.append('["default","",""]', info, 0, records);
  const { made, options } = openShop();
  const reply = ({ messages }) => (JSON.stringify(messages[1]).includes('Which are') ? '["A-1"]' : 'Done.');
  const opened = await start(reply, { ...options, journal, name: 'default', recovery: { oldAfterMs: 0 } });
  expect(opened.session.state.notice).toBeUndefined();
  // A star marks a call under its stored idempotency key.
  const stored = JSON.stringify(records);
  const listMade = () => made.map(({ call, key }) => (stored.includes(`"${key}"`) ? `${call} *` : call));
  return { ...opened, approver: options.approver, records, listMade };
}

/** The old records are as they were, and a reload shows the same. */
async function expectKept({ session, records, reopen }) {
  expect((await session.export()).records.slice(0, records.length)).toEqual(records);
  const { runs } = session.state;
  const again = (await reopen()).session.state;
  expect([again.notice, again.runs]).toEqual([undefined, runs]);
}

const workIn = (parts = []) =>
  parts.flatMap(({ plan, call }) => plan?.steps ?? (call ? [call, ...workIn(call.parts)] : []));
/** Each run's status, with those of its steps and calls. */
const outline = ({ runs }) =>
  runs.map((run) => `${run.status}(${workIn(run.parts).map(({ status }) => status)})`).join(' ');

const allRefunds = ['refund A-1 49 *', 'refund A-2 32 *', 'refund A-3 18 *'];

/** `asked` lists the cards other than "resume", and `made` all that is run from there on. */
const unfinished = {
  'awaiting-model': { shown: 'running()', made: [] },
  'awaiting-review': {
    shown: 'waiting(pending,pending)',
    asked: ['plan-review', 'approval'],
    made: ['orders', 'refund A-1 49', 'refund A-2 32', 'refund A-3 18'],
  },
  'mid-read': {
    shown: 'running(running,pending,pending)',
    asked: ['approval'],
    made: ['orders *', 'refund A-1 49'],
  },
  'inside-ask-model': {
    shown: 'running(succeeded,running,pending)',
    asked: ['approval'],
    made: ['refund A-1 49'],
  },
  'awaiting-approval': {
    shown: 'waiting(succeeded,succeeded,waiting)',
    asked: ['approval'],
    made: allRefunds,
  },
  'asked-about-card': {
    shown: 'waiting(succeeded,waiting) completed()',
    asked: ['approval'],
    made: allRefunds,
  },
  // The visitor unticked A-2, and corrected A-3 from $18 to $9.
  'approved-with-changes': {
    shown: 'running(succeeded,succeeded,running)',
    made: ['refund A-1 49 *', 'refund A-3 9 *'],
  },
  imported: {
    shown: 'waiting(succeeded,succeeded,pending)',
    asked: ['approval'],
    made: ['refund A-1 49 *', 'refund A-3 9 *'],
  },
  'unknown-outcome': {
    shown: 'running(succeeded,succeeded,running)',
    asked: ['unknown-outcome'],
    made: ['refund A-3 9 *'],
  },
  'asked-after-reload': {
    shown: 'waiting(succeeded,succeeded,waiting)',
    asked: ['unknown-outcome'],
    made: ['refund A-3 9 *'],
  },
  // The tool's `undo` is given the field that `toModel` hides.
  'mid-undo': {
    shown: 'completed(succeeded,succeeded,succeeded) running(running,pending)',
    asked: ['unknown-outcome'],
    made: ['undo-DE00 A-1 49'],
  },
  'mid-task': { shown: 'running(succeeded,running)', asked: ['unknown-outcome'], made: [] },
  // Its `reconcile` says that the job is in progress, and `execute` finishes only if it finds the job in its memory.
  'mid-job': { shown: 'running(running)', made: ['print *'] },
  'mid-navigation': { shown: 'running(succeeded,succeeded,pending)', made: ['notify A-2'] },
  'after-outage': { shown: 'running(succeeded,pending,pending)', made: ['orders *', 'notify A-2'] },
  'awaiting-supervisor': {
    shown: 'waiting(waiting,waiting)',
    asked: ['outside-approval'],
    made: ['pay', 'file', 'mail'],
  },
  'inside-workflow': { shown: 'running(running,succeeded,succeeded,running)', made: ['file *', 'mail'] },
  'inside-sub-agent': {
    shown: 'waiting(succeeded,waiting,succeeded,waiting)',
    asked: ['question'],
    made: ['book A-1 *'],
  },
  'upgraded-from-format-1': {
    shown: 'waiting(succeeded,skipped,skipped,skipped,pending,waiting)',
    asked: ['approval'],
    made: ['notify A-1 *', 'refund A-1 49 *'],
  },
};

const item = (summary, outcome) => ({ summary: expect.stringContaining(summary), outcome });

/** What each state holds, and `told`, which the model must read of it with the next message. */
const finished = {
  finished: {
    told: 'The box was wet.',
    title: 'Damaged orders',
    reports: [{ comment: 'Please call me.' }],
    runs: [
      {
        input: request,
        text: 'Refunded **A-1**.',
        attachments: [{ name: 'note.txt', text: 'The box was wet.' }],
        parts: [{ text: 'This needs a plan.' }, { plan: { done: 3, total: 3 } }],
        sources: [{ title: 'Order book' }],
        usage: { cost: { currency: 'USD' } },
        rating: 'down',
        ratingComment: 'A-2 was damaged too.',
        receipt: {
          changed: [],
          notChanged: [
            item('$49 for A-1', 'undone'),
            item('$32 for A-2', 'denied'),
            item('$9 for A-3', 'undone'),
          ],
        },
      },
      { status: 'completed', undoes: expect.any(String) },
    ],
  },
  'finished-with-setbacks': {
    told: 'It was refunded in cash',
    runs: [
      {
        text: 'Nothing was refunded.',
        parts: [
          {
            plan: {
              steps: [
                { abandoned: true, error: { code: 'tool_error' } },
                { status: 'denied', error: { fields: { reason: 'It was refunded in cash' } } },
              ],
            },
          },
        ],
      },
      { status: 'completed', text: 'Hello.' },
      { status: 'completed', text: 'I stopped there.' },
      { status: 'failed', reason: 'navigation_failed' },
      { status: 'stopped', receipt: { unknown: [{ tool: 'print' }] } },
    ],
  },
  'finished-with-edit': {
    told: 'Here they are.',
    runs: [
      { input: 'Open my orders', earlierWrites: [{ tool: 'notify', status: 'succeeded' }] },
      { status: 'completed', externalCall: { tool: 'orders' } },
    ],
  },
  'finished-with-sub-agents': {
    told: 'Dry all week.',
    runs: [
      {
        parts: [
          { call: { result: 'Dry all week.', subAgent: { background: true } } },
          { call: { parts: [{ call: { tool: 'pack' } }, { call: { parts: [{ answer: 'Monday' }] } }] } },
          { kind: 'text', text: 'Wait.' },
        ],
        receipt: { changed: [{ tool: 'pack' }, { tool: 'book' }] },
      },
    ],
  },
};

describe('a format 2 session', () => {
  test.each(Object.keys(unfinished))('that is left %s opens whole and finishes', async (name) => {
    const { shown, asked = [], made } = unfinished[name];
    const opened = await openFixture(name);
    const { session } = opened;
    expect(outline(session.state)).toBe(shown);

    const cards = new Map();
    const choices = { resume: 'resume', 'unknown-outcome': 'happened', question: 'Monday' };
    const answerCards = ({ pending }) => {
      for (const { id, kind } of pending.filter(({ id }) => !cards.has(id))) {
        cards.set(id, kind);
        if (kind === 'outside-approval') opened.approver.check = () => ({ approved: true });
        else session.respond(id, choices[kind] ?? 'approve');
      }
    };
    session.subscribe(answerCards);
    answerCards(session.state);
    await when(session, ({ runs }) => runs.every(({ status }) => !/queued|running|waiting/.test(status)));

    const setbacks = (text) => text.match(/\w+/g).filter((status) => !/completed|succeeded/.test(status));
    expect(setbacks(outline(session.state))).toEqual(shown.match(/skipped/g) ?? []);
    expect(opened.listMade()).toEqual(made);
    expect([...cards.values()].filter((kind) => kind !== 'resume')).toEqual(asked);
    await expectKept(opened);
  });

  test.each(Object.keys(finished))('that is %s is shown as stored, and carries on', async (name) => {
    const { told, ...state } = finished[name];
    const opened = await openFixture(name);
    const { session, model, records } = opened;
    expect(session.state).toMatchObject({ ...state, pending: [] });
    expect((await session.export()).records).toEqual(records);

    expect((await session.send('Thank you')).text).toBe('Done.');
    expect(JSON.stringify(model.requests[0].messages)).toContain(told);
    expect(opened.listMade()).toEqual([]);
    await expectKept(opened);
  });

  test('that was stopped before its job was cancelled sends the cancel, and nothing else', async () => {
    const opened = await openFixture('cancel-owed');
    expect(outline(opened.session.state)).toBe('stopped(unknown)');
    await expect.poll(async () => (await opened.agent.sessions())[0].activity).toBeUndefined();
    expect(opened.listMade()).toEqual(['cancel-print *']);
    await expectKept(opened);
  });
});

test('a format 2 saved task is listed, finds its tools unchanged, and runs with no model', async () => {
  const { agent, session, model, listMade } = await openFixture('saved-task');
  const [task] = await agent.tasks();
  expect(await agent.checkTask(task)).toMatchObject({ inputs: [{ name: 'least', value: 30 }], changes: [] });
  expect((await session.runTask(task, { inputs: { least: 40 } })).status).toBe('completed');
  expect([listMade(), model.requests]).toEqual([['orders', 'notify A-1'], []]);
});

describe('the format 2 fixtures', () => {
  test('are all tested above', () => {
    const names = [...Object.keys(unfinished), ...Object.keys(finished), 'cancel-owed', 'saved-task'];
    expect(namesIn('format-2').sort()).toEqual(names.map((name) => `format-2/${name}.json`).sort());
  });

  test('hold every type of event that is stored', () => {
    const source = readFileSync(new URL('../../../src/sdk/format/events.ts', import.meta.url), 'utf8');
    const [tables] = /^const sessionEvents.*^export const runEvent/ms.exec(source);
    const types = [...tables.matchAll(/^ {2}'?([\w-]+)'?:/gm)].map(([, type]) => type);
    const typesIn = (folder) => namesIn(folder).flatMap((path) => read(path).records.map(({ type }) => type));
    // Only format 1 wrote these. `damaged` is made by reading, and a saved task's record is no event.
    const ofFormat1 = ['step-prepared', 'step-screened'];
    expect(typesIn('format-1')).toEqual(expect.arrayContaining(ofFormat1));
    expect(new Set([...typesIn('format-2'), ...ofFormat1, 'damaged'])).toEqual(new Set([...types, 'task']));
  });
});
