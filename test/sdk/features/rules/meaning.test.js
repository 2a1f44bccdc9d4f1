import { ToolError } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { callsOf, pending, planOf, statuses } from '../../support.js';
import {
  direct,
  errorCodes,
  expectBatchPair,
  expectDirectPair,
  expectPlanPair,
  open,
  planned,
  play,
  revised,
  use,
} from './harness.js';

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
const find = 'const found = await find({});';
const [log, setPrice, notify] = ['log', 'setPrice', 'notify'].map((name) => use(name));
const deleteUser = (id) => use('deleteUser', { id });
const deleteOrders = (user) => use('deleteOrders', { user });
const email = (to) => use('email', { to });

describe('use after delete', () => {
  test.each([
    ['a literal', deleteUser('u1'), email('u1'), email('u2')],
    ['one kind of thing', deleteUser('u1'), email('u1'), use('tag', { id: 'u1' })],
    ['a number and its text', deleteUser(7), email('7'), email('70')],
    ['one of a list', deleteUser('u1'), email(['u2', 'u1']), email(['u2', 'u3'])],
  ])('is found by %s', (_name, deletion, bad, good) =>
    expectPlanPair({
      tools,
      code: 'used_after_delete',
      told: 'deleteUser deletes',
      bad: [find, deletion, bad],
      good: [find, deletion, good],
    }),
  );

  const deleteAll = 'for (const id of found.ids) await deleteUser({ id });';
  test.each([
    ['a result', 'await deleteUser({ id: found.id });', 'found.id', 'found.other'],
    ['a literal and a result', deleteUser('u1'), 'found.id', 'found.other'],
    ['a list and its items', deleteAll, 'found.ids', 'found.others'],
    ['a literal item', 'for (const id of ["u1", "u2"]) await deleteUser({ id });', '"u2"', '"u3"'],
  ])('is found in a batch by %s', (_name, deletion, bad, good) => {
    const script = (to) => [find, deletion, `await email({ to: ${to} });`];
    return expectBatchPair({
      tools,
      code: 'used_after_delete',
      told: 'deleteUser deletes',
      bad: script(bad),
      good: script(good),
    });
  });

  test('is not found between two branches', async () => {
    const script = planned(
      find,
      'if (found.id === "u2") await deleteUser({ id: "u1" }); else await email({ to: "u1" });',
    );
    expect((await play(tools, [script])).names()).toEqual(['find', 'email']);
  });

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

  test('is found at the gate once a later read shows it', async () => {
    const { session, names } = await play(tools, [
      planned(deleteUser('u1'), find, 'await email({ to: found.id });'),
    ]);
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
  const lenient = { ...tools, deleteUser: { uses: { user: 'id' } } };

  test.each([
    ['literals', [deleteUser('u1'), deleteOrders('u1')]],
    ['arguments that are not known yet', [deleteUser('u1'), find, 'await deleteOrders({ user: found.id });']],
    ['a call that names nothing', [use('deleteUser'), deleteOrders('u1')]],
  ])('refuses a script in the wrong order, with %s, and never reorders it', (_name, bad) =>
    expectPlanPair({
      tools: lenient,
      code: 'wrong_order',
      told: 'deleteOrders must run before deleteUser',
      bad,
      good: [deleteOrders('u1'), deleteUser('u1')],
    }),
  );

  test('refuses a batch whose loop comes back to a thing', () => {
    const loop = (ids) => [
      `for (const id of ${ids}) { await deleteOrders({ user: id }); await deleteUser({ id: "u2" }); }`,
    ];
    return expectBatchPair({
      tools: lenient,
      code: 'wrong_order',
      told: 'must run before',
      bad: loop('["u1", "u2"]'),
      good: loop('["u2", "u1"]'),
    });
  });

  test('leaves alone steps that are about different things', async () => {
    const steps = [deleteOrders('u1'), deleteUser('u1'), deleteOrders('u2'), deleteUser('u2')];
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

  test('is met, for the call of an askModel, by a later step', async () => {
    const steps = planned('await askModel({ task: "Reprice", tools: ["setPrice"] });', notify);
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

  test('fails a script that ends with it still owed, and a revision can pay it', async () => {
    const replies = [planned(find, setPrice, 'if (!found.id) await notify({});'), revised(notify)];
    const { session, names } = await play(tools, replies);
    expect(planOf(session).scripts).toMatchObject([
      { error: { code: 'missing_follow_up' } },
      { status: 'succeeded' },
    ]);
    expect(names()).toEqual(['find', 'setPrice', 'notify']);
  });

  test('cannot be dropped by a revision', async () => {
    const gives = () => {
      throw new ToolError('Down.');
    };
    const replies = [planned(setPrice, use('broken'), notify), revised(log), revised(notify), revised(log)];
    const { events, session } = await play({ ...tools, broken: { gives } }, replies);
    expect(events.map(errorCodes)).toEqual([[], ['missing_follow_up'], [], []]);
    expect(statuses(session).slice(-2)).toEqual(['succeeded', 'succeeded']);
  });
});
