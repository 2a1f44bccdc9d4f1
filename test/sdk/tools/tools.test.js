import { createAgent, defineTool, ToolError } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import * as mini from 'zod/mini';
import { call, callsOf, lastResult, never, plan, start, tool } from '../support.js';

const runOnce = async (definition, args) => {
  const started = await start([call(definition.name, args), 'Done.'], { tools: [definition] });
  const run = await started.session.send('Go');
  return { ...started, run, made: callsOf(started.session)[0] };
};

describe('a bad option is refused by name', () => {
  test.each([
    [{}, 'No endpoint is set'],
    [{ endpoint: '/a', limits: { modelcalls: 1 } }, 'limits.modelcalls is not one of modelCalls'],
    [
      { endpoint: '/a', limits: { concurrency: 0 } },
      'limits.concurrency must be a whole number of at least 1',
    ],
    [{ endpoint: '/a', limits: { tokens: '5' } }, 'limits.tokens must be a whole number'],
    [{ endpoint: '/a', planning: 'yes' }, 'planning must be'],
    [{ endpoint: '/a', timeZone: 'Mars' }, 'timeZone "Mars" is unknown'],
    [{ endpoint: '/a', user: true }, 'user must be a string'],
    [{ endpoint: '/a', rule: [] }, 'rule is not one of'],
    [{ endpoint: '/a', roles: { summarizer: {} } }, 'roles.summarizer is not one of planner'],
    [{ endpoint: '/a', roles: ['admin'] }, 'roles must be an object with some of planner'],
    [{ endpoint: '/a', roles: { critic: { temperature: '0' } } }, 'roles.critic.temperature must be'],
    [{ endpoint: '/a', limits: null }, 'limits must be an object'],
    [{ endpoint: '/a', approvalTimeoutMs: '5000' }, 'approvalTimeoutMs must be a positive number'],
    [{ endpoint: '/a', questions: 'false' }, 'questions must be a boolean'],
    [{ endpoint: '/a', approver: { send() {}, check() {}, intervalMs: '3s' } }, 'approver must be'],
    [
      { endpoint: '/a', prices: { currency: 'USD', models: { a: { input: Infinity, output: 1 } } } },
      'prices',
    ],
    [{ endpoint: '/a', journal: {} }, 'journal must be an object with the functions read'],
    [{ model: {} }, 'model must be an alias or a model object'],
  ])('%j', (options, message) => expect(() => createAgent(options)).toThrow(message));

  test.each([{ user: 'ann' }, { tools: [] }])(
    'and so is a change of %j, which would do nothing',
    async (change) => {
      const { agent } = await start([]);
      expect(() => agent.configure(change)).toThrow('is fixed when an agent is made');
    },
  );

  test('and a refused change leaves the settings as they were', async () => {
    const { agent, session } = await start(['Hi.']);
    expect(() => agent.configure({ limits: { modelCalls: -1 } })).toThrow('modelCalls');
    agent.configure({ instructions: 'Be brief.' });
    expect((await session.send('Hi')).status).toBe('completed');
  });
});

describe('a bad tool is refused when it is registered', () => {
  const object = (properties) => ({ inputSchema: { type: 'object', properties } });
  test.each([
    ...['cart.add', '查询订单', '1st', 'x'.repeat(65), undefined].map((name) => [
      { name },
      'a name has 1 to 64',
    ]),
    [{ name: 'create_plan' }, 'reserved'],
    [{ description: '' }, 'needs a description'],
    [{ execute: undefined }, 'needs an execute function'],
    [{ effect: 'delete' }, 'effect must be'],
    [{ needsApproval: 'yes' }, 'needsApproval must be a boolean'],
    [{ timeoutMs: '5000' }, 'timeoutMs must be a positive number'],
    [{ parameters: {} }, 'goes in inputSchema'],
    [{ inputSchema: 'id' }, 'inputSchema is invalid'],
    [{ inputSchema: { type: 'string' } }, 'must have type "object"'],
    [{ inputSchema: { id: { type: 'string' } } }, 'must have type "object"'],
    [{ inputSchema: { id: z.string() } }, 'wrap them all in z.object'],
    [object({ id: { type: 'text' } }), '#/properties/id/type must be one of'],
    [object({ id: 'string' }), '#/properties/id must be a schema object'],
    [object({ id: z.string() }), 'wrap them all in z.object'],
    [object({ id: { type: 'string', required: true } }), 'required must be an array'],
    [object({ id: { pattern: '(' } }), 'Invalid regular expression'],
    [object({ id: { $ref: '#/$defs/none' } }), '$ref must be a part of this schema'],
    [{ inputSchema: z.object({ ids: z.set(z.string()) }) }, 'cannot write a set in JSON'],
    [{ outputSchema: { type: 'list' } }, 'outputSchema is invalid'],
  ])('case %#', (fault, message) => {
    const agent = createAgent({ endpoint: '/a' });
    expect(() => agent.registerTool({ ...tool('good', 'read'), ...fault })).toThrow(message);
  });
});

describe.each([
  [
    'JSON Schema',
    {
      type: 'object',
      properties: {
        id: { type: 'integer' },
        tags: { type: 'array', items: { type: 'string' } },
        size: { enum: ['S', 'L'], default: 'S' },
      },
      required: ['id'],
      additionalProperties: false,
    },
  ],
  [
    'zod',
    z.strictObject({
      id: z.int(),
      tags: z.array(z.string()).optional(),
      size: z.enum(['S', 'L']).default('S'),
    }),
  ],
  [
    'zod/mini',
    mini.strictObject({
      id: mini.int(),
      tags: mini.optional(mini.array(mini.string())),
      size: mini._default(mini.enum(['S', 'L']), 'S'),
    }),
  ],
])('arguments are validated from %s', (_, inputSchema) => {
  test('good ones run, with defaults filled in and a stringified list parsed', async () => {
    const typed = defineTool(tool('typed', 'write', undefined, { inputSchema }));
    const { model, made } = await runOnce(typed, { id: 1, tags: '["甲"]' });
    expect(typed.calls).toEqual([{ id: 1, tags: ['甲'], size: 'S' }]);
    expect(made.args).toEqual(typed.calls[0]);
    const { parameters } = model.requests[0].tools.at(-1).function;
    expect([parameters.required, parameters.properties.id]).toEqual([['id'], { type: 'integer' }]);
  });

  test.each([
    [{}, /id: /],
    [{ id: '01' }, /^[^;]*id: [^;]*$/],
    [{ id: 1, size: 'M' }, /size: /],
    [{ id: 1, tags: [2] }, /tags\.0: /],
    [{ id: 1, extra: 1 }, /extra/],
    ['{"id":', /not a valid JSON object/],
    ['[1]', /not a valid JSON object/],
  ])('%j never reaches the tool', async (args, cause) => {
    const typed = tool('typed', 'write', undefined, { inputSchema });
    const { model } = await runOnce(typed, args);
    expect(typed.calls).toEqual([]);
    expect(lastResult(model)).toEqual({ status: 'failed', error: expect.stringMatching(cause) });
    expect(() => JSON.parse(model.requests[1].messages[2].tool_calls[0].function.arguments)).not.toThrow();
  });
});

test.each([
  [JSON.stringify('{"id":"A"}'), { id: 'A' }],
  ['null', {}],
])('arguments that a server sends as %s are read', async (sent, args) => {
  expect(
    (
      await runOnce(
        tool('echo', 'read', (given) => given),
        sent,
      )
    ).made.result,
  ).toEqual(args);
});

test('a required property is not found on the prototype', async () => {
  const typed = tool('typed', 'read', undefined, {
    inputSchema: { type: 'object', required: ['constructor'] },
  });
  expect((await runOnce(typed, {})).made.error.message).toContain('constructor: is required');
});

test("a tool gets its schema's transforms, and cannot change the record of its arguments", async () => {
  const inputSchema = z.object({ day: z.iso.date().transform((day) => new Date(day)) });
  const dated = await runOnce(
    tool('dated', 'read', ({ day }) => day.getUTCFullYear(), { inputSchema }),
    { day: '2024-02-29' },
  );
  expect(dated.made).toMatchObject({ args: { day: '2024-02-29' }, result: 2024 });
  const greedy = await runOnce(
    tool('greedy', 'read', ({ list }) => list.pop()),
    { list: [1] },
  );
  expect(greedy.made.args).toEqual({ list: [1] });
});

test('an unknown tool is answered with the names of the real ones', async () => {
  const { session, model } = await start([call('cart.add'), 'Sorry.'], { tools: [tool('real', 'read')] });
  await session.send('Go');
  expect(lastResult(model).error).toContain('no tool "cart.add" (tools: real)');
  expect(model.requests[1].messages[2].tool_calls[0].function.name).toBe('cart_add');
});

test('a later tool of the same name hides the earlier one until it is unregistered', async () => {
  const script = [call('a'), 'One.', call('a'), 'Two.'];
  const { agent, session, model } = await start(script, { tools: [tool('a', 'read', () => 'first')] });
  const unregister = agent.registerTool(
    tool('a', 'read', () => {
      unregister();
      return 'second';
    }),
  );
  await session.send('Go');
  expect(lastResult(model)).toBe('second');
  await session.send('Again');
  expect(lastResult(model)).toBe('first');
});

describe('a tool that throws', () => {
  test.each([
    ['read', new Error('Boom'), 'failed', 'Boom'],
    ['idempotent', 'a string', 'failed', 'a string'],
    ['write', new ToolError('Too late to refund'), 'failed', 'Too late to refund'],
    ['write', new TypeError('Failed to fetch'), 'unknown', 'Failed to fetch'],
    ['write', { status: 500 }, 'unknown', '{"status":500}'],
    [undefined, undefined, 'unknown', 'undefined'],
  ])('%s throwing %s is %s', async (effect, thrown, status, error) => {
    const { run, model } = await runOnce(tool('bad', effect, () => Promise.reject(thrown)));
    expect(run.status).toBe('completed');
    expect(lastResult(model)).toMatchObject({ status, error });
  });

  test.each([
    ['read', 'failed'],
    ['write', 'unknown'],
  ])('or a %s that hangs is aborted and %s', async (effect, status) => {
    let signal;
    const hang = (_, context) => {
      signal = context.signal;
      return never();
    };
    const { made } = await runOnce(tool('slow', effect, hang, { timeoutMs: 10 }));
    expect([made.status, made.error.code, signal.aborted]).toEqual([status, 'tool_timeout', true]);
  });
});

describe('a result that is not JSON still counts as done', () => {
  const cyclic = { name: 'a' };
  cyclic.self = cyclic;
  const shared = { n: 1 };
  const hostile = Object.defineProperty({ ok: 1 }, 'bad', { enumerable: true, get: () => JSON.parse('{') });
  test.each([
    [cyclic, { name: 'a', self: '[a circular reference]' }, 'result.self is a circular reference'],
    [{ n: 1n }, { n: '1' }, 'result.n is a bigint'],
    [[Number.NaN], ['NaN'], 'result[0] is not a finite number'],
    [[() => {}], ['[a function]'], 'result[0] is a function'],
    [new WeakMap(), '[an instance of WeakMap]', 'an instance of WeakMap'],
    [hostile, { ok: 1, bad: expect.stringContaining('unreadable') }, 'result.bad is unreadable'],
    [undefined, null],
    [new Proxy({ a: [1], gone: undefined }, {}), { a: [1] }],
    [
      { at: new Date(0), set: new Set([1]), twice: [shared, shared] },
      { at: '1970-01-01T00:00:00.000Z', set: [1], twice: [shared, shared] },
    ],
  ])('case %#', async (returned, stored, ...[cause]) => {
    const odd = tool('odd', 'write', () => returned);
    const { made, model } = await runOnce(odd);
    expect([made.status, made.result, odd.calls.length]).toEqual(['succeeded', stored, 1]);
    if (typeof cause === 'string') expect(lastResult(model).note).toContain(cause);
    else expect(made.warning).toBeUndefined();
  });

  test.each([
    ['read', 'failed'],
    ['write', 'succeeded'],
  ])('a %s whose result is too large or breaks its outputSchema has %s', async (effect, status) => {
    const outputSchema = z.object({
      rows: z.array(z.object({ id: z.string(), note: z.string().optional() })),
    });
    const wrong = await runOnce(tool('wrong', effect, () => ({ rows: 1 }), { outputSchema }));
    expect([wrong.made.status, (wrong.made.error ?? wrong.made.warning).code]).toEqual([
      status,
      'invalid_result',
    ]);
    expect(wrong.model.requests[0].tools.at(-1).function.description).toContain(
      '{rows:{id:string,note?:string}[]}',
    );
    const huge = await runOnce(tool('huge', effect, () => new Array(2 ** 32 - 1)));
    expect([huge.made.status, (huge.made.error ?? huge.made.warning).code]).toEqual([
      status,
      'result_too_large',
    ]);
  });
});

describe('retries', () => {
  test.each([
    ['read', new Error('Blip'), 3],
    ['idempotent', new Error('Blip'), 3],
    ['read', new ToolError('No such order'), 1],
    ['write', new Error('Blip'), 1],
    ['write', new ToolError('Busy', { retryable: true }), 3],
  ])('a %s that throws %s is tried %i times, under one key', async (effect, error, times) => {
    const flaky = tool('flaky', effect, () => Promise.reject(error), { retries: 2 });
    const { made } = await runOnce(flaky);
    expect([flaky.calls.length, made.attempts, new Set(flaky.keys).size]).toEqual([times, times, 1]);
  });

  test('a tool that keeps failing is rested, then tried again; refusals do not count', async () => {
    const each = (name) => `for (const n of [1, 2, 3, 4]) try { await ${name}({ n }); } catch {}`;
    const down = tool('down', 'read', () => Promise.reject(new Error('503')));
    const picky = tool('picky', 'read', () => Promise.reject(new ToolError('Not found')));
    const options = { tools: [down, picky], limits: { concurrency: 1 }, recovery: { circuitFailures: 2 } };
    const { agent, session, model } = await start(
      [plan(each('down'), each('picky')), 'Sorry.', call('down'), 'No.'],
      options,
    );
    await session.send('Go');
    expect([down.calls.length, picky.calls.length]).toEqual([2, 4]);
    expect(lastResult(model).calls[3].error).toContain('failed 2 times in a row');
    agent.configure({ recovery: { circuitFailures: 2, circuitRestMs: 0 } });
    await session.send('Again');
    expect(down.calls).toHaveLength(3);
  });
});
