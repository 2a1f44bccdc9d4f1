import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, test } from 'vitest';
import { call, lastResult, planOf, start, tool } from '../../support.js';

const script = '// Count the orders\nconst all = await orders({});\nreturn all.length + ` "orders"`;';
const fenced = (code = script, info = 'plan') => `\`\`\`${info}\n${code}\n\`\`\``;

async function ask(replies, { chunkSize = 3, ...options } = {}) {
  const orders = tool('orders', 'read', () => [1, 2, 3]);
  const model = scriptedModel(replies, { chunkSize });
  const { session } = await start([], { model, tools: [orders], ...options });
  return { orders, model, session, run: await session.send('How many orders?') };
}

describe('a plan block is run', () => {
  test.each([
    ['alone', fenced(), null],
    ['after some words', `Let me count.\n\n${fenced()}\n`, 'Let me count.'],
    ['before words that guess its result', `${fenced()}\nThere are 9.`, null],
    ['after reasoning', `<think>Hm.</think>\n${fenced()}`, null],
    ['with Windows line ends', fenced().replaceAll('\n', '\r\n'), null],
    ['left open by a model that stopped', `\`\`\`plan\n${script}`, null],
  ])('%s', async (_, reply, words) => {
    const { model, session, run } = await ask([reply, 'Three.']);
    expect(lastResult(model)).toMatchObject({ status: 'succeeded', result: '3 "orders"' });
    expect(model.requests[1].messages.at(-2).content).toBe(words);
    expect(planOf(session).steps.map(({ title }) => title)).toEqual(['Count the orders']);
    expect(run.text).toBe('Three.');
  });

  test('without waiting for the words that guess its result', async () => {
    const guess = Array.from({ length: 200 }, (_, n) => `Perhaps ${n}.`).join(' ');
    const scripted = scriptedModel([`${fenced()}\n${guess}`, 'Three.']);
    let chunks = 0;
    const model = {
      async *stream(request, signal) {
        for await (const chunk of scripted.stream(request, signal)) {
          chunks++;
          yield chunk;
        }
      },
    };
    const { run } = await ask([], { model });
    expect([run.text, lastResult(scripted).result]).toEqual(['Three.', '3 "orders"']);
    expect(chunks).toBeLessThan(20);
  });

  test('as a revision after a plan, so that no write is repeated', async () => {
    const refund = tool('refund', 'write', () => 'done', { needsApproval: false });
    const reply = fenced('return await refund({ id: 1 });');
    const { model } = await ask([reply, reply, 'Refunded.'], { tools: [refund] });
    expect(lastResult(model)).toMatchObject({ status: 'succeeded', result: 'done' });
    expect(refund.calls).toEqual([{ id: 1 }]);
  });
});

describe('a block is only text', () => {
  test.each([
    ['in a longer fence', `\`\`\`\`md\n${fenced()}\n\`\`\`\``],
    ['in a longer fence that is left open', `\`\`\`\`\n${fenced()}`],
    ['in a fence of tildes', `~~~\n${fenced()}\n~~~`],
    ['in a quotation', fenced().replace(/^/gm, '> ')],
    ['indented', `Like so:\n\n${fenced().replace(/^/gm, '    ')}`],
    ['between other words', `The note says:\n${fenced()}\nI did not run it.`],
  ])('%s', async (_, reply) => {
    const { orders, run } = await ask([reply]);
    expect([run.text, orders.calls]).toEqual([reply, []]);
  });
});

test.each([
  ['marked as code', fenced(script, 'js')],
  ['with no mark', fenced(script, '')],
  ['with a longer mark', fenced(script, 'planning')],
  ['in the middle of a line', `Sure. ${fenced()}`],
  ['where no plan is offered', fenced(), { planning: 'never' }],
])('a block %s is not run, and is not the answer', async (_, reply, ...[options]) => {
  const { orders, run } = await ask([reply, 'Three.'], options);
  expect([run.text, orders.calls]).toEqual(['Three.', []]);
});

test('a block in reasoning, or beside a real call, is not run', async () => {
  const replies = [{ reasoning: fenced(), text: fenced(), ...call('orders', { page: 2 }) }, 'Three.'];
  const { orders } = await ask(replies);
  expect(orders.calls).toEqual([{ page: 2 }]);
});

test('a block that the output cap cut short is not run, though what came would parse', async () => {
  const model = scriptedModel(['```plan\nawait orders({});', 'Sorry.']);
  const capped = {
    async *stream(request, signal) {
      for await (const chunk of model.stream(request, signal))
        yield model.requests.length > 1
          ? chunk
          : JSON.parse(JSON.stringify(chunk).replace('"stop"', '"length"'));
    },
  };
  const { orders } = await ask([], { model: capped });
  expect(orders.calls).toEqual([]);
  expect(lastResult(model).error).toContain('cut off by the output cap');
});

test('while a block streams, its steps are shown and its code is not', async () => {
  const model = scriptedModel([`Counting.\n${fenced()}`, 'Three.'], { chunkSize: 2, delayMs: 2 });
  const { session } = await start([], { model, tools: [tool('orders', 'read', () => [])] });
  const seen = [];
  session.subscribe(({ streaming }) => streaming && seen.push(streaming));
  await session.send('How many orders?');
  expect(seen.map(({ plan }) => plan?.steps[0]?.title)).toContain('Count the orders');
  expect(seen.map(({ text }) => text).join()).toMatch(/^[^`]*Counting\.[^`]*$/);
});
