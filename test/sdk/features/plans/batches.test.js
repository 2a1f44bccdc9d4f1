import { defineWorkflow } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { lastResult, pause, plan, planOf, revise, tool } from '../../support.js';
import { refuse, runWith } from './support.js';

const asks = { needsApproval: true };
const numbers = ({ calls }) => calls.map(({ n }) => n);
const sizes = (cards) => cards.map(({ items }) => items.length);

describe('writes go on one card', () => {
  test.each([
    ['a loop', 'for (const n of [1, 2, 3]) await pay({ n });', [3]],
    [
      'results that are only stored',
      'const all = []; for (const n of [1, 2, 3]) all.push((await pay({ n })).n); return all;',
      [3],
    ],
    [
      'a helper',
      'const twice = async (n) => { await pay({ n }); await pay({ n: -n }); }; await twice(1); await twice(2);',
      [4],
    ],
    [
      'until a result is needed',
      'const { n } = await pay({ n: 1 }); await pay({ n: n + 1 }); await pay({ n: 3 });',
      [1, 2],
    ],
    [
      'until a later read',
      'await pay({ n: 1 }); await pay({ n: 2 }); await look({}); await pay({ n: 3 });',
      [2, 1],
    ],
  ])('%s', async (_, source, expected) => {
    const pay = tool('pay', 'write', (args) => args, asks);
    const { cards, script } = await runWith([plan(source), 'Done.'], { tools: [pay, tool('look', 'read')] });
    expect([sizes(cards), script.status]).toEqual([expected, 'succeeded']);
    expect(pay.calls).toEqual(cards.flatMap(({ items }) => items.map(({ args }) => args)));
  });

  test('of 1,000 items, under the default limits', async () => {
    const pay = tool('pay', 'write', undefined, asks);
    const { cards, run } = await runWith(
      [plan('for (let n = 0; n < 1000; n++) await pay({ n });'), 'Done.'],
      { tools: [pay] },
    );
    expect([sizes(cards), run.status, numbers(pay)]).toEqual([[1000], 'completed', [...Array(1000).keys()]]);
  });
});

test('a loop that reads after a write that asks goes back once, and costs no round', async () => {
  const pay = tool('pay', 'write', undefined, asks);
  const loop = 'for (const n of [1, 2]) { await look({ n }); await pay({ n }); }';
  const turns = [plan(loop), { expect: 'reads first', ...revise(loop) }, 'Done.'];
  const { model, cards, session } = await runWith(turns, {
    tools: [pay, tool('look', 'read')],
    limits: { rounds: 1 },
  });
  model.assertDone();
  expect([planOf(session).scripts[0].error.code, sizes(cards), numbers(pay)]).toEqual([
    'reads_between_writes',
    [1, 1],
    [1, 2],
  ]);
});

test('the same loop runs at once if its write does not ask', async () => {
  const pay = tool('pay', 'write');
  await runWith([plan('for (const n of [1, 2]) { await look({ n }); await pay({ n }); }'), 'Done.'], {
    tools: [pay, tool('look', 'read')],
  });
  expect(numbers(pay)).toEqual([1, 2]);
});

describe('a failure in a batch', () => {
  const failing = (more) => tool('pay', 'write', ({ n }) => (n === 2 ? refuse() : n), { ...asks, ...more });
  const caught = (handler) =>
    plan(
      'const failed = [];',
      `for (const n of [1, 2, 3]) try { await pay({ n }); } catch (error) { ${handler} }`,
      'return failed;',
    );

  test('halts it, and the model is told what was done', async () => {
    const pay = failing();
    const { model } = await runWith([plan('for (const n of [1, 2, 3]) await pay({ n });'), 'Done.'], {
      tools: [pay],
    });
    expect(numbers(pay)).toEqual([1, 2]);
    expect(lastResult(model)).toMatchObject({
      status: 'failed',
      steps: ['s1 pay: 1 succeeded, 1 failed, 1 skipped'],
      writes: { pay: [{ n: 1 }] },
      calls: [{ args: { n: 2 }, status: 'failed', error: 'Refused.' }],
    });
  });

  test.each([
    ['nothing more', 'failed.push(error.message);', ['Refused.']],
    ['a read', 'failed.push((await look({})).length);', [2]],
    ['another write', 'await note({ n });', []],
  ])(
    'that is caught with %s lets the later writes go on, under their approval',
    async (_, handler, result) => {
      const pay = failing();
      const tools = [pay, tool('look', 'read'), tool('note', 'write')];
      const { cards, script } = await runWith([caught(handler), 'Done.'], { tools });
      expect([sizes(cards), numbers(pay), script.result]).toEqual([[3], [1, 2, 3], result]);
      expect(pay.keys).toEqual(cards[0].items.map(({ callId }) => callId));
    },
  );

  test('asks again for a later write whose arguments it changed, and the old one never runs', async () => {
    const pay = failing();
    const script = plan(
      'let paid = 0;',
      'for (const n of [1, 2]) try { await pay({ n }); paid++; } catch {}',
      'await pay({ n: paid * 10 });',
    );
    const { cards, session } = await runWith([script, 'Done.'], { tools: [pay] });
    expect(cards.map(({ items }) => items.map(({ args }) => args.n))).toEqual([[1, 2, 20], [10]]);
    expect(numbers(pay)).toEqual([1, 2, 10]);
    expect(planOf(session).steps[1]).toMatchObject({ status: 'succeeded', calls: [{ args: { n: 10 } }] });
  });

  test('ends the script if a parallel write had begun with arguments that no longer hold', async () => {
    const pay = tool('pay', 'write', ({ n }) => pause(5).then(() => (n === 1 ? refuse() : n)), {
      parallel: true,
    });
    const source = plan('let n = 2;', 'try { await pay({ n: 1 }); } catch { n = 3; }', 'await pay({ n });');
    const { script } = await runWith([source, 'Sorry.'], { tools: [pay] });
    expect([script.error.code, numbers(pay)]).toEqual(['script_diverged', [1, 2]]);
  });

  test.each([
    ['a denial', () => tool('pay', 'write', undefined, asks), 'denied', []],
    [
      'an unknown outcome',
      () => tool('pay', 'write', () => Promise.reject(new Error('Lost'))),
      'tool_threw',
      [1],
    ],
  ])('cannot be caught if it is %s', async (_, make, code, made) => {
    const [pay, note] = [make(), tool('note', 'write')];
    const { script } = await runWith(
      [caught('await note({});'), 'Sorry.'],
      { tools: [pay, note] },
      () => 'deny',
    );
    expect([script.error.code, numbers(pay), note.calls]).toEqual([code, made, []]);
  });
});

describe('a batch that does not fit the limit does not start', () => {
  const limits = { toolCalls: 3 };
  test('and the model is told, if nothing has run', async () => {
    const pay = tool('pay', 'write');
    const { script, run } = await runWith(
      [plan('for (const n of [1, 2, 3, 4]) await pay({ n });'), 'Too many.'],
      { tools: [pay], limits },
    );
    expect([script.error.code, run.text, pay.calls]).toEqual(['over_limit', 'Too many.', []]);
  });

  test('and otherwise the run is at its limit, whatever the script catches', async () => {
    const pay = tool('pay', 'write');
    const source = plan('for (const n of await list({})) try { await pay({ n }); } catch {}');
    const { run } = await runWith([source], { tools: [pay, tool('list', 'read', () => [1, 2, 3])], limits });
    expect([run.reason, pay.calls]).toEqual(['limit_tool_calls', []]);
  });

  test('which the summariser words', async () => {
    const turns = [plan('for (const n of await list({})) await pay({ n });'), 'Three are unpaid.'];
    const tools = [tool('pay', 'write'), tool('list', 'read', () => [1, 2, 3])];
    const { session } = await runWith(turns, { tools, limits, roles: { summariser: {} } });
    expect(session.state.runs[0]).toMatchObject({ status: 'limited', modelText: 'Three are unpaid.' });
  });
});

describe('a workflow', () => {
  const desk = (execute, more) =>
    defineWorkflow({
      name: 'desk',
      description: 'Pays and files.',
      ...more,
      steps: [
        { name: 'pay', needsApproval: false, execute: () => 'paid' },
        { name: 'file', needsApproval: false, execute },
      ],
    });

  test('ends its batch', async () => {
    const tools = [tool('pay', 'write', undefined, asks), desk(() => 'filed', asks)];
    const { cards } = await runWith(
      [plan('await pay({ n: 1 });', 'await desk({});', 'await pay({ n: 2 });'), 'Done.'],
      { tools },
    );
    expect(cards.map(({ items }) => items.map(({ tool }) => tool))).toEqual([['pay', 'desk'], ['pay']]);
  });

  test('cannot be caught once it has written', async () => {
    const note = tool('note', 'write');
    const { script, model } = await runWith(
      [plan('try { await desk({}); } catch { await note({}); }'), 'Sorry.'],
      { tools: [desk(refuse), note] },
    );
    expect([script.error.code, note.calls, lastResult(model).calls[0].stepsDone]).toEqual([
      'tool_error',
      [],
      ['Pay'],
    ]);
  });
});
