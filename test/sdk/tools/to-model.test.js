import { assertTool, defineSubAgent, defineWorkflow } from 'agent-chat';
import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { call, callsOf, lastResult, plan, planOf, start, tool } from '../support.js';

const secret = 'DE02120300000000202051';
const whole = { id: 7, iban: secret };
const toModel = ({ iban: _, ...rest }) => rest;
const account = (effect, more, execute = () => Response.json(whole)) =>
  tool('account', effect, execute, { toModel, ...more });
const sent = (model) => JSON.stringify(model.requests);

test('a model reads the part, and the state and events have the whole, after a reload too', async () => {
  const options = { tools: [account('read')], factCheck: true };
  const { agent, session, model, reopen } = await start([call('account'), 'Here.', 'Again.'], options);
  const ended = [];
  agent.on('tool-end', ({ result }) => ended.push(result));
  await session.send('Show it');
  expect(lastResult(model)).toEqual({ id: 7 });
  expect(ended).toEqual([whole]);
  const next = await reopen({ tools: [] });
  expect(callsOf(next.session)[0].result).toEqual(whole);
  await next.session.send('And again');
  expect(sent(model)).not.toContain(secret);
});

test('a script, askModel and another agent get the part', async () => {
  const script = plan(
    'const found = await account({});',
    "await askModel({ task: 'Sum up', data: found });",
    'return found;',
  );
  const { session, model } = await start([script, 'Summed.', 'Done.'], { tools: [account('read')] });
  await session.send('Go');
  expect(planOf(session).steps[0].calls[0].result).toEqual(whole);
  expect(lastResult(model).result).toEqual({ id: 7 });
  expect(sent(model)).not.toContain(secret);
  expect((await session.callTool('account')).result).toEqual({ id: 7 });
});

test.each([
  ['the whole', z.object({ id: z.number(), iban: z.string() })],
  ['the part', z.strictObject({ id: z.number() })],
])('outputSchema may describe %s, and a script that reads a hidden field fails', async (_, outputSchema) => {
  const script = plan(
    'const found = await account({});',
    'return { id: found.id, length: String(found.iban).length };',
  );
  const { session, model } = await start([script, 'No.'], { tools: [account('read', { outputSchema })] });
  expect(await session.callTool('account')).toMatchObject({ status: 'succeeded', result: { id: 7 } });
  await session.send('Go');
  expect(JSON.stringify(lastResult(model))).toMatch(/iban/);
  expect(JSON.stringify(lastResult(model))).not.toContain('"length":9');
  expect(sent(model)).not.toContain(secret);
});

test('a result that fits outputSchema neither whole nor in part fails', async () => {
  const { session } = await start([], { tools: [account('read', { outputSchema: z.array(z.number()) })] });
  expect(await session.callTool('account')).toMatchObject({ error: { code: 'invalid_result' } });
});

test.each([
  ['read', 'failed'],
  ['write', 'succeeded'],
])('if toModel of a %s throws, the call has %s and the model reads nothing of it', async (effect, status) => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  const tools = [account(effect, { toModel: ({ iban }) => Promise.reject(new Error(`Bad ${iban}`)) })];
  const { session, model } = await start([call('account'), 'Hm.'], { tools });
  await session.send('Go');
  expect(callsOf(session)[0].status).toBe(status);
  expect(sent(model)).toContain('its toModel function failed');
  expect(sent(model)).not.toContain(secret);
  expect(logged).toHaveBeenCalledOnce();
  logged.mockRestore();
});

test('a duplicate, a reconciled write and an undo keep the two apart', async () => {
  const undone = [];
  const tools = [
    account(
      'write',
      {
        reconcile: () => ({ status: 'done', result: whole }),
        undo: (_, result) => undone.push(result) && whole,
      },
      () => Promise.reject(new Error('Lost')),
    ),
  ];
  const { session, model } = await start([call('account'), call('account'), 'Done.', 'Undone.'], { tools });
  const { id } = await session.send('Go');
  expect(callsOf(session).map(({ result }) => result)).toEqual([whole, whole]);
  await session.undo(id);
  expect(undone).toEqual([whole]);
  await session.send('And now?');
  expect(sent(model)).not.toContain(secret);
});

test('a workflow may have toModel, and a sub-agent is refused one', async () => {
  const steps = [{ name: 'find', effect: 'read', execute: () => whole }];
  const tools = [defineWorkflow({ name: 'lookUp', description: 'Look up.', steps, toModel })];
  const { session, model } = await start([call('lookUp'), 'Done.'], { tools });
  await session.send('Go');
  expect(callsOf(session)[0].result).toEqual(whole);
  expect(sent(model)).not.toContain(secret);
  const helper = defineSubAgent({ name: 'helper', description: 'Helps.', instructions: 'Help.' });
  expect(() => assertTool({ ...helper, toModel })).toThrow('a sub-agent takes no toModel');
});
