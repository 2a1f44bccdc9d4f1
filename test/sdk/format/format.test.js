import { readdirSync, readFileSync } from 'node:fs';
import { defineSubAgent, defineWorkflow, memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, test, vi } from 'vitest';
import { callsOf, plan, results, revise, start, tool, when } from '../support.js';

// The fixtures are what format 1 wrote. They are never edited or made again: every release must open them.
const folder = new URL('../../fixtures/format-1/', import.meta.url);
const answer = 'Refunded **A-1**.';

async function openFixture(name, replies, more = {}) {
  const { records } = JSON.parse(readFileSync(new URL(`${name}.json`, folder)));
  const journal = memoryJournal();
  await journal.append('["default","",""]', { id: 'old', title: '', createdAt: 1, updatedAt: 1 }, 0, records);
  const options = { journal, name: 'default', recovery: { oldAfterMs: 0 }, ...more };
  return { ...(await start(replies, options)), records };
}

/** The old records are as they were, and a format 2 record comes before anything new. */
async function expectMigrated({ session, records }) {
  const now = (await session.export()).records;
  expect(now.slice(0, records.length)).toEqual(records);
  const added = now.slice(records.length);
  expect([added[0], added.filter(({ type }) => type === 'format').length]).toMatchObject([
    { type: 'format', version: 2 },
    1,
  ]);
}

/** The tools of the fixtures. `made` lists every execution. */
function openShop() {
  const made = [];
  const run =
    (name, resultOf) =>
    (args, { idempotencyKey: key }) => {
      made.push({ name, args, key });
      return resultOf(args);
    };
  const simple = (name, effect, result, more) =>
    tool(
      name,
      effect,
      run(name, ({ id }) => result ?? id),
      more,
    );
  const step = (name, more) => ({ name, needsApproval: false, execute: run(name, () => 'ok'), ...more });
  const tools = [
    simple('orders', 'read', ['A-1', 'A-2', 'A-3']),
    simple('refund', 'write', undefined, { needsApproval: true }),
    simple('notify', 'write', 'sent'),
    simple('label', 'idempotent', 'labelled'),
    defineWorkflow({
      name: 'desk',
      description: 'The desk.',
      steps: [step('pay'), step('file', { effect: 'idempotent' }), step('mail')],
    }),
    defineSubAgent({
      name: 'courier',
      description: 'courier',
      instructions: 'courier',
      tools: [
        simple('book', 'write', 'booked'),
        simple('track', 'read', 'T-1'),
        simple('confirm', 'write', 'ok'),
      ],
    }),
  ];
  return { tools, made };
}

const plansIn = (parts = []) => parts.flatMap((part) => part.plan ?? plansIn(part.call?.parts));
const stepsIn = (run) => plansIn(run.parts).flatMap(({ steps }) => steps);
const statusesIn = (run) =>
  stepsIn(run)
    .map(({ status }) => status)
    .join(' ');

const outdated = 'plans are now scripts';
const tell = "await notify({ text: 'Refunded' });";
const refundEach = 'for (const id of await orders({})) await refund({ id });';

/**
 * `stored` and `closed` are the old steps' statuses before and after. `replies` write what is left, and at times
 * the writes already made too, as a careless model would. In `made`, a star marks a call under its stored key.
 */
const unfinished = {
  'mid-plan': {
    stored: 'succeeded running pending pending',
    closed: 'succeeded skipped skipped skipped',
    replies: [{ expect: outdated, ...revise("await refund({ id: 'A-1' });", tell) }],
    asked: ['approval'],
    made: ['refund A-1', 'notify'],
  },
  'awaiting-approval': {
    stored: 'succeeded succeeded waiting pending',
    closed: 'succeeded succeeded succeeded skipped',
    replies: [{ expect: outdated, ...revise("await refund({ id: 'A-1' });", tell) }],
    asked: ['approval'],
    made: ['refund A-1 *', 'notify'],
  },
  'unknown-outcome': {
    stored: 'succeeded succeeded succeeded running',
    closed: 'succeeded succeeded succeeded succeeded',
    asked: ['unknown-outcome'],
    made: [],
  },
  'mid-for-each': {
    stored: 'succeeded running pending',
    closed: 'succeeded succeeded skipped',
    replies: [{ expect: outdated, ...revise(refundEach, tell) }],
    asked: ['unknown-outcome'],
    made: ['refund A-3 *', 'orders', 'notify'],
  },
  'approved-ahead': {
    stored: 'running pending',
    closed: 'succeeded succeeded',
    made: ['label A-1 *', 'refund A-1 *'],
  },
  // A write does not pass a step that never ran, so its approval lapses and the script's write asks again.
  'approved-behind-read': {
    stored: 'running pending pending',
    closed: 'succeeded skipped skipped',
    replies: [{ expect: outdated, ...revise('await orders({});', "await refund({ id: 'A-1' });") }],
    asked: ['approval'],
    made: ['label A-1 *', 'orders', 'refund A-1'],
  },
  'inside-instruction': {
    stored: 'succeeded running pending',
    closed: 'succeeded skipped skipped',
    replies: [
      {
        expect: outdated,
        ...revise("await notify({ text: 'A-1 is damaged' });", "await refund({ id: 'A-1' });"),
      },
    ],
    asked: ['approval'],
    made: ['refund A-1'],
  },
  'inside-workflow-step': {
    stored: 'succeeded running pending',
    closed: 'succeeded succeeded skipped',
    replies: [{ expect: outdated, ...revise('await desk({});', tell) }],
    made: ['file *', 'mail', 'notify'],
  },
  'sub-agent-mid-plan': {
    stored: 'succeeded running pending',
    closed: 'succeeded succeeded skipped',
    replies: [
      { expect: outdated, ...revise("await book({ id: 'A-1' });", "await confirm({ code: 'T-1' });") },
      'Booked.',
    ],
    made: ['track *', 'confirm'],
  },
  'awaiting-review': {
    options: { reviewPlans: true },
    stored: 'pending pending',
    closed: 'skipped skipped',
    replies: [{ expect: outdated, ...revise(refundEach) }],
    asked: ['plan-review', 'plan-review', 'approval'],
    made: ['orders', 'refund A-1', 'refund A-2', 'refund A-3'],
  },
  'plan-not-accepted': {
    stored: '',
    closed: '',
    replies: [{ expect: 'script', ...plan(refundEach) }],
    asked: ['approval'],
    made: ['orders', 'refund A-1', 'refund A-2', 'refund A-3'],
  },
};

describe('a format 1 session', () => {
  test.each(Object.keys(unfinished))('that is left %s opens whole and finishes', async (name) => {
    const { stored, closed, replies = [], asked = [], made, options } = unfinished[name];
    const shop = openShop();
    const opened = await openFixture(name, [...replies, answer], { tools: shop.tools, ...options });
    const { session, records, model } = opened;
    const shown = stepsIn(session.state.runs[0]);
    const { steps = [] } = records.find(({ type }) => type === 'plan-accepted') ?? {};
    expect([session.state.notice, statusesIn(session.state.runs[0])]).toEqual([undefined, stored]);
    expect(
      shown.map(({ id, title, tool, instruction, args }) => ({ id, title, tool, instruction, args })),
    ).toEqual(
      steps.map(({ id, title, tool, instruction, args }) => ({ id, title, tool, instruction, args })),
    );

    const cards = new Map();
    const choices = { resume: 'resume', 'unknown-outcome': 'happened' };
    const answerCards = ({ pending }) => {
      for (const { id, kind } of pending.filter(({ id }) => !cards.has(id))) {
        cards.set(id, kind);
        session.respond(id, choices[kind] ?? 'approve');
      }
    };
    session.subscribe(answerCards);
    await session.resume();

    model.assertDone();
    const [run] = session.state.runs;
    expect(run).toMatchObject({ status: 'completed', input: 'Refund what arrived damaged', text: answer });
    const statuses = stepsIn(run).map(({ status }) => status);
    expect(statuses.slice(0, steps.length).join(' ')).toBe(closed);
    expect(statuses.slice(steps.length).filter((status) => status !== 'succeeded')).toEqual([]);
    const isStored = (key) => JSON.stringify(records).includes(`"${key}"`);
    const named = ({ name, args, key }) => [name, args.id, isStored(key) && '*'].filter(Boolean).join(' ');
    expect(shop.made.map(named)).toEqual(made);
    expect([...cards.values()].filter((kind) => kind !== 'resume')).toEqual(asked);
    await expectMigrated(opened);

    const again = await opened.reopen();
    expect([again.session.state.notice, again.session.state.runs]).toEqual([undefined, session.state.runs]);
  });

  /** Opening changes nothing. The next message reaches the model with the old work, and runs none of it again. */
  async function expectToCarryOn(opened, made, told) {
    const { session, records, model } = opened;
    expect([session.state.notice, (await session.export()).records]).toEqual([undefined, records]);
    const { runs } = session.state;
    expect((await session.send('Thank you')).text).toBe('Gladly.');
    expect([session.state.runs.slice(0, -1), made]).toEqual([runs, []]);
    expect(JSON.stringify(model.requests[0].messages)).toContain(told);
    await expectMigrated(opened);
  }

  test('that is finished is shown as stored, and carries on', async () => {
    const { tools, made } = openShop();
    const opened = await openFixture('finished', ['Gladly.'], { tools });
    const { title, runs } = opened.session.state;
    expect([title, runs[0].status, runs[0].text]).toEqual(['Damaged orders', 'completed', answer]);
    expect(runs[0].parts).toMatchObject([
      { kind: 'reasoning', text: 'This needs a plan.' },
      { plan: { goal: 'Refund damaged orders', done: 4, total: 4, scripts: [{ source: undefined }] } },
    ]);
    expect(stepsIn(runs[0])[3].calls[0].args).toEqual({ text: '已退款 ["A-1"]' });
    await expectToCarryOn(opened, made, answer);
  });

  test('that is finished with setbacks shows the cause of each, and carries on', async () => {
    const { tools, made } = openShop();
    const opened = await openFixture('finished-with-setbacks', ['Gladly.'], { tools });
    const [revised, ruled, limited] = opened.session.state.runs;
    const causeOf = (code, words) => ({ code, message: expect.stringContaining(words) });
    expect(stepsIn(revised)).toMatchObject([
      { status: 'failed', abandoned: true, error: causeOf('tool_error', 'The archive is closed.') },
      { status: 'skipped', abandoned: true, error: causeOf('blocked', 'List orders') },
      { status: 'succeeded', abandoned: false, revision: 1, result: ['A-1'] },
      { status: 'denied', error: causeOf('denied', 'It was refunded in cash') },
      { status: 'skipped', error: causeOf('blocked', 'Refund A-1') },
    ]);
    expect(ruled.parts).toMatchObject([
      { call: { error: causeOf('rule_denied', 'Greetings are not sent.') } },
    ]);
    expect(limited).toMatchObject({ status: 'limited', reason: 'limit_identical_calls' });
    await expectToCarryOn(opened, made, 'It was refunded in cash');
  });

  test('whose workflow awaits a supervisor opens whole and finishes', async () => {
    const pay = vi.fn();
    const steps = [
      { name: 'kind', prompt: () => 'Classify', classify: ['refund'] },
      { name: 'boss', approve: () => 'Refund ¥1,200', by: 'outside' },
      { name: 'pay', needsApproval: false, execute: pay },
    ];
    const approver = { send: vi.fn(), check: vi.fn(), intervalMs: 5 };
    const tools = [defineWorkflow({ name: 'desk', description: 'The desk.', steps })];
    const opened = await openFixture('awaiting-supervisor', [answer], { tools, approver, recovery: {} });
    const { session } = opened;
    expect(session.state.notice).toBeUndefined();
    expect(session.state.pending).toMatchObject([{ kind: 'outside-approval', summary: 'Refund ¥1,200' }]);
    expect(session.state.runs[1]).toMatchObject({
      parts: [{ question: 'Which colour?', answer: 'Blue' }],
      unverifiedFigures: [{ text: '35' }],
      usage: { cost: { currency: 'USD' } },
    });

    approver.check.mockReturnValue({ approved: true });
    await when(session, ({ runs }) => runs[0].status === 'completed');
    expect([pay.mock.calls.length, approver.send.mock.calls]).toEqual([1, []]);
    await expectMigrated(opened);
  });

  test('with a tool paused inside a sub-agent opens whole and finishes', async () => {
    const lookup = tool('lookup', 'read');
    const book = tool('book', 'write', (_, { answers }) => `Booked for ${answers}`);
    const subAgent = (name, more) => defineSubAgent({ name, description: name, instructions: name, ...more });
    const model = scriptedModel([{ expect: 'Booked for Monday', text: 'Monday it is.' }]);
    const tools = [subAgent('weather'), subAgent('courier', { tools: [lookup, book], model })];
    const opened = await openFixture('inside-sub-agent', () => answer, { tools, recovery: {} });
    const { session, records, model: parent } = opened;
    expect(session.state.notice).toBeUndefined();
    expect(callsOf(session)).toMatchObject([
      { result: 'Dry all week.', subAgent: { title: 'Weather', background: true } },
      { status: 'waiting', parts: [{ call: { result: 'A-1' } }, { call: { tool: 'book' } }] },
    ]);
    const [question] = session.state.pending;
    expect(question).toMatchObject({ question: 'Which day?', from: 'Book', subAgent: 'Courier' });

    await session.respond(question.id, 'Monday');
    await when(session, ({ runs }) => runs[0].status === 'completed');
    const started = records.findLast(({ type }) => type === 'call-started');
    expect([lookup.calls, book.keys]).toEqual([[], [started.key]]);
    expect(results(parent.requests[0])).toMatchObject([
      { id: 'weather-1' },
      { result: 'Dry all week.' },
      { result: 'Monday it is.', writes: [{ tool: 'book', status: 'succeeded' }] },
    ]);
    await expectMigrated(opened);
  });

  test('is tested above for every fixture', () => {
    const others = ['finished', 'finished-with-setbacks', 'awaiting-supervisor', 'inside-sub-agent'];
    const files = [...Object.keys(unfinished), ...others].map((name) => `${name}.json`);
    expect(readdirSync(folder).sort()).toEqual(files.sort());
  });
});
