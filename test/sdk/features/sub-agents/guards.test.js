import { describe, expect, test } from 'vitest';
import {
  call,
  callsOf,
  deferred,
  lastResult,
  never,
  pause,
  pending,
  plan,
  start,
  tool,
  when,
} from '../../support.js';
import { delegate, helper, task } from './team.js';

const refund = call('refund', { id: 'A-1' });

describe('inside a sub-agent', () => {
  test('an approval and a question say who asks, and a reload repeats nothing', async () => {
    const lookup = tool('lookup', 'read', (_, { identity }) => identity.subject);
    const pay = tool('refund', 'write', undefined, { needsApproval: true });
    const script = [call('lookup'), call('ask_user', { question: 'Which?' }), refund, 'Refunded'];
    const billing = helper('billing', script, [lookup, pay], { title: 'Billing desk' });
    const first = await start([delegate('billing'), 'Done'], {
      tools: [billing],
      identity: { subject: 'u1' },
    });
    first.session.send('Go');
    const question = await pending(first.session, 'question');
    expect(question.subAgent).toBe('Billing desk');
    await first.session.respond(question.id, 'A-1');
    await pending(first.session);

    const { session, model } = await first.reopen();
    const approval = await pending(session);
    expect(approval).toMatchObject({ tool: 'refund', subAgent: 'Billing desk' });
    expect(callsOf(session)[0].status).toBe('waiting');
    await session.approve(approval.id);
    await when(session, (state) => state.runs[0].status === 'completed');
    billing.model.assertDone();
    expect([lookup.calls.length, pay.calls.length]).toEqual([1, 1]);
    expect(callsOf(session)[0].parts[0].call.result).toBe('u1');
    expect(lastResult(model)).toEqual({
      status: 'succeeded',
      result: 'Refunded',
      writes: [{ tool: 'refund', args: { id: 'A-1' }, status: 'succeeded' }],
    });
  });

  test('a rule holds for a private tool, and its claim of success does not stand', async () => {
    const pay = tool('refund', 'write');
    const billing = helper('billing', [plan('await refund({});'), refund, 'Refunded!'], [pay]);
    const { session, model } = await start([delegate('billing'), 'No'], {
      tools: [billing],
      rules: [{ tool: 'refund', action: 'deny' }],
    });
    await session.send('Go');
    expect(pay.calls).toEqual([]);
    expect(lastResult(model)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('forbids refund'),
    });
  });

  test('a write whose outcome is unknown is told to the caller as such', async () => {
    const pay = tool('refund', 'write', () => Promise.reject(new Error('Cut off')));
    const { session, model } = await start([delegate('billing'), 'Unsure'], {
      tools: [helper('billing', [refund, 'Refunded!'], [pay])],
    });
    await session.send('Go');
    expect(lastResult(model)).toMatchObject({
      status: 'unknown',
      writes: [{ tool: 'refund', status: 'unknown' }],
    });
  });

  test('neither a task nor an answer is a source, though the visitor is', async () => {
    const pay = tool('refund', 'write', undefined, { needsSource: ['id'] });
    const billing = helper('billing', [call('refund', { id: 'B-2' }), refund, 'Try C-3'], [pay]);
    const asking = { calls: [task('billing', 'Refund B-2')] };
    const { session, model } = await start([asking, asking, call('refund', { id: 'C-3' }), 'Done'], {
      tools: [billing, pay],
    });
    await session.send('Refund A-1');
    expect(callsOf(session)[1].warning.code).toBe('already_done');
    expect(pay.calls).toEqual([{ id: 'A-1' }]);
    expect(lastResult(model).error).toContain("not in the user's words");
  });

  test('an approval that is remembered does not pass to a different tool of that name', async () => {
    const tools = ['one', 'two'].map((name) =>
      helper(
        name,
        [refund, 'Ok'],
        [tool('refund', 'write', undefined, { needsApproval: true, rememberApproval: true })],
      ),
    );
    const { session } = await start([delegate('one', 'two')], { tools });
    session.send('Go');
    await session.respond((await pending(session)).id, 'approve-always');
    expect((await pending(session)).subAgent).toBe('Two');
  });
});

describe('writes across agents', () => {
  test('one write is made once, by whichever of a caller and two parallel sub-agents is first', async () => {
    const pay = tool('refund', 'write', () => pause(20), { parallel: true });
    const team = ['one', 'two'].map((name) => helper(name, [refund, 'Ok'], [{ ...pay }], { parallel: true }));
    const { session, model } = await start([delegate('one', 'two'), refund, 'Done'], {
      tools: [...team, pay],
    });
    await session.send('Go');
    expect(pay.calls).toHaveLength(1);
    expect(lastResult(model).note).toContain('already done');
  });

  test('a tool that was built twice asks before the same write', async () => {
    const [first, second] = [1, 2].map(() => tool('refund', 'write'));
    const tools = [helper('one', [refund, 'Ok'], [first]), helper('two', [refund, 'Ok'], [second])];
    const { session } = await start([delegate('one'), delegate('two'), 'Done'], { tools });
    session.send('Go');
    expect([(await pending(session)).cautions.join(), second.calls]).toEqual([
      expect.stringContaining('not a repeat'),
      [],
    ]);
  });

  test('different tools of one name both run, and take turns though their sub-agents do not', async () => {
    const log = [];
    const second = deferred();
    const write = (description) =>
      tool(
        'refund',
        'write',
        async () => {
          log.push('start');
          await pause(10);
          log.push('end');
        },
        { description },
      );
    const tools = [
      helper('one', [() => second.promise.then(() => refund), 'Ok'], [write('In the shop.')], {
        parallel: true,
      }),
      helper(
        'two',
        [
          () => {
            second.resolve();
            return refund;
          },
          'Ok',
        ],
        [write('At the bank.')],
        { parallel: true },
      ),
    ];
    const { session } = await start([delegate('one', 'two'), 'Done'], { tools });
    await session.send('Go');
    expect(log).toEqual(['start', 'end', 'start', 'end']);
  });

  test('a sub-agent that can write, at any depth, waits its turn and is blocked by a failure', async () => {
    const outer = helper('outer', [], [helper('inner', [], ['refund'])]);
    const broken = tool('broken', 'read', () => Promise.reject(new Error('No')));
    const { session } = await start([{ calls: [{ name: 'broken' }, task('outer'), task('reader')] }, 'No'], {
      tools: [outer, helper('reader', ['Read'], ['broken']), broken, tool('refund', 'write')],
    });
    await session.send('Go');
    expect(callsOf(session).map(({ status }) => status)).toEqual(['failed', 'skipped', 'succeeded']);
  });

  test('a sub-agent that wrote nothing may be given the same task again', async () => {
    const billing = helper('billing', ['Nothing due', 'Now one is due'], [tool('refund', 'write')]);
    const { session, model } = await start([delegate('billing'), delegate('billing'), 'Done'], {
      tools: [billing],
    });
    await session.send('Go');
    expect(lastResult(model)).toBe('Now one is due');
  });
});

test("another tab takes over only once it has the sub-agent's tools", async () => {
  const started = deferred();
  const crm = helper(
    'crm',
    [
      () => {
        started.resolve();
        return never();
      },
      call('lookup'),
      'Found',
    ],
    ['lookup'],
  );
  const first = await start([delegate('crm'), 'Done'], { tools: [crm, tool('lookup', 'read')] });
  first.session.send('Go');
  await started.promise;
  const second = await first.openTab({ tools: [crm] });
  first.agent.close();
  expect((await pending(second.session, 'resume')).reason).toBe('orphaned');
  second.agent.registerTool(tool('lookup', 'read'));
  expect(await when(second.session, (state) => state.runs[0].text)).toBe('Done');
});
