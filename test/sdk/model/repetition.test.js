import { defineSubAgent } from 'agent-chat';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { call, lastResult, start, tool } from '../support.js';
import { answer, delta, serve, streaming } from './endpoint.js';

const times = (count, make, between = '') =>
  Array.from({ length: count }, (_, index) => make(index)).join(between);
const text = (content) => ({ content });
const reasoning = (piece) => ({ reasoning_content: piece });
const args = (piece) => ({ tool_calls: [{ index: 0, id: 'a', function: { name: 'f', arguments: piece } }] });
const cut = (whole, size = 4) => whole.match(new RegExp(`.{1,${size}}`, 'gsu'));

/** Streams `deltas` as the first reply and "Done." as the next. Says how many were read. */
async function play(deltas, { finish = 'stop', input = 'Go' } = {}) {
  const seen = { read: 0, requests: [] };
  const model = {
    async *stream(request) {
      const isFirst = seen.requests.push(request) === 1;
      for (const delta of isFirst ? deltas : [text('Done.')]) {
        if (isFirst) seen.read++;
        yield { choices: [{ delta }] };
      }
      yield { choices: [{ finish_reason: isFirst ? finish : 'stop' }] };
    },
  };
  const f = tool('f', 'read');
  const { session } = await start([], { model, tools: [f] });
  const run = await session.send(input);
  const stored = JSON.stringify(await session.export());
  return { ...seen, run, f, stored, looped: stored.includes('repetitive_reply') };
}

describe('a reply that repeats itself', () => {
  const paragraph = times(9, (index) => `Region ${index * 7} needs a closer look, as its sales fell. `);
  test.each([
    ['a phrase', text, () => 'Woolf: 2026-1. ', 18],
    ['a phrase with no space after it', text, () => 'Woolf: 2026-1.', 18],
    ['Chinese', text, () => '我需要先查询订单。', 28],
    ['a paragraph', text, () => `${paragraph}\n\n`, 5],
    ['reasoning', reasoning, () => 'Wait, let me check that again. ', 11],
    ['a numbered list of one item', text, (index) => `${index + 1}. Check the stock of each lamp.\n`, 30],
    ['one row of a table', text, () => '| Woolf | North | $5.00 | open |\n', 70],
    ['words in arguments', args, () => 'Thank you for waiting. ', 14],
    ['a line of a script', args, () => 'await refund({ id: order.id });\\n', 70],
    ['blank lines', text, () => '\n'.repeat(100), 82],
  ])('is cut short and asked for again: %s', async (_, as, unit, most) => {
    const deltas = Array.from({ length: 500 }, (_, index) => as(unit(index)));
    const { run, read, f, requests, stored } = await play([as('{"note":"'), ...deltas]);
    expect([run.status, run.text, f.calls]).toEqual(['completed', 'Done.', []]);
    expect(read - 1).toBeLessThanOrEqual(most);
    expect(requests[1].messages.at(-1).content).toContain('repeated itself');
    expect(JSON.stringify(requests[1]) + stored).not.toContain('note\\":');
  });

  test.each([
    ['one call', (index) => ({ index, id: `c${index}` }), () => 1, 13],
    ['two calls in turn', (index) => ({ index, id: `c${index}` }), (index) => index % 2, 24],
    ['one call under one id', (index) => ({ index, id: 'c' }), () => 1, 270],
  ])('runs none of its calls: %s', async (_, place, id, most) => {
    const deltas = Array.from({ length: 500 }, (_, index) => ({
      tool_calls: [{ ...place(index), function: { name: 'f', arguments: `{"id":${id(index)}}` } }],
    }));
    const { run, read, f } = await play(deltas);
    expect([run.text, f.calls]).toEqual(['Done.', []]);
    expect(read).toBeLessThanOrEqual(most);
  });

  test('is found whatever the unit, and however the stream is cut', async () => {
    const word = fc.constantFrom('order', 'the', 'North', '2026', 'was refunded.', '\n-', '订单');
    const unit = fc.array(word, { maxLength: 200, size: 'max' }).map((words) => `${words.join(' ')} So on. `);
    await fc.assert(
      fc.asyncProperty(unit, fc.integer({ min: 3, max: 9000 }), async (unit, size) => {
        const whole = `Let me see. ${unit.repeat(6 + 400 / unit.length)} The end.`;
        expect((await play(cut(whole, size).map(text))).run.text).toBe('Done.');
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('closes the connection, is asked for in other words each time, and then fails the run', async () => {
    const closed = [];
    const endless = (response) => {
      closed.push(new Promise((resolve) => response.on('close', resolve)));
      streaming(response).write(delta(text('Woolf: 2026-1. ')).repeat(40));
    };
    const { session, seen } = await serve([endless, endless, endless, answer('North.')]);
    const run = await session.send('Go');
    expect(run).toMatchObject({ status: 'failed', reason: 'repetitive_reply', text: '' });
    await Promise.all(closed);
    const prompts = seen.map(({ body }) => body.messages.at(-1).content);
    expect([prompts.length, new Set(prompts).size]).toEqual([3, 3]);
    expect((await session.resume()).text).toBe('North.');
  });

  test('fails only the sub-agent that wrote it', async () => {
    const loop = 'Woolf: 2026-1. '.repeat(40);
    const tools = [defineSubAgent({ name: 'helper', description: 'Helps.', instructions: 'Help.' })];
    const { session, model } = await start([call('helper', { task: 'Go' }), loop, loop, loop, 'Sorry.'], {
      tools,
    });
    expect((await session.send('Go')).text).toBe('Sorry.');
    expect(JSON.stringify(lastResult(model))).toContain('kept repeating itself');
  });
});

describe('at the output cap', () => {
  const orders = times(60, (index) => `- Order A-${1000 + index} was refunded.\n`);
  test.each([
    ['a short loop', 'Woolf: 2026-1. '.repeat(7)],
    ['a rising counter', times(40, (index) => `Woolf: 2026-${index}. `)],
    ['a list of orders that the model was never given', orders],
  ])('%s is no answer, though it may end by itself', async (_, whole) => {
    expect((await play(cut(whole).map(text), { finish: 'length' })).run.text).toBe('Done.');
    expect((await play(cut(whole).map(text))).run.text).toBe(whole);
  });

  test.each([
    ['a list of the orders that it was given', orders],
    ['a table of figures', times(60, (index) => `| Day ${index} | ${(index * 37) % 101} |\n`)],
    ['counting', times(500, (index) => index, ', ')],
    ['a rule of dashes', `Totals\n${'-'.repeat(120)}`],
  ])('%s stands', async (_, whole) => {
    const input = times(60, (index) => `A-${1000 + index}`, ' ');
    expect((await play(cut(whole).map(text), { finish: 'length', input })).run.text).toBe(whole);
  });
});

describe('no loop is seen in', () => {
  const bytes = (make) =>
    Buffer.from(Array.from({ length: 4500 }, (_, index) => make(index))).toString('base64');
  test.each([
    ['a table of similar rows', times(300, (index) => `| A-${index} | Desk lamp | 1 | $20.00 | shipped |\n`)],
    ['equal rows', '| Desk lamp | 1 | $20.00 | shipped |\n'.repeat(40)],
    ['a wide table', `${'| --- '.repeat(200)}|\n${'| N/A '.repeat(200)}|`],
    [
      'a list of similar items',
      times(300, (index) => `${index + 1}. Order A-${index} was refunded in full.\n`),
    ],
    ['a column of one status', '- shipped\n'.repeat(150)],
    ['rules of dashes', times(20, (index) => `Part ${index}\n${'-'.repeat(400)}\n${'═'.repeat(400)}\n`)],
    [
      'zeros',
      `[${'0, '.repeat(2000)}${'0.00,'.repeat(1000)}${'null, '.repeat(1000)}${'0xFF, '.repeat(1000)}1]`,
    ],
    ['base64 of a blank image', bytes(() => 0).replace(/.{76}/g, '$&\n')],
    ['base64 of one colour', bytes((index) => [200, 30, 90, 255][index % 4])],
    ['Chinese', times(200, (index) => `第${index}号订单已经发货，预计三天内送达。`) + '哈'.repeat(30)],
    ['code', `${'  pen.forward(10)\n  pen.turn(15)\n'.repeat(24)}${'</div>\n'.repeat(60)}`],
    ['a refrain', times(8, (index) => `Verse ${index}\n${'Row, row, row your boat.\n'.repeat(4)}`)],
  ])('%s', async (_, whole) => {
    const json = JSON.stringify({ whole });
    const deltas = [...cut(whole, 9).map(reasoning), ...cut(whole, 9).map(text), args(json)];
    const { looped, f } = await play(deltas);
    expect([looped, f.calls]).toEqual([false, [{ whole }]]);
  });

  test('many calls of one tool', async () => {
    const calls = Array.from({ length: 90 }, (_, id) => ({ name: 'f', args: { id } }));
    const f = tool('f', 'read');
    const { session } = await start([{ calls }, 'Done.'], { tools: [f] });
    await session.send('Go');
    expect(f.calls.length).toBe(90);
  });
});
