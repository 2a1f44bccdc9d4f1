import { ToolError } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { callsOf, pending, planOf } from '../../support.js';
import {
  direct,
  errorCodes,
  expectDirectPair,
  expectPlanPair,
  object,
  open,
  planned,
  play,
  text,
  use,
} from './harness.js';

const refuse = () => {
  throw new ToolError('Try bo@shop.example.');
};
const tools = {
  log: {},
  send: { needsSource: ['to', 'lines[*].sku'] },
  lookUp: { effect: 'read', gives: () => ({ email: 'bo@shop.example', stock: { 'K-9': 2 } }) },
  echo: { effect: 'read', gives: ({ query }) => `Nothing found for ${query}` },
  broken: { effect: 'read', gives: refuse },
};
const send = (to) => use('send', { to });
const code = 'unsourced_value';

describe.each([
  ['Refund A-10, please.', 'A-1', 'A-10'],
  ['Refund A-10.', '10', 'a-10'],
  ['Write to jim.bo@shop.example.', 'bo@shop.example', 'Jim.Bo@shop.example'],
  ['Write to bo@shop.co.uk', 'bo@shop.co', 'bo@shop.co.uk'],
  ['Write to a+b@shop.example (soon)', 'aab@shop.example', 'a+b@shop.example'],
  ['Ship to 12  Mill\nLane', '2 Mill Lane', '12 Mill Lane'],
  ['Pay 1,200.50 now', 1200, 1200.5],
  ['Pay 1,200 now', 200, 1200],
  ['Pay $100,200.', 100, 100200],
  ['Close 101,102,103', 10, 102],
  ['id,size,state\n7,200,paid', 20, 200],
  ['Pay 590.00 now', 59, 590],
  ['请把订单A-1002退款', 'A-100', 'A-1002'],
  ['请把订单Ａ－１００２退款', 'A-1003', 'A-1002'],
  ['寄到上海市南京路18号，谢谢', '上海市南京路8号', '上海市南京路18号'],
  ['Tell ann and bo', ['ann', 'cy'], ['ann', 'bo']],
])('after %j, %j is invented and %j is not', (says, bad, good) => {
  const pair = { tools, code, options: { says } };
  test('in a plan', () =>
    expectPlanPair({
      ...pair,
      told: 'ask the user',
      bad: [use('log'), send(bad)],
      good: [use('log'), send(good)],
    }));
  test('in a direct call', () => expectDirectPair({ ...pair, bad: [send(bad)], good: [send(good)] }));
});

test('a path reaches into lists', () => {
  const order = (sku) => [use('send', { lines: [{ sku: 'K-1', count: 4 }, { sku }] })];
  return expectPlanPair({
    tools,
    code,
    told: 'lines.1.sku',
    bad: order('K-3'),
    good: order('K-2'),
    options: { says: 'K-1 and K-2' },
  });
});

test('the page context is a source', async () => {
  const pair = {
    tools,
    code,
    bad: [send('A-2')],
    good: [send('A-1')],
    options: { context: async () => ({ order: 'A-1' }) },
  };
  await expectPlanPair({ ...pair, told: '"A-2"' });
  await expectDirectPair(pair);
});

test('a value that a plan took from the page still counts once the page has changed', async () => {
  let order = 'A-1';
  const leave = { gives: () => (order = 'none') };
  const { names } = await play({ ...tools, leave }, [planned(use('leave'), send('A-1'))], {
    context: () => ({ order }),
  });
  expect(names()).toEqual(['leave', 'send']);
});

test.each([
  ['a result', use('lookUp'), 'bo@shop.example', true],
  ['a key of a result', use('lookUp'), 'K-9', true],
  ['an echo of the arguments', use('echo', { query: 'bo@shop.example' }), 'bo@shop.example', false],
  ['an error', use('broken'), 'bo@shop.example', false],
])('whether %s is a source', async (_name, first, to, isSource) => {
  for (const form of [planned, direct]) {
    const { names } = await play(tools, [direct(first), form(send(to))]);
    expect(names()).toEqual(isSource ? [first.tool, 'send'] : [first.tool]);
  }
});

test('an earlier message is a source, and the model’s own earlier answer is not', async () => {
  const { session, ran } = await open(tools, [
    'Shall I write to cy?',
    direct(send('cy')),
    direct(send('ann')),
  ]);
  await session.send('I am ann');
  await session.send('Go on');
  expect(ran).toEqual([{ name: 'send', args: { to: 'ann' } }]);
});

test('the reason for a refusal is a source', async () => {
  const asking = { send: { ...tools.send, needsApproval: ({ to }) => to === 'ann' } };
  const { session, ran } = await open(asking, [direct(send('ann')), direct(send('bo'))]);
  const run = session.send('Write to ann');
  await session.deny((await pending(session)).id, 'Make it bo');
  await run;
  expect(ran).toEqual([{ name: 'send', args: { to: 'bo' } }]);
});

test('the answer to a question is a source, and the question is not', async () => {
  const question = direct(use('ask_user', { question: 'To cy, or to whom?' }));
  const { session, ran } = await open(tools, [question, direct(send('cy')), direct(send('bo'))]);
  const run = session.send('Write');
  await pending(session, 'question');
  await Promise.all([session.send('To bo'), run]);
  expect(ran).toEqual([{ name: 'send', args: { to: 'bo' } }]);
});

test('a default is the owner’s word', async () => {
  const inputSchema = object({ to: { ...text, default: 'help@shop.example' } });
  const { ran } = await play({ send: { ...tools.send, inputSchema } }, [planned(use('send'))]);
  expect(ran).toEqual([{ name: 'send', args: { to: 'help@shop.example' } }]);
});

test.each([
  ['bo@shop.example', undefined],
  ['cy@shop.example', code],
])('an askModel that gives %s is traced at the gate', async (output, code) => {
  const steps = planned(
    'const to = await askModel({ task: "Pick", data: await lookUp({}) });',
    'await send({ to });',
  );
  const { events, session, names } = await play(tools, [steps, output]);
  expect(events.map(errorCodes)).toEqual([[]]);
  expect(planOf(session).steps[2].error?.code).toBe(code);
  expect(names()).toEqual(code ? ['lookUp'] : ['lookUp', 'send']);
});

test.each([
  ['an askModel’s answer', [planned('return await askModel({ task: "Guess" });'), 'cy']],
  ['a value of its own', [planned('return "c" + "y";')]],
])('a script does not make a source by returning %s', async (_, replies) => {
  const { session, ran } = await play(tools, [...replies, direct(send('cy'))]);
  expect(callsOf(session).at(-1).error.code).toBe(code);
  expect(ran).toEqual([]);
});

test('one invented item stops a list of writes before its first', async () => {
  const steps = planned(
    'for (const to of await askModel({ task: "Pick", schema: { type: "array" } })) await send({ to });',
  );
  const { session, ran } = await play(tools, [steps, '["ann", "cy"]'], { says: 'Tell ann and bo' });
  expect(planOf(session).steps[1].error).toMatchObject({
    code,
    message: expect.stringContaining('"cy"'),
  });
  expect(ran).toEqual([]);
});

test('a name in a short field of a result is one word', async () => {
  const withName = { ...tools, lookUp: { effect: 'read', gives: () => ({ name: '王伟明' }) } };
  const replies = [use('lookUp'), send('王伟'), send('王伟明')].map((step) => direct(step));
  expect((await play(withName, replies)).ran.map(({ args }) => args.to)).toEqual([undefined, '王伟明']);
});
