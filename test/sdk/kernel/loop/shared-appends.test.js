import { memoryJournal } from 'agent-chat';
import { expect, test } from 'vitest';
import { pause, plan, start, statuses, tool } from '../../support.js';

/** A journal that takes time, as a disk does. `appends` lists the types of the records in each stored append. */
function slowJournal(interfere = () => {}) {
  const inner = memoryJournal();
  const appends = [];
  const append = async (scope, info, position, records) => {
    const types = records.map(({ type }) => type);
    await pause(2);
    await interfere(types, (record) => inner.append(scope, info, position, [record]));
    const accepted = await inner.append(scope, info, position, records);
    if (accepted) appends.push(types);
    return accepted;
  };
  return { appends, journal: { ...inner, append } };
}

const count = (types, wanted) => types.filter((type) => type === wanted).length;
const threeOf = (name) => plan(...[1, 2, 3].map((n) => `await ${name}({ n: ${n} });`));

test('calls that start together share an append, and none runs before it is stored', async () => {
  const { appends, journal } = slowJournal();
  const startsStored = [];
  const save = tool('save', 'write', () => startsStored.push(count(appends.flat(), 'call-started')), {
    parallel: true,
  });
  const { session } = await start([threeOf('save'), 'Done.'], { journal, tools: [save] });
  await session.send('Go');

  expect(startsStored).toEqual([3, 3, 3]);
  expect(appends.filter((types) => types.includes('call-started'))).toHaveLength(1);
});

test('a limit holds among the calls of one append', async () => {
  const look = tool('look', 'read');
  const calls = [1, 2, 3].map((n) => ({ name: 'look', args: { n } }));
  const { journal } = slowJournal();
  const { session } = await start([{ calls }], { journal, tools: [look], limits: { toolCalls: 2 } });

  expect(await session.send('Go')).toMatchObject({ reason: 'limit_tool_calls' });
  expect(look.calls).toHaveLength(2);
});

test('after a conflict, each call of a shared append starts once', async () => {
  let conflicts = 0;
  const { journal } = slowJournal(
    (types, appendFirst) =>
      types.includes('call-started') && !conflicts++ && appendFirst({ type: 'renamed', title: 'x', at: 1 }),
  );
  const look = tool('look', 'read');
  const { session } = await start([threeOf('look'), 'Done.'], { journal, tools: [look] });
  await session.send('Go');

  expect([conflicts, look.calls.length]).toEqual([2, 3]);
});

test('outcomes that storage refuses together are all kept', async () => {
  let isFull = true;
  const { journal } = slowJournal((types) => {
    if (isFull && types.includes('call-ended')) throw new Error('The disk is full.');
  });
  const save = tool('save', 'write', () => 'ok', { parallel: true });
  const { session } = await start([threeOf('save'), 'Done.'], { journal, tools: [save] });
  expect(await session.send('Go')).toMatchObject({ reason: 'storage_failed' });

  isFull = false;
  expect(await session.resume()).toMatchObject({ status: 'completed' });
  expect(statuses(session)).toEqual(['succeeded', 'succeeded', 'succeeded']);
  expect(save.calls).toHaveLength(3);
});
