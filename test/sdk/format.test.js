import { readFileSync } from 'node:fs';
import { defineSubAgent, defineWorkflow, memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { expect, test, vi } from 'vitest';
import { callsOf, planOf, results, start, statuses, tool, when } from './support.js';

// The fixtures are what format 1 wrote. They are never edited or made again: every release must open them.
async function openFixture(name, more = {}) {
  const { records } = JSON.parse(readFileSync(new URL(`../fixtures/format-1/${name}.json`, import.meta.url)));
  const journal = memoryJournal();
  await journal.append('["default","",""]', { id: 'old', title: '', createdAt: 1, updatedAt: 1 }, 0, records);
  const tools = [
    tool('orders', 'read'),
    tool('refund', 'write', ({ id }) => id, { needsApproval: true }),
    tool('notify', 'write', () => 'sent'),
  ];
  const script = ({ messages }) =>
    messages[1].content.includes('Your step') ? '["A-1"]' : 'Refunded **A-1**.';
  const opened = await start(script, {
    journal,
    tools,
    name: 'default',
    recovery: { oldAfterMs: 0 },
    ...more,
  });
  return { ...opened, records, tools };
}

test.each([
  ['finished', ['succeeded', 'succeeded', 'succeeded', 'succeeded'], [], [0, 0, 0]],
  ['mid-plan', ['succeeded', 'running', 'pending', 'pending'], ['approval'], [0, 1, 1]],
  ['awaiting-approval', ['succeeded', 'succeeded', 'waiting', 'pending'], ['approval'], [0, 1, 1]],
  ['unknown-outcome', ['succeeded', 'succeeded', 'succeeded', 'running'], ['unknown-outcome'], [0, 0, 0]],
])('a format 1 session that is %s opens whole and finishes', async (name, stored, questions, executions) => {
  const { session, records, tools } = await openFixture(name);
  expect([session.state.notice, statuses(session)]).toEqual([undefined, stored]);

  const asked = new Map();
  const choices = { resume: 'resume', approval: 'approve', 'unknown-outcome': 'happened' };
  session.subscribe(({ pending }) => {
    for (const { id, kind } of pending) {
      if (kind !== 'resume') asked.set(id, kind);
      session.respond(id, choices[kind]);
    }
  });
  await session.resume();

  const [run] = session.state.runs;
  expect(run).toMatchObject({
    status: 'completed',
    input: 'Refund what arrived damaged',
    text: 'Refunded **A-1**.',
  });
  expect(run.parts[0]).toEqual({ kind: 'reasoning', text: 'This needs a plan.' });
  expect(planOf(session)).toMatchObject({ goal: 'Refund damaged orders', done: 4 });
  expect(planOf(session).steps[3].calls[0].args).toEqual({ text: '已退款 ["A-1"]' });
  expect([[...asked.values()], tools.map(({ calls }) => calls.length)]).toEqual([questions, executions]);
  expect(session.state.title).toBe(name === 'finished' ? 'Damaged orders' : run.input);
  expect((await session.export()).records.slice(0, records.length)).toEqual(records);
});

test('a format 1 session whose workflow awaits a supervisor opens whole and finishes', async () => {
  const pay = vi.fn();
  const steps = [
    { name: 'kind', prompt: () => 'Classify', classify: ['refund'] },
    { name: 'boss', approve: () => 'Refund ¥1,200', by: 'outside' },
    { name: 'pay', execute: pay },
  ];
  const approver = { send: vi.fn(), check: vi.fn(), intervalMs: 5 };
  const tools = [defineWorkflow({ name: 'desk', description: 'The desk.', steps })];
  const { session } = await openFixture('awaiting-supervisor', { tools, approver, recovery: {} });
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
});

test('a format 1 session with a tool paused inside a sub-agent opens whole and finishes', async () => {
  const lookup = tool('lookup', 'read');
  const book = tool('book', 'write', (_, { answers }) => `Booked for ${answers}`);
  const subAgent = (name, more) => defineSubAgent({ name, description: name, instructions: name, ...more });
  const model = scriptedModel([{ expect: 'Booked for Monday', text: 'Monday it is.' }]);
  const tools = [subAgent('weather'), subAgent('courier', { tools: [lookup, book], model })];
  const { session, records, model: parent } = await openFixture('inside-sub-agent', { tools, recovery: {} });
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
});
