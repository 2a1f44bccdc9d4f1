import { createAgent, defineWorkflow, ToolError } from 'agent-chat';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { call, callsOf, lastResult, never, pending, plan, planOf, start } from '../../support.js';

const workflow = (steps, more) => defineWorkflow({ name: 'desk', description: 'The desk.', steps, ...more });
const progress = (made) =>
  made.parts.map(({ call, question }) => (call ? `${call.title}: ${call.status}` : question));

test('a step that is given the whole state is still held to its own inputSchema', async () => {
  const execute = vi.fn();
  const inputSchema = { type: 'object', required: ['orderId'], additionalProperties: true };
  const desk = workflow([{ name: 'pay', needsApproval: false, inputSchema, execute }]);
  const { session } = await start([call('desk'), 'Sorry.'], { tools: [desk] });
  await session.send('Go');
  expect([callsOf(session)[0].error?.code, execute.mock.calls]).toEqual(['invalid_arguments', []]);
});

test('runs code, model and human steps in order, and gives the model only its result', async () => {
  const pay = vi.fn(({ cents }) => `paid ${cents}`);
  const desk = workflow(
    [
      { name: 'kind', prompt: ({ input }) => `Classify: ${input.text}`, classify: ['refund', 'complaint'] },
      { name: 'details', prompt: ({ input }) => input.text, extract: z.object({ count: z.int() }) },
      {
        name: 'apologise',
        needsApproval: false,
        when: ({ results }) => results.kind === 'complaint',
        execute: pay,
      },
      {
        name: 'amount',
        needsApproval: false,
        effect: 'read',
        execute: ({ results }) => results.details.count * 250,
      },
      { name: 'method', ask: () => 'Card or credit?', choices: ['Card', 'Credit'] },
      { name: 'confirm', approve: ({ results }) => `Refund ${results.amount} to ${results.method}` },
      { name: 'pay', needsApproval: false, args: ({ results }) => ({ cents: results.amount }), execute: pay },
      { name: 'reply', prompt: ({ results }) => `Word this: ${results.pay}` },
    ],
    { inputSchema: z.object({ text: z.string() }), result: ({ results }) => ({ reply: results.reply }) },
  );
  const script = [
    call('desk', { text: 'Two are broken' }),
    { expect: 'only one of: refund, complaint', text: 'Free money' },
    'Refund.',
    '{"count":2}',
    { expect: 'paid 500', text: 'We have refunded you.' },
    'Done.',
  ];
  const { session, model } = await start(script, { tools: [desk], limits: { concurrency: 1 } });
  const running = session.send('Go');
  await session.respond((await pending(session, 'question')).id, 'Card');
  const card = await pending(session);
  expect([card.summary, callsOf(session)[0].status]).toEqual(['Refund 500 to Card', 'waiting']);
  expect(progress(callsOf(session)[0])).toEqual([
    'Kind: succeeded',
    'Details: succeeded',
    'Amount: succeeded',
    'Card or credit?',
    'Confirm: waiting',
  ]);
  await session.approve(card.id);
  await running;

  model.assertDone();
  expect([pay.mock.calls.map(([args]) => args), lastResult(model)]).toEqual([
    [{ cents: 500 }],
    { reply: 'We have refunded you.' },
  ]);
  expect(model.requests.slice(1, -1).map(({ tools }) => tools)).toEqual(Array(4).fill(undefined));
});

test('resumes inside the workflow after a reload, and only the cut write is in doubt', async () => {
  const [first, cut, last] = [vi.fn(() => 1), vi.fn(never), vi.fn(({ results }) => results)];
  const reconcile = () => ({ status: 'done', result: 2 });
  const desk = workflow([
    { name: 'first', needsApproval: false, execute: first },
    { name: 'cut', needsApproval: false, execute: cut, reconcile },
    { name: 'last', needsApproval: false, execute: last },
  ]);
  const before = await start([plan('await desk({});'), 'Done.'], { tools: [desk] });
  before.session.send('Go');
  await expect.poll(() => cut.mock.calls.length).toBe(1);
  const { session } = await before.reopen();
  await session.resume();
  expect([first, cut, last].map(({ mock }) => mock.calls.length)).toEqual([1, 1, 1]);
  expect(planOf(session).steps[0].result).toEqual({ first: 1, cut: 2 });
});

test('a failed step ends it and says what was done; asking again repeats no write', async () => {
  const pay = vi.fn();
  const notify = vi.fn(() => 'sent').mockRejectedValueOnce(new ToolError('Mail is down'));
  const args = ({ input }) => ({ id: input.id });
  const desk = workflow([
    { name: 'pay', needsApproval: false, args, execute: pay },
    { name: 'notify', needsApproval: false, args, execute: notify },
  ]);
  const script = [
    call('desk', { id: 1 }),
    { expect: '"stepsDone":["Pay"]', ...call('desk', { id: 1, again: true }) },
    'Done.',
  ];
  const { session, model } = await start(script, { tools: [desk] });
  await session.send('Go');
  expect([pay.mock.calls.length, lastResult(model)]).toEqual([1, 'sent']);
});

test.each([
  [false, 'denied', 0],
  [true, 'succeeded', 1],
])('a refused approval (optional: %s) is not asked for again', async (optional, status, told) => {
  const [pay, tell] = [vi.fn(), vi.fn()];
  const desk = workflow([
    { name: 'ok', approve: () => 'Pay?', args: () => ({}), optional },
    { name: 'pay', needsApproval: false, when: ({ results }) => results.ok, execute: pay },
    { name: 'tell', needsApproval: false, args: () => ({}), execute: tell },
  ]);
  const { session } = await start([call('desk'), call('desk', { please: true }), 'Fine.'], { tools: [desk] });
  const running = session.send('Go');
  await session.deny((await pending(session)).id);
  await running;
  expect([
    callsOf(session).map((made) => made.status),
    pay.mock.calls.length,
    tell.mock.calls.length,
  ]).toEqual([[status, status], 0, told]);
});

test('the model cannot call a step by itself', async () => {
  const pay = vi.fn();
  const script = [call('desk.pay'), plan('await tools["desk.pay"]({});'), 'Sorry.'];
  const { session } = await start(script, {
    tools: [workflow([{ name: 'pay', needsApproval: false, execute: pay }])],
  });
  expect([(await session.send('Go')).status, pay.mock.calls]).toEqual(['completed', []]);
});

test('Stop leaves it unknown if one of its writes was under way', async () => {
  const pay = vi.fn(never);
  const { session } = await start([call('desk')], {
    tools: [workflow([{ name: 'pay', needsApproval: false, execute: pay }])],
  });
  session.send('Go');
  await expect.poll(() => pay.mock.calls.length).toBe(1);
  await session.stop();
  expect([callsOf(session)[0].status, pay.mock.calls[0][1].signal.aborted]).toEqual(['unknown', true]);
});

describe("a fault in the owner's definition is named", () => {
  const execute = vi.fn();
  test.each([
    [[], 'needs a list of steps'],
    [[{ name: 'a' }], 'step "a": it needs exactly one of'],
    [[{ name: 'a b', execute }], 'step "a b": a name has'],
    [
      [
        { name: 'a', needsApproval: false, execute },
        { name: 'a', needsApproval: false, execute },
      ],
      'two steps have this name',
    ],
    [[{ name: 'a', approve: () => '', by: 'boss' }], 'by must be'],
    [[{ name: 'a', needsApproval: false, execute, when: false }], 'step "a": when must be a function'],
    [[{ name: 'a', needsApproval: false, execute, args: { id: 1 } }], 'step "a": args must be a function'],
    [[{ name: 'a', ask: () => '', choices: 'yes' }], 'step "a": choices must be a list'],
  ])('at registration: case %#', (steps, cause) => {
    expect(() => createAgent({ endpoint: '/a', tools: [workflow(steps)] })).toThrow(cause);
  });

  test.each([
    [{ when: async () => false }, 'when must not be async'],
    [{ args: ({ results }) => results.missing.id }, 'Cannot read properties'],
    [{ args: () => ({ cents: Number.NaN }) }, 'not a finite number'],
  ])('or when it runs, and the step does not: case %#', async (fault, cause) => {
    const { session, model } = await start([call('desk'), 'Sorry.'], {
      tools: [workflow([{ name: 'a', needsApproval: false, execute, ...fault }])],
    });
    await session.send('Go');
    expect([lastResult(model).error, execute.mock.calls]).toEqual([expect.stringContaining(cause), []]);
  });
});

test('an extract schema’s refinements send the output back, and its transforms apply', async () => {
  const extract = z.object({
    cents: z.number().refine((cents) => cents % 5 === 0, 'Not a price'),
    sku: z.string().transform((sku) => sku.toUpperCase()),
  });
  const script = [
    call('desk'),
    '{"cents":7,"sku":"a"}',
    { expect: 'Not a price', text: '{"cents":5,"sku":"a"}' },
    'Done.',
  ];
  const steps = [{ name: 'read', prompt: () => 'Read it', extract }];
  const { session, model } = await start(script, {
    tools: [workflow(steps, { result: ({ results }) => results.read })],
  });
  await session.send('Go');
  expect(lastResult(model)).toEqual({ cents: 5, sku: 'A' });
});
