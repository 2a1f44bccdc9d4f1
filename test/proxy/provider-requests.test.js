import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { refusal } from './harness.js';
import { call, calling, result, simulate, tool, user } from './provider-harness.js';

const fitted = (provider, fields) => simulate({ upstream: { provider, api: 'chat' } }).fitted(fields);
const messagesFor = async (provider, ...messages) => (await fitted(provider, { messages })).messages;

describe('earlier reasoning', () => {
  const extra_content = { google: { thought_signature: 'S' } };
  const reasoning_details = [{ type: 'reasoning.encrypted', data: 'D' }];
  const signed = { ...call('abcdefghi'), extra_content };
  const given = { ...calling(signed), reasoning_content: 'R', reasoning_details };
  const bare = calling(call('abcdefghi'));

  test.each([
    ...['openai', 'anthropic', 'groq', 'mistral'].map((provider) => [provider, bare]),
    ['deepseek', { ...bare, reasoning_content: 'R' }],
    ['ollama', { ...bare, reasoning: 'R' }],
    ['openrouter', { ...bare, reasoning: 'R', reasoning_details }],
    ['gemini', calling(signed)],
    [undefined, given],
  ])('goes to %s in its own form', async (provider, expected) => {
    expect((await messagesFor(provider, user('Hi'), given, result('abcdefghi')))[1]).toEqual(expected);
  });

  test('is stood in for where it is demanded and missing', async () => {
    expect((await messagesFor('deepseek', user('Hi'), bare))[1].reasoning_content).toBe(' ');
    const [, { tool_calls: calls }] = await messagesFor('gemini', user('Hi'), calling(call('a'), call('b')));
    expect(calls.map((one) => one.extra_content?.google.thought_signature)).toEqual([
      'skip_thought_signature_validator',
      undefined,
    ]);
  });
});

test('system and developer messages become one, at the head', async () => {
  const late = { role: 'system', content: [{ type: 'text', text: 'B' }] };
  expect(await messagesFor(undefined, { role: 'developer', content: 'A' }, user('Hi'), late)).toEqual([
    { role: 'system', content: 'A\n\nB' },
    user('Hi'),
  ]);
});

test('empty things are left out, and broken arguments are replaced', async () => {
  const body = await fitted(undefined, {
    tools: [],
    stop: [],
    tool_choice: 'auto',
    parallel_tool_calls: true,
    messages: [
      user('Hi'),
      { role: 'assistant', content: null, reasoning_content: 'R' },
      { role: 'assistant', content: 'Yes', tool_calls: [] },
      user([{ type: 'text', text: ' ' }]),
      calling(call('a', '{"text":"hel'), call('b', { x: 1 })),
      result('a', ''),
    ],
  });
  expect(Object.keys(body).sort()).toEqual(['max_tokens', 'messages', 'model', 'stream', 'stream_options']);
  expect(body.messages).toEqual([
    user('Hi'),
    { role: 'assistant', content: 'Yes' },
    calling(call('a'), call('b', '{"x":1}')),
    result('a', '(no output)'),
  ]);
  expect(await refusal(simulate().post({ messages: [user('')] }))).toEqual([400, 'invalid_request']);
});

test('JSON mode gets the word that it needs', async () => {
  const response_format = { type: 'json_object' };
  expect((await fitted(undefined, { response_format })).messages[0].content).toMatch(/JSON/);
  expect((await fitted(undefined, { response_format, messages: [user('json')] })).messages).toHaveLength(1);
});

test('any conversation fits a strict template, with each result still beside its own call', async () => {
  const id = fc.constantFrom('', 'call_1', 'search:0', 'abcdefghi', 'call00000', 'x'.repeat(70));
  const turn = fc.oneof(
    fc.constantFrom('user', 'assistant', 'system'),
    fc.array(id, { minLength: 1, maxLength: 3 }),
  );
  const { fitted: fitFor } = simulate({ upstream: { provider: 'mistral' } });
  const property = fc.asyncProperty(fc.array(turn, { maxLength: 8 }), async (turns) => {
    const given = turns.flatMap((one, at) => {
      if (typeof one === 'string') return [{ role: one, content: `<${at}>` }];
      const tag = (index) => `{"tag":"${at}.${index}"}`;
      return [
        calling(...one.map((name, index) => call(name, tag(index)))),
        ...one.map((name, index) => result(name, tag(index))),
      ];
    });
    const { messages } = await fitFor({ messages: [user('Hi'), ...given] });
    expect(messages.map(({ role }) => role[0]).join('')).not.toMatch(/.s|tu|uu|aa/);
    const calls = messages.flatMap((message) => message.tool_calls ?? []);
    expect(new Set(calls.map((one) => one.id)).size).toBe(calls.length);
    for (const one of calls) expect(one.id).toMatch(/^[A-Za-z0-9]{9}$/);
    expect(messages.filter(({ role }) => role === 'tool')).toEqual(
      calls.map((one) => result(one.id, one.function.arguments)),
    );
    for (const [at, one] of turns.entries()) {
      if (typeof one === 'string') expect(JSON.stringify(messages)).toContain(`<${at}>`);
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

describe('a portable schema', () => {
  const portable = async (schema) =>
    (await fitted('gemini', { tools: [tool(schema)] })).tools[0].function.parameters;

  test('loses keywords, but not properties of the same name', async () => {
    const schema = {
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      type: 'object',
      additionalProperties: false,
      required: ['const', 'ghost'],
      $defs: { name: { type: 'string', minLength: 1 } },
      properties: {
        const: { const: 'a' },
        count: { type: 'integer', exclusiveMinimum: 0 },
        list: { type: 'array' },
        note: { type: ['string', 'null'] },
        name: { anyOf: [{ $ref: '#/$defs/name' }, { type: 'null' }], description: 'Who' },
        parent: { $ref: '#' },
      },
    };
    expect(await portable(schema)).toEqual({
      type: 'object',
      required: ['const'],
      properties: {
        const: { type: 'string', enum: ['a'] },
        count: { type: 'integer', description: '{"exclusiveMinimum":0}' },
        list: { type: 'array', items: {} },
        note: { type: 'string', nullable: true },
        name: { type: 'string', minLength: 1, nullable: true, description: 'Who' },
        parent: { type: 'object' },
      },
    });
    expect((await fitted('openai', { tools: [tool(schema)] })).tools).toEqual([tool(schema)]);
  });

  test('stays small when references double at each level', async () => {
    const level = (next) => ({
      type: 'object',
      properties: { a: { $ref: `#/$defs/${next}` }, b: { $ref: `#/$defs/${next}` } },
    });
    const schema = {
      ...level(0),
      $defs: Object.fromEntries(Array.from({ length: 40 }, (_, at) => [at, level(at + 1)])),
    };
    expect(JSON.stringify(await portable(schema)).length).toBeLessThan(4 * JSON.stringify(schema).length);
  });
});

test('a schema whose properties would be merged again and again is refused', async () => {
  let schema = {
    properties: Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`p${index}`, {}])),
  };
  for (let level = 0; level < 25; level++) schema = { allOf: [schema] };
  const { post, sent } = simulate({ upstream: { provider: 'gemini' } });
  const response = await post({ tools: [tool(schema)] });
  expect([response.status, sent.length]).toEqual([400, 0]);
  expect((await response.json()).error.message).toContain('allOf');
});

test('schemas that are too long to rewrite are refused, and pass where none is rewritten', async () => {
  const tools = [tool({ description: 'a'.repeat(130_000) }), tool({ description: 'b'.repeat(130_000) })];
  expect(await simulate({ upstream: { provider: 'gemini' } }).ask({ tools })).toContain('250000 characters');
  expect((await simulate().post({ tools })).status).toBe(200);
});

test('a portable schema keeps the choices of an enum that may be null', async () => {
  const { tools } = await fitted('gemini', {
    tools: [tool({ type: ['string', 'null'], enum: ['a', null] })],
  });
  expect(tools[0].function.parameters).toEqual({ type: 'string', enum: ['a'], nullable: true });
});
