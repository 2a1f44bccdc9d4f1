import { ToolError } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { callsOf, pending, planOf, revise, statuses } from '../support.js';
import { direct, errorCodes, expectDirectPair, expectPlanPair, open, planned, play, use } from './harness.js';

const tools = {
  find: { effect: 'read', gives: () => ({ id: 'u1', other: 'u2', ids: ['u1'], others: ['u2'] }) },
  log: {},
  email: { uses: { user: 'to' } },
  tag: { uses: { order: 'id' } },
  deleteUser: { deletes: { user: 'id' } },
  deleteOrders: { uses: { user: 'user' }, runsBefore: ['deleteUser'] },
  setPrice: { followedBy: ['notify'] },
  notify: {},
};
const [find, log, setPrice, notify] = ['find', 'log', 'setPrice', 'notify'].map((name) => use(name));
const deleteUser = (id, more) => use('deleteUser', { id }, more);
const deleteOrders = (user, more) => use('deleteOrders', { user }, more);
const email = (to, more) => use('email', { to }, more);

describe('use after delete', () => {
  const all = { forEach: '{{s1.ids}}' };
  test.each([
    ['a literal', deleteUser('u1'), email('u1'), email('u2')],
    ['one kind of thing', deleteUser('u1'), email('u1'), use('tag', { id: 'u1' })],
    ['a number and its text', deleteUser(7), email('7'), email('70')],
    ['one of a list', deleteUser('u1'), email(['u2', 'u1']), email(['u2', 'u3'])],
    ['a reference', deleteUser('{{s1.id}}'), email('{{ s1.id }}'), email('{{s1.other}}')],
    [
      'the items of one list',
      deleteUser('{{item}}', all),
      email('{{item}}', all),
      email('{{item}}', { forEach: '{{s1.others}}' }),
    ],
    ['a list and its items', deleteUser('{{item}}', all), email('{{s1.ids}}'), email('{{s1.others}}')],
    ['a literal item', deleteUser('{{item}}', { forEach: ['u1', 'u2'] }), email('u2'), email('u3')],
  ])('is found by %s', (_name, deletion, bad, good) =>
    expectPlanPair({
      tools,
      code: 'used_after_delete',
      told: 'step s2 deletes',
      bad: [find, deletion, bad],
      good: [find, deletion, good],
    }),
  );

  test('is found among direct calls', () =>
    expectDirectPair({
      tools,
      code: 'used_after_delete',
      bad: [deleteUser('u1'), email('u1')],
      good: [email('u1'), deleteUser('u1')],
    }));

  test('is found against an earlier request, in a plan and in a direct call', async () => {
    const replies = [direct(deleteUser('u1')), 'Gone.', planned(log, email('u1')), direct(email('u1'))];
    const { session, events, names } = await open(tools, replies);
    await session.send('Delete u1');
    await session.send('Write to u1');
    expect(events.map(errorCodes)).toEqual([['used_after_delete']]);
    expect(callsOf(session).at(-1).error.code).toBe('used_after_delete');
    expect(names()).toEqual(['deleteUser']);
  });

  test('is found at the gate once a reference shows it', async () => {
    const { session, names } = await play(tools, [planned(find, deleteUser('u1'), email('{{s1.id}}'))]);
    expect(planOf(session).steps[2].error.code).toBe('used_after_delete');
    expect(names()).not.toContain('email');
  });

  test('does not count a deletion that failed', async () => {
    const gives = () => {
      throw new ToolError('Locked.');
    };
    const failing = { ...tools, deleteUser: { ...tools.deleteUser, gives } };
    const { names } = await play(failing, [direct(deleteUser('u1')), planned(email('u1'))]);
    expect(names()).toEqual(['deleteUser', 'email']);
  });
});

describe('runsBefore', () => {
  test('is mended by putting the early step off, with what waits for it', async () => {
    const steps = [deleteUser('u1'), use('log', {}, { after: ['s1'] }), find, deleteOrders('{{s3.id}}')];
    const { events, names, model } = await play(tools, [planned(...steps)]);
    expect(names()).toEqual(['find', 'deleteOrders', 'deleteUser', 'log']);
    expect([events[0].outcome, model.requests.length]).toEqual(['mended', 2]);
  });

  test('keeps a follow-up behind the step that is put off', async () => {
    const told = { ...tools, deleteUser: { followedBy: ['notify'] } };
    const { names } = await play(told, [planned(deleteUser('u1'), notify, deleteOrders('u1'))]);
    expect(names()).toEqual(['deleteOrders', 'deleteUser', 'notify']);
  });

  test('stops a plan whose dependencies forbid the right order', () =>
    expectPlanPair({
      tools,
      code: 'wrong_order',
      told: 'deleteOrders must run before deleteUser',
      bad: [use('deleteUser'), deleteOrders('u1', { after: ['s1'] })],
      good: [deleteOrders('u1'), deleteUser('u1', { after: ['s1'] })],
    }));

  test('leaves alone steps that are about different things', async () => {
    const steps = [
      deleteOrders('u1'),
      deleteUser('u1'),
      deleteOrders('u2', { after: ['s2'] }),
      deleteUser('u2'),
    ];
    const { events, names } = await play(tools, [planned(...steps)]);
    expect(events[0].outcome).toBe('passed');
    expect(names()).toEqual(steps.map(({ tool }) => tool));
  });

  test('holds between parallel tools, which would otherwise start together', async () => {
    const seen = [];
    const slow = async () => {
      await new Promise((resolve) => setTimeout(resolve));
      seen.push('first');
    };
    const parallel = {
      first: { parallel: true, runsBefore: ['second'], gives: slow },
      second: { parallel: true, gives: () => seen.push('second') },
    };
    await play(parallel, [planned(use('first'), use('second'))]);
    expect(seen).toEqual(['first', 'second']);
  });

  test('holds for direct calls', () =>
    expectDirectPair({
      tools,
      code: 'wrong_order',
      bad: [deleteUser('u1'), deleteOrders('u1')],
      good: [deleteOrders('u1'), deleteUser('u1')],
    }));
});

describe('followedBy', () => {
  test.each([
    ['missing', [log, setPrice]],
    ['earlier', [notify, setPrice]],
    ['optional', [setPrice, use('notify', {}, { optional: true })]],
  ])('stops a plan whose follow-up is %s', (_name, bad) =>
    expectPlanPair({
      tools,
      code: 'missing_follow_up',
      told: 'followed by notify',
      bad,
      good: [setPrice, setPrice, log, notify],
    }),
  );

  test.each([[[setPrice]], [[setPrice, log]]])('holds for direct calls', (bad) =>
    expectDirectPair({ tools, code: 'missing_follow_up', bad, good: [setPrice, log, notify] }),
  );

  test('is met, for the call of an instruction step, by a waiting step', async () => {
    const steps = planned({ instruction: 'Reprice', tools: ['setPrice'] }, notify);
    const { names } = await play(tools, [steps, direct(setPrice), 'Repriced.']);
    expect(names()).toEqual(['setPrice', 'notify']);
  });

  test('holds when the visitor removes the follow-up from a plan', async () => {
    const { session, ran } = await open(tools, [planned(setPrice, notify)], { reviewPlans: true });
    const run = session.send('Go');
    await session.respond((await pending(session, 'plan-review')).id, { choice: 'approve', remove: ['s2'] });
    await run;
    expect([planOf(session).steps[0].error.code, ran]).toEqual(['missing_follow_up', []]);
  });

  test('cannot be dropped by a revision', async () => {
    const gives = () => {
      throw new ToolError('Down.');
    };
    const replies = [
      planned(setPrice, use('broken'), notify),
      revise({ id: 's4', ...log }),
      revise({ id: 's4', ...notify }),
      revise({ id: 's5', ...log }),
    ];
    const { events, session } = await play({ ...tools, broken: { gives } }, replies);
    expect(events.map(errorCodes)).toEqual([[], ['missing_follow_up'], [], []]);
    expect(statuses(session).slice(-2)).toEqual(['succeeded', 'succeeded']);
  });
});
