import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import * as mini from 'zod/mini';
import { call, pending, plan, start, tool, when } from '../support.js';

const newId = () => crypto.randomUUID();
const id = z.string().default(newId);
const uuid = /[0-9a-f]{8}-[0-9a-f-]{27}/g;
const parametersOf = (model, index = 0) => model.requests.at(index).tools.at(-1).function.parameters;

test.each([
  ['at the top', z.object({ id }), {}],
  ['in zod/mini', mini.object({ id: mini._default(mini.string(), newId) }), {}],
  ['described and optional', z.object({ id: id.describe('Its id').optional() }), {}],
  ['as a prefault', z.object({ id: z.string().prefault(newId) }), {}],
  ['before a transform', z.object({ id: id.transform((text) => `#${text}`) }), {}],
  ['in a list', z.object({ lines: z.array(z.object({ id })) }), { lines: [{}] }],
  ['in a default', z.object({ meta: z.object({ id }).prefault({}) }), {}],
  ['in a named schema', z.object({ line: z.object({ id }).meta({ id: 'line' }) }), { line: {} }],
  [
    'in a union',
    z.object({ to: z.union([z.object({ mail: z.string(), id }), z.object({ phone: z.string() })]) }),
    { to: { mail: 'a' } },
  ],
])(
  'a default function %s gives each call its own value, which a reload keeps',
  async (_, inputSchema, args) => {
    const create = tool('create', 'write', undefined, { inputSchema, needsApproval: true });
    const first = await start([call('create', args), 'Done.', call('create', args), 'Done.'], {
      tools: [create],
    });
    first.session.send('Go').catch(() => {});
    const shown = JSON.stringify((await pending(first.session)).items[0].args).match(uuid);

    const { session, model } = await first.reopen();
    await session.approve((await pending(session)).id);
    await when(session, ({ runs }) => runs[0].status === 'completed');
    const again = session.send('Another');
    await session.approve((await pending(session)).id);
    await again;

    const ids = JSON.stringify(create.calls).match(uuid);
    expect([ids.length, new Set(ids).size, ids[0]]).toEqual([2, 2, ...shown]);
    expect(JSON.stringify(parametersOf(model))).not.toMatch(/[0-9a-f]{8}-|maker/);
  },
);

test('a default needs no source, though a value that the model gives in its place does', async () => {
  const create = tool('create', 'write', undefined, { inputSchema: z.object({ id }), needsSource: ['id'] });
  const replies = [call('create', { id: 'made-up' }), call('create'), 'Done.'];
  await (await start(replies, { tools: [create] })).session.send('Go');
  expect(create.calls).toEqual([{ id: expect.stringMatching(uuid) }]);
});

test("each call of a script's loop has its own", async () => {
  const create = tool('create', 'write', undefined, { inputSchema: z.object({ id, size: z.number() }) });
  const script = plan('for (const size of [1, 2, 3]) await create({ size });');
  await (await start([script, 'Done.'], { tools: [create] })).session.send('Go');
  expect(new Set(create.calls.map(({ id }) => id)).size).toBe(3);
});

test('a default from the clock or the page is that of the call, and the model is shown only constants', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-03-01T12:00Z') });
  onTestFinished(() => vi.useRealTimers());
  let owner = 'ann';
  const inputSchema = z.object({
    day: z.string().default(() => new Date().toISOString().slice(0, 10)),
    year: z.number().default(() => new Date().getFullYear()),
    owner: z.string().default(() => owner),
    limit: z.number().default(2000),
  });
  const list = tool('list', 'read', undefined, { inputSchema });
  const { session, model } = await start([call('list'), 'Done.'], { tools: [list] });
  vi.setSystemTime(new Date('2028-03-02T12:00Z'));
  owner = 'bo';
  await session.send('Go');
  expect(list.calls).toEqual([{ day: '2028-03-02', year: 2028, owner: 'bo', limit: 2000 }]);
  expect(Object.values(parametersOf(model).properties).flatMap((field) => field.default ?? [])).toEqual([
    2000,
  ]);
});
