import { ToolError } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { call, lastResult, pause, pending, plan, planOf, revise, start, statuses, tool } from './support.js';

const refuse = () => Promise.reject(new ToolError('Refused.'));
const step = (id, name, more = {}) => ({ id, tool: name, ...more });

/** Tools that log when each call begins (`+`) and ends (`-`). */
function timed() {
  const log = [];
  const work = async ({ n }) => {
    log.push(`+${n}`);
    await pause(15);
    log.push(`-${n}`);
  };
  const tools = [
    tool('read', 'read', work),
    tool('write', 'write', work),
    tool('loose', 'write', work, { parallel: true }),
  ];
  return { tools, order: () => log.join(' ') };
}

test('a five-step plan with a reference, a forEach and an approval takes two model calls', async () => {
  const orders = tool('orders', 'read', () => ({
    rows: [
      { id: 'A', cents: 5 },
      { id: 'B', cents: 7 },
    ],
  }));
  const sum = tool('sum', 'read', ({ values }) => values[0] + values[1]);
  const check = tool('check', 'read', ({ id }) => `${id} ok`);
  const refund = tool('refund', 'write', () => ({ receipt: 'R1' }), { needsApproval: true });
  const notify = tool('notify', 'write');
  const steps = [
    step('s1', 'orders'),
    step('s2', 'sum', { args: { values: '{{s1.rows[*].cents}}' } }),
    step('s3', 'check', { forEach: '{{s1.rows}}', args: { id: '{{item.id}}' } }),
    step('s4', 'refund', { args: { cents: '{{s2}}' } }),
    step('s5', 'notify', { args: { text: 'Sent {{s4.receipt}}: {{s3}}' } }),
  ];
  const { session, model } = await start([plan(...steps), 'Done.'], {
    tools: [orders, sum, check, refund, notify],
  });

  const running = session.send('Go');
  const approval = await pending(session);
  expect(approval).toMatchObject({ tool: 'refund', title: 'Refund', args: { cents: 12 } });
  expect(planOf(session)).toMatchObject({ done: 3, total: 5 });
  expect(statuses(session).slice(3)).toEqual(['waiting', 'pending']);
  await session.approve(approval.id);

  expect(await running).toMatchObject({ status: 'completed', usage: { modelCalls: 2, toolCalls: 6 } });
  expect(notify.calls).toEqual([{ text: 'Sent R1: ["A ok","B ok"]' }]);
  expect(lastResult(model).steps[2]).toEqual({ id: 's3', status: 'succeeded', result: ['A ok', 'B ok'] });
});

describe('order', () => {
  const numbered = (names) => names.map((name, n) => ({ name, args: { n } }));
  const asPlan = (names) =>
    plan(...numbered(names).map(({ name, args }) => step(`s${args.n}`, name, { args })));
  const asCalls = (names) => ({ calls: numbered(names) });

  describe.each([
    ['plan steps', asPlan],
    ['direct calls', asCalls],
  ])('of %s', (_, reply) => {
    test.each([
      ['reads overlap; a write runs alone', ['read', 'read', 'write', 'read'], {}, '+0 +1 -0 -1 +2 -2 +3 -3'],
      ['a parallel write does not wait', ['read', 'loose', 'write'], {}, '+0 +1 -0 -1 +2 -2'],
      ['concurrency 1 is one at a time', ['read', 'read', 'loose'], { concurrency: 1 }, '+0 -0 +1 -1 +2 -2'],
    ])('%s', async (_, names, limits, expected) => {
      const { tools, order } = timed();
      const { session } = await start([reply(names), 'Done.'], { tools, limits });
      await session.send('Go');
      expect(order()).toBe(expected);
    });
  });

  test('steps are sorted by their dependencies first', async () => {
    const { tools, order } = timed();
    const steps = [
      step('a', 'write', { args: { n: 1 }, after: ['b'] }),
      step('b', 'write', { args: { n: 0 } }),
    ];
    const { session } = await start([plan(...steps), 'Done.'], { tools });
    await session.send('Go');
    expect(order()).toBe('+0 -0 +1 -1');
  });

  test('a forEach gives its results in the order of its items, however they finish', async () => {
    const wait = tool('wait', 'read', ({ ms }) => pause(ms).then(() => ms));
    const steps = [
      step('s1', 'wait', { forEach: [30, 1, 15], args: { ms: '{{item}}' } }),
      step('s2', 'wait', { forEach: [] }),
    ];
    const { session } = await start([plan(...steps), 'Done.'], { tools: [wait] });
    await session.send('Go');
    expect(planOf(session).steps.map(({ result }) => result)).toEqual([[30, 1, 15], []]);
  });
});

describe('anything but success', () => {
  const tools = () => [tool('bad', 'read', refuse), tool('read', 'read'), tool('write', 'write')];

  test.each([
    [false, ['failed', 'skipped', 'succeeded', 'skipped']],
    [true, ['failed', 'skipped', 'succeeded', 'succeeded']],
  ])('blocks dependants, and later writes unless it is optional (%s)', async (optional, expected) => {
    const steps = [
      step('s1', 'bad', { optional }),
      step('s2', 'read', { after: ['s1'], optional }),
      step('s3', 'read'),
      step('s4', 'write'),
    ];
    const { session, model } = await start([plan(...steps), 'Done.'], { tools: tools() });
    await session.send('Go');
    expect(statuses(session)).toEqual(expected);
    expect(lastResult(model).steps.map(({ status }) => status)).toEqual(expected);
    expect(lastResult(model).steps[0].error).toBe('Refused.');
  });

  test.each([
    ['write', ['succeeded', 'failed', 'skipped']],
    ['read', ['succeeded', 'failed', 'succeeded']],
  ])('in a forEach %s, and the review sees each item', async (effect, expected) => {
    const each = tool('each', effect, ({ n }) => (n === 2 ? refuse() : n));
    const steps = [step('s1', 'each', { forEach: [1, 2, 3], args: { n: '{{item}}' } })];
    const { session, model } = await start([plan(...steps), 'Done.'], { tools: [each] });
    await session.send('Go');
    expect(lastResult(model).steps[0].items).toMatchObject(
      expected.map((status, n) => ({ status, args: { n: n + 1 } })),
    );
  });
});

describe('references', () => {
  const data = {
    n: 0,
    none: null,
    text: '{{s1.n}}',
    'odd key': 1,
    rows: [{ tags: ['a'] }, { tags: ['b', 'c'] }],
  };
  const run = async (value, more) => {
    const sink = tool('sink', 'write');
    const steps = [step('s1', 'source'), step('s2', 'sink', { args: { value }, ...more })];
    const { session, model } = await start([plan(...steps), 'Done.'], {
      tools: [tool('source', 'read', () => data), sink],
    });
    await session.send('Go');
    return { got: sink.calls, report: lastResult(model) };
  };

  test.each([
    ['{{s1.n}}', 0],
    ['{{ s1.none }}', null],
    ['{{s1.text}}', '{{s1.n}}'],
    ['<{{s1.text}}>', '<{{s1.n}}>'],
    ['{{s1["odd key"]}}', 1],
    ['{{s1.rows.length}}', 2],
    ['{{s1.rows[-1].tags[0]}}', 'b'],
    ['{{s1.rows[*].tags}}', [['a'], ['b', 'c']]],
    ['{{s1.rows[*].tags[*]}}', ['a', 'b', 'c']],
    [{ deep: ['{{s1.n}}'] }, { deep: [0] }],
  ])('%j gives %j', async (value, expected) => {
    expect((await run(value)).got).toEqual([{ value: expected }]);
  });

  test.each([
    '{{s1.missing}}',
    'x {{s1.rows[5]}}',
    '{{s1.constructor}}',
    '{{s1.__proto__}}',
    '{{s1.rows[*].id}}',
    '{{s1.none.x}}',
  ])('%s stops its step and reports the real shape', async (value) => {
    const { got, report } = await run(value);
    expect(got).toEqual([]);
    expect(report.steps[1].error).toMatch(
      /does not resolve: s1 is \{n:number,.*rows:\[\{tags:\[string\]\}\]\}/,
    );
  });

  test('a forEach runs no item unless all of them resolve, and needs a list', async () => {
    expect((await run('{{item.tags[1]}}', { forEach: ['{{s1.rows[1]}}', '{{s1.rows[0]}}'] })).got).toEqual(
      [],
    );
    expect((await run(1, { forEach: '{{s1}}' })).report.steps[1].error).toContain('forEach needs a list');
  });
});

describe('a faulty plan runs nothing and goes back with the cause', () => {
  const inputSchema = {
    type: 'object',
    properties: { id: { type: 'integer' }, to: { type: 'string' } },
    required: ['id'],
  };
  test.each([
    [step('s2', 'nope'), 'no tool "nope" (tools: first, typed)'],
    [step('s1', 'first'), 'two steps have this id'],
    [step('item', 'first'), 'use an id such as'],
    [step('s2', 'first', { after: ['s9'] }), 'no step "s9"'],
    [step('s2', 'first', { args: { x: '{{s2.x}}' } }), 'cycle'],
    [step('s2', 'first', { args: { x: '{{item}}' } }), 'needs a forEach'],
    [step('s2', 'first', { args: { x: '{{s1.a + 1}}' } }), 'is not a reference'],
    [step('s2', 'first', { forEach: 's1' }), 'forEach must be a list'],
    [step('s2', 'first', { depends_on: ['s1'] }), 'unknown fields (depends_on)'],
    [step('s2', 'first', { after: 's1' }), 'steps.1.after must be of type array'],
    [step('s2', 'first', { instruction: 'Also' }), 'not both'],
    [step('s2', 'typed', { args: { id: 'x' } }), 'id: Instance type "string" is invalid'],
    [step('s2', 'typed', { args: { to: '{{s1}}' } }), 'id: is required'],
    [{ id: 's2' }, 'give a tool or an instruction'],
    [{ id: 's2', instruction: 'Pick', output: { type: 'list' } }, 'output must be a JSON Schema'],
  ])('%j', async (faulty, cause) => {
    const first = tool('first', 'write');
    const tools = [first, tool('typed', 'read', undefined, { inputSchema })];
    const { session, model } = await start([plan(step('s1', 'first'), faulty), 'Sorry.'], { tools });
    await session.send('Go');
    expect(first.calls).toEqual([]);
    expect(lastResult(model).error).toContain(cause);
  });

  test('but steps sent as a string, or with null in unused fields, are understood', async () => {
    const first = tool('first', 'write');
    const steps = JSON.stringify([
      { ...step('s1', 'first'), args: '{"a":1}', forEach: null, instruction: '' },
    ]);
    const { session } = await start([{ plan: { steps } }, 'Done.'], { tools: [first] });
    await session.send('Go');
    expect(first.calls).toEqual([{ a: 1 }]);
  });
});

describe('revise_plan', () => {
  test('keeps finished steps referable, shows dropped ones, and refuses a finished id', async () => {
    const source = tool('source', 'read', () => 'value');
    const sink = tool('sink', 'write');
    const script = [
      plan(step('s1', 'source'), step('s2', 'bad'), step('s3', 'sink')),
      revise(step('s1', 'source')),
      { expect: 'a finished step has this id', ...revise(step('s3', 'sink', { args: { got: '{{s1}}' } })) },
      'Done.',
    ];
    const { session, model } = await start(script, { tools: [source, sink, tool('bad', 'read', refuse)] });
    await session.send('Go');

    model.assertDone();
    expect([source.calls.length, sink.calls]).toEqual([1, [{ got: 'value' }]]);
    expect(planOf(session)).toMatchObject({ goal: 'The goal', done: 2, total: 2 });
    expect(planOf(session).steps.map(({ abandoned }) => abandoned)).toEqual([false, true, true, false]);
  });

  test('extending a plan that succeeded costs no round', async () => {
    const script = [plan(step('s1', 'a')), revise(step('s2', 'a')), revise(step('s3', 'a')), 'Done.'];
    const { session } = await start(script, { tools: [tool('a', 'read')], limits: { rounds: 1 } });
    expect((await session.send('Go')).status).toBe('completed');
    expect(planOf(session).done).toBe(3);
  });
});

describe('instruction steps', () => {
  const names = (request) =>
    request.tools?.map((offered) => offered.function.name).filter((name) => !/_plan/.test(name));

  test('see the goal and their dependencies, get the read tools, and give checked data', async () => {
    const refund = tool('refund', 'write');
    const tools = [
      tool('complaints', 'read', () => [{ id: 'A', says: 'broken' }]),
      tool('other', 'read', () => 'unrelated'),
      refund,
    ];
    const output = { type: 'array', items: { type: 'string' } };
    const script = [
      plan(
        step('s0', 'other'),
        step('s1', 'complaints'),
        { id: 's2', instruction: 'Which of {{s1}} are damaged?', expectedOutput: 'Their ids', output },
        step('s3', 'refund', { forEach: '{{s2}}', args: { id: '{{item}}' } }),
      ),
      '[1]',
      { expect: 'does not fit its schema', text: '```json\n["A"]\n```' },
      'Done.',
    ];
    const { session, model } = await start(script, { tools });
    await session.send('A private question');

    model.assertDone();
    const seen = JSON.stringify(model.requests[1].messages);
    expect(seen).toMatch(/The goal.*broken.*Their ids/);
    expect(seen).not.toMatch(/unrelated|private question/);
    expect(names(model.requests[1])).toEqual(['complaints', 'other']);
    expect(refund.calls).toEqual([{ id: 'A' }]);
  });

  test('with no dependency named, wait for and see every earlier result', async () => {
    const tools = [tool('slow', 'read', () => pause(20).then(() => 'slow result'))];
    const script = [
      plan(step('s1', 'slow'), { id: 's2', instruction: 'Sum up' }),
      { expect: 'slow result', text: 'Summary' },
      'Done.',
    ];
    const { session } = await start(script, { tools, limits: { concurrency: 1 } });
    await session.send('Go');
    expect(planOf(session).steps[1].result).toBe('Summary');
  });

  test('cannot use a write that they do not list', async () => {
    const write = tool('write', 'write');
    const script = [
      plan({ id: 's1', instruction: 'Try' }),
      call('write'),
      { expect: 'no tool', text: 'No.' },
      'Done.',
    ];
    const { session, model } = await start(script, { tools: [write] });
    await session.send('Go');
    model.assertDone();
    expect(write.calls).toEqual([]);
  });

  test('have not succeeded while one of their writes has not, whatever they say', async () => {
    const later = tool('later', 'write');
    const tools = [tool('pay', 'write', undefined, { needsApproval: true }), later];
    const script = [
      plan({ id: 's1', instruction: 'Pay', tools: ['pay'] }, step('s2', 'later')),
      call('pay'),
      'Paid!',
      'Done.',
    ];
    const { session } = await start(script, { tools });
    const running = session.send('Go');
    const { id } = await pending(session);
    expect(planOf(session).steps[0]).toMatchObject({
      status: 'waiting',
      calls: [{ parts: [{ call: { tool: 'pay' } }] }],
    });
    await session.deny(id);
    await running;
    expect([statuses(session), later.calls]).toEqual([['denied', 'skipped'], []]);
  });

  test('run once for each item of a forEach', async () => {
    const script = ({ messages }) => {
      const word = /Your step: Shout (\w+)/.exec(messages[1].content)?.[1];
      if (word) return word.toUpperCase();
      return messages.length > 2
        ? 'Done.'
        : plan({ id: 's1', instruction: 'Shout {{item}}', forEach: ['a', 'b'] });
    };
    const { session } = await start(script, { tools: [tool('a', 'read')] });
    await session.send('Go');
    expect(planOf(session).steps[0].result).toEqual(['A', 'B']);
  });

  test('fail alone when their output never fits', async () => {
    const script = [
      plan({ id: 's1', instruction: 'Count', output: { type: 'integer' } }),
      'one',
      'two',
      'Sorry.',
    ];
    const { session, model } = await start(script, { tools: [tool('a', 'read')], limits: { repairs: 1 } });
    expect((await session.send('Go')).text).toBe('Sorry.');
    expect(lastResult(model).steps[0]).toMatchObject({ status: 'failed', error: 'The output is not JSON.' });
  });
});
