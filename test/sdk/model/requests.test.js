import { describe, expect, test } from 'vitest';
import { tool } from '../support.js';
import { answer, delta, entries, event, named, refuse, serve, streaming } from './endpoint.js';

const counting = (word, length) => Array.from({ length }, (_, index) => `${word} ${index}. `).join('');

const call = entries(named('call_1', 0, '{}')) + delta({}, 'tool_calls');
const repliesIn = ({ body }) => body.messages.filter(({ role }) => role === 'assistant');
/** An endpoint that objects to every request for which `isBad` holds. */
const strict =
  (isBad, error, status = 400) =>
  (response, request) =>
    isBad(request) ? refuse(status, error)(response) : streaming(response).end(answer('Done.'));
const saying = (message) => ({ error: { message } });

describe('what a model wants back', () => {
  test.each(['reasoning', 'reasoning_content'])(
    '%s survives a reload, and goes only to its alias',
    async (field) => {
      const sealed = [0, 1].map((index) => ({
        type: 'reasoning.encrypted',
        id: `r${index}`,
        index,
        data: 'x',
      }));
      const text = (more) => delta({ reasoning_details: [{ type: 'reasoning.text', index: 2, ...more }] });
      const stream = [
        delta({ [field]: 'Hm.', reasoning_details: sealed, extra_content: { google: { a: 1 } } }),
        text({ text: 'a', signature: null }) +
          text({ text: 'b' }) +
          text({ signature: 'S' }) +
          text({ text: 'c' }),
        entries(named('a', 0, '{}'), { index: 0, extra_content: { signature: 'T' } }),
        delta({ extra_content: { google: { b: 2 } } }, 'stop'),
      ].join('');
      const { session, seen, reopen } = await serve([stream, answer('Done.')], {
        tools: [tool('f', 'read')],
      });
      await session.send('Go');
      const later = await reopen();
      await later.session.send('Again');
      expect(repliesIn(seen[2])[0]).toEqual({
        role: 'assistant',
        content: null,
        [field]: 'Hm.',
        reasoning_details: [
          ...sealed,
          { type: 'reasoning.text', index: 2, text: 'ab', signature: 'S' },
          { type: 'reasoning.text', index: 2, text: 'c' },
        ],
        extra_content: { google: { a: 1, b: 2 } },
        tool_calls: [expect.objectContaining({ extra_content: { signature: 'T' } })],
      });
      later.agent.configure({ model: 'other' });
      await later.session.send('And again');
      expect(JSON.stringify(repliesIn(seen[3]))).not.toMatch(/reasoning|extra_content/);
    },
  );

  test('long reasoning does not crowd out the conversation', async () => {
    const stream = delta({ reasoning_content: counting('Hm', 2500) }) + answer('Done.');
    const { session, seen } = await serve([stream], { historyTokens: 2000 });
    for (const words of ['One', 'Two', 'Three', 'Four', 'Five']) await session.send(words);
    const lengths = (request) => repliesIn(request).map((reply) => reply.reasoning_content.length);
    expect([lengths(seen[2]), lengths(seen[4])]).toEqual([
      [2000, 2000],
      [125, 125, 125, 125],
    ]);
  });

  test('the journal has the alias, the model and the output tokens', async () => {
    const usage = event({ model: 'big-1', choices: [], usage: { prompt_tokens: 7, completion_tokens: 3 } });
    const { session } = await serve([delta({ content: 'Hi.' }, 'stop') + usage], { model: 'fast' });
    await session.send('Go');
    const stored = Object.values(await session.export())
      .flat()
      .find((record) => record?.type === 'model-replied');
    expect(stored).toMatchObject({
      alias: 'fast',
      model: 'big-1',
      tokens: 10,
      outputTokens: 3,
      finish: 'stop',
    });
  });
});

describe('a request is changed once, and the change remembered, for an endpoint that', () => {
  const hasReasoning = (request) => repliesIn(request).some((reply) => 'reasoning_content' in reply);
  const detail = [
    { loc: ['body', 'reasoning_content'], msg: 'Extra inputs are not permitted', input: 'required' },
  ];
  test.each([
    ['refuses reasoning', strict(hasReasoning, saying("property 'reasoning_content' is unsupported"))],
    ['refuses reasoning in a list of findings', strict(hasReasoning, { message: { detail } }, 422)],
    [
      'refuses reasoning within the stream',
      (response, request) =>
        streaming(response).end(
          hasReasoning(request)
            ? event({ error: { code: 'upstream_rejected', status: 400, message: 'No reasoning_content' } })
            : answer('Done.'),
        ),
    ],
    [
      'wants reasoning on every reply',
      strict(
        (request) => repliesIn(request).some((reply) => !reply.reasoning_content),
        saying('The `reasoning_content` must be passed back.'),
      ),
    ],
    [
      'refuses max_tokens',
      strict(
        ({ body }) => body.max_tokens || body.max_completion_tokens !== 99,
        saying("Unsupported parameter: 'max_tokens'"),
      ),
    ],
    [
      'refuses stream_options',
      strict(({ body }) => body.stream_options, saying('Unknown field stream_options')),
    ],
    [
      'wants ids of nine characters',
      strict(
        ({ body }) =>
          !/^[a-z\d]{9}$/i.test(body.messages[3].tool_call_id) ||
          body.messages[3].tool_call_id !== body.messages[2].tool_calls[0].id,
        saying('Tool call id was call_1 but must have a length of 9.'),
      ),
    ],
  ])('%s', async (_, endpoint) => {
    const first = delta({ reasoning_content: 'Hm.' }) + call;
    const { agent, session, seen } = await serve([first, answer('One.'), endpoint], {
      tools: [tool('f', 'read')],
      maxOutputTokens: 99,
    });
    await session.send('Go');
    expect(await session.send('Again')).toMatchObject({ text: 'Done.', usage: { modelCalls: 1 } });
    agent.configure({ temperature: 0 });
    expect((await session.send('And again')).text).toBe('Done.');
    expect(seen).toHaveLength(5);
  });

  test('refuses a keyword, which still binds the arguments', async () => {
    const properties = {
      const: { $ref: '#/$defs/count' },
      kind: { const: 'a', nullable: true },
      list: { type: 'array' },
    };
    const $defs = { count: { type: 'integer', exclusiveMinimum: 0 } };
    const f = tool('f', 'write', undefined, { inputSchema: { type: 'object', properties, $defs } });
    const bad = entries(named('a', 0, '{"const":0}')) + delta({}, 'stop');
    const refusal = refuse(400, [saying('Unknown name "exclusiveMinimum" at function_declarations[0]')]);
    const { session, seen } = await serve([refusal, bad, answer('Done.')], { tools: [f] });
    expect([(await session.send('Go')).text, f.calls]).toEqual(['Done.', []]);
    expect(seen[2].body.tools.at(-1).function.parameters).toEqual({
      type: 'object',
      properties: {
        const: { type: 'integer' },
        kind: { type: 'string', enum: ['a'] },
        list: { type: 'array', items: {} },
      },
    });
  });
});

test('a change that does not help is tried once, and forgotten', async () => {
  const { session, seen } = await serve([refuse(400, saying('Bad stream_options'))]);
  expect((await session.send('Go')).error.message).toBe('Bad stream_options');
  await session.resume();
  expect(seen.map(({ body }) => 'stream_options' in body)).toEqual([true, false, true, false]);
});

test('an output cap that is too large is not taken off', async () => {
  const refusal = refuse(400, saying('max_tokens is too large: this model supports at most 9'));
  const { session, seen } = await serve([refusal], { maxOutputTokens: 99 });
  expect([(await session.send('Go')).status, seen.length]).toEqual(['failed', 1]);
});

test('an id that a provider uses again names a new call', async () => {
  const f = tool('f', 'write');
  const using = (args) => entries(named('search:0', 0, args)) + delta({}, 'stop');
  const { session } = await serve([using('{"x":1}'), using('{"x":2}'), answer('Done.')], { tools: [f] });
  await session.send('Go');
  expect([f.calls, new Set(f.keys).size]).toEqual([[{ x: 1 }, { x: 2 }], 2]);
});

describe("a prompt past the model's context", () => {
  const tooLong = refuse(400, saying("This model's maximum context length is 4096 tokens."));
  test.each([
    [answer('Done.'), undefined],
    [tooLong, 'context_length_exceeded'],
  ])('is sent once more with less history, case %#', async (last, reason) => {
    const { session, seen } = await serve([...Array(6).fill(answer(counting('Word', 250))), tooLong, last]);
    for (let turn = 0; turn < 6; turn++) await session.send(`Question ${turn}`);
    expect([(await session.send('The last')).reason, seen.length]).toEqual([reason, 8]);
    const [before, after] = seen.slice(6).map(({ body }) => JSON.stringify(body.messages));
    expect(after.length).toBeLessThan(0.6 * before.length);
    expect(after).toContain('The last');
  });

  test('fails at once if there is nothing to leave out', async () => {
    const { session, seen } = await serve([tooLong]);
    expect([(await session.send('Go')).reason, seen.length]).toEqual(['context_length_exceeded', 1]);
  });
});
