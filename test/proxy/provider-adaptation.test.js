import { describe, expect, test } from 'vitest';
import { tool as agentTool } from '../sdk/support.js';
import { refusal } from './harness.js';
import { call, calling, delta, result, simulate, tool, user } from './provider-harness.js';
import { refusing, replay, seen } from './replay.js';

// Refusals from public reports, replayed by a mock.

const tools = [tool({ type: 'object' })];

describe('tools on a model that reasons', () => {
  const words =
    "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
  const onChat = (body) =>
    body.messages &&
    body.tools &&
    body.reasoning_effort !== 'none' &&
    refusing(400, words, { param: 'reasoning_effort' });
  const withNoResponses = (body, url) =>
    url.endsWith('/responses') ? refusing(404, 'Not Found') : onChat(body);

  test.each([
    { provider: 'openai' },
    { baseURL: 'https://api.openai.com/v1' },
    { baseURL: 'https://eu.api.openai.com/v1' },
  ])('go to Responses for %j', async (upstream) => {
    const { ask, sent } = simulate({ upstream });
    await ask({ tools });
    expect(sent.map(({ url }) => new URL(url).pathname)).toEqual(['/v1/responses']);
  });

  test("keep an owner's settings that were written for Chat Completions", async () => {
    const body = { reasoning_effort: 'low', verbosity: 'low', seed: 1, reasoning: { summary: 'auto' } };
    const sent = await simulate({ upstream: { provider: 'openai', body } }).fitted();
    expect(sent).toMatchObject({ reasoning: { effort: 'low', summary: 'auto' }, text: { verbosity: 'low' } });
    expect(Object.keys(sent).filter((name) => name in body)).toEqual(['reasoning']);
  });

  test.each([undefined, 'azure'])('move to Responses for good when %s asks', async (provider) => {
    const { session, paths, warnings } = await replay(onChat, { upstream: { provider } });
    expect(await (await session()).send('Look')).toMatchObject(seen);
    expect(paths()).toEqual(['chat/completions', 'responses', 'responses']);
    expect(warnings).toMatchObject([
      { code: 'request_adapted', cause: expect.stringContaining('Responses') },
    ]);
  });

  test('go without reasoning through a gateway that has no Responses, and other requests keep it', async () => {
    const { session, paths, ask, bodies } = await replay(withNoResponses);
    expect(await (await session()).send('Look')).toMatchObject(seen);
    expect(paths()).toEqual(['chat/completions', 'responses', 'chat/completions', 'chat/completions']);
    await ask();
    expect(bodies().at(-1)).not.toHaveProperty('reasoning_effort');
  });

  test('stay on the API that the owner set', async () => {
    const { ask, paths } = await replay(onChat, { upstream: { provider: 'openai', api: 'chat' } });
    expect([await ask({ tools }), paths()]).toEqual([200, ['chat/completions', 'chat/completions']]);
  });

  test("are the owner's to mend if there is no Responses and no way to turn reasoning off", async () => {
    const noNone = refusing(
      400,
      "Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
    );
    const { post, records } = await replay((body, url) => withNoResponses(body, url) || noNone);
    expect(await refusal(post({ messages: [user('Hi')], tools }))).toEqual([424, 'upstream_misconfigured']);
    expect(records[0].cause).toContain('`upstream.api`');
  });

  test('work when the SDK has no proxy', async () => {
    const { session } = await replay(onChat, { direct: true });
    expect(await (await session()).send('Look')).toMatchObject(seen);
  });

  test("are not moved for others by a visitor's words", async () => {
    const { ask, paths } = await replay((_, __, count) => count === 1 && refusing(400, `Bad name: ${words}`));
    await ask({ tools: [{ type: 'function', function: { name: words } }] });
    await ask({ tools });
    expect(paths().at(-1)).toBe('chat/completions');
  });

  test.each([refusing(404, 'Not Found'), refusing(401, 'Missing scopes: api.responses.write.')])(
    "return to Chat Completions where OpenAI's preset meets %j",
    async (refused) => {
      const { session, paths } = await replay(({ input }) => input && refused, {
        upstream: { provider: 'openai' },
      });
      expect(await (await session()).send('Look')).toMatchObject(seen);
      expect(paths()).toEqual(['responses', 'chat/completions', 'chat/completions']);
    },
  );
});

describe('a refused parameter', () => {
  const deprecated = refusing(400, '`temperature` is deprecated for this model.');

  test.each([false, true])('does not fail a run (with no proxy: %s)', async (direct) => {
    const { session, bodies } = await replay((body) => 'temperature' in body && deprecated, {
      direct,
      upstream: { provider: 'anthropic' },
    });
    expect(await (await session({ temperature: 0 })).send('Look')).toMatchObject(seen);
    expect(bodies().map(({ temperature }) => temperature)).toEqual([0, undefined, undefined]);
  });

  test.each([
    ['top_p', "Unsupported parameter: 'top_p' is not supported with this model."],
    ['presence_penalty', 'Model m does not support parameter presencePenalty.'],
    ['seed', 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'],
    ['top_k', '`top_k` is deprecated for this model.'],
    ['user', 'body.user: Extra inputs are not permitted'],
    ['reasoning_effort', 'Unrecognized request argument supplied: reasoning_effort'],
  ])("is left out for good, whether it is the caller's or the owner's: %s", async (name, words) => {
    const upstream = { body: { top_k: 5, user: 'shop', reasoning_effort: 'low' } };
    const { ask, bodies, warnings } = await replay((body) => name in body && refusing(400, words), {
      upstream,
    });
    const fields = { temperature: 0, top_p: 1, presence_penalty: 1, seed: 1 };
    expect([await ask(fields), await ask(fields)]).toEqual([200, 200]);
    const { [name]: _, ...rest } = bodies()[0];
    expect(bodies().slice(1)).toEqual([rest, rest]);
    expect(warnings[0].cause).toContain(name);
  });

  test("is left out though it is the owner's and the visitor asks about the weather", async () => {
    const { ask } = await replay((body) => 'temperature' in body && deprecated, {
      upstream: { body: { temperature: 0 } },
    });
    expect(await ask({ messages: [user('What is the temperature?')] })).toBe(200);
  });

  test('is left out alone when it is inside another', async () => {
    const refused = refusing(400, 'Your organization must be verified.', {
      param: 'reasoning.summary',
      code: 'unsupported_value',
    });
    const { ask, bodies } = await replay(({ reasoning }) => reasoning.summary && refused, {
      upstream: { provider: 'openai', body: { reasoning: { effort: 'low', summary: 'auto' } } },
    });
    expect([await ask(), bodies().at(-1).reasoning]).toEqual([200, { effort: 'low' }]);
  });

  test('is the second of two that cannot go together', async () => {
    const refused = refusing(400, '`temperature` and `top_p` cannot both be specified for this model.');
    const { ask, bodies } = await replay((body) => body.temperature && body.top_p && refused);
    await ask({ temperature: 1, top_p: 1 });
    await ask({ top_p: 1 });
    expect(
      bodies()
        .map(({ temperature, top_p }) => [temperature, top_p])
        .slice(1),
    ).toEqual([
      [1, undefined],
      [undefined, 1],
    ]);
  });

  test('is learnt along with other lessons of the same request', async () => {
    const { ask, requests } = await replay(
      (body) =>
        (body.messages && refusing(404, 'This model is only supported in v1/responses.')) ||
        (body.include &&
          refusing(400, 'Encrypted content is not supported with this model.', { param: 'include' })) ||
        ('temperature' in body && deprecated),
    );
    const fields = { temperature: 0, messages: [user('Does it include tax?')] };
    expect([await ask(fields), await ask(fields), requests.length]).toEqual([200, 200, 5]);
  });

  test.each([
    ['a value of theirs', { temperature: 9 }, "Unsupported value: 'temperature' does not support 9."],
    [
      'their words',
      { temperature: 9, messages: [user('`temperature` is deprecated')] },
      'Bad: `temperature` is deprecated',
    ],
    [
      'a value that is words',
      { temperature: 'unsupported parameter' },
      "'temperature' is 'unsupported parameter'",
    ],
  ])('is still sent for others after one visitor is refused for %s', async (_, fields, words) => {
    const { ask, bodies } = await replay((_, __, count) => count === 1 && refusing(400, words));
    await ask(fields);
    await ask({ temperature: 0.5 });
    expect(bodies().at(-1).temperature).toBe(0.5);
  });

  test.each([
    ["'provider' is unsupported", "Bad name: 'provider' is unsupported"],
    ['Hi', 'This provider does not support that.'],
    ['Hi', "Unsupported parameter: 'store'"],
  ])("is never the owner's guard of their data, after %j and %j", async (text, words) => {
    const { ask, requests } = await replay(() => refusing(400, words), {
      upstream: { body: { provider: { zdr: true }, store: false } },
    });
    expect([await ask({ messages: [user(text)] }), requests.length]).toEqual([400, 1]);
  });
});

describe('what a model wants back', () => {
  const message = (text, phase) => ({ type: 'message', phase, content: [{ type: 'output_text', text }] });
  const thought = (sealed) => ({ type: 'reasoning', summary: [], encrypted_content: sealed });
  const output = [
    thought('A'),
    message('One 😀\n\nmoment.', 'commentary'),
    thought('B'),
    message('Done.', 'final_answer'),
  ];
  const completed = { type: 'response.completed', response: { status: 'completed', output } };

  test('Responses gets each message with its phase, in its place among the reasoning', async () => {
    const events = output.map((item, at) => ({ type: 'response.output_item.done', output_index: at, item }));
    const { session, bodies } = await replay(() => [...events, completed], {
      upstream: { provider: 'openai' },
    });
    const chat = await session();
    await chat.send('One');
    await chat.send('Two');
    expect(bodies()[1].input.slice(2, 6)).toEqual([
      thought('A'),
      { role: 'assistant', content: 'One 😀\n\nmoment.', phase: 'commentary' },
      thought('B'),
      { role: 'assistant', content: 'Done.', phase: 'final_answer' },
    ]);
  });

  test('a reply whose text the caller changed goes back whole, with its last phase', async () => {
    const { client, fitted } = simulate({
      upstream: { provider: 'openai' },
      reply: () => Response.json(completed.response),
    });
    const { choices } = await client.chat.completions.create({ messages: [user('One')] });
    const { input } = await fitted({
      messages: [user('One'), { ...choices[0].message, content: 'Changed' }],
    });
    expect(input.slice(1)).toEqual([
      thought('A'),
      thought('B'),
      { role: 'assistant', content: 'Changed', phase: 'final_answer' },
    ]);
  });

  const thinking = (text, more) => ({ type: 'thinking', thinking: [{ type: 'text', text }], ...more });
  const thinks = [
    delta({ content: [thinking('Let me ')] }),
    delta({ content: [thinking('look.', { signature: 'S' })] }),
    delta(
      {
        content: 'Looking.',
        tool_calls: [{ index: 0, id: 'a', function: { name: 'look', arguments: '{}' } }],
      },
      'tool_calls',
    ),
  ];

  test.each([false, true])('Mistral gets its thinking chunks (with no proxy: %s)', async (direct) => {
    const { session, bodies } = await replay((_, __, count) => count === 1 && thinks, {
      direct,
      upstream: { provider: 'mistral' },
    });
    expect(await (await session()).send('Look')).toMatchObject(seen);
    expect(bodies()[1].messages[2]).toEqual({
      role: 'assistant',
      content: [thinking('Let me look.', { signature: 'S' }), { type: 'text', text: 'Looking.' }],
      tool_calls: expect.any(Array),
    });
  });

  test.each([false, true])(
    'a model that refuses thinking chunks gets the text (with no proxy: %s)',
    async (direct) => {
      const refused = refusing(400, 'Reasoning input is not enabled for this model');
      const { session, bodies } = await replay(
        ({ messages }, _, count) => (count === 1 ? thinks : Array.isArray(messages[2].content) && refused),
        { direct },
      );
      expect(await (await session()).send('Look')).toMatchObject(seen);
      expect(bodies().at(-1).messages[2].content).toBe('Looking.');
    },
  );

  test('no other provider gets them', async () => {
    const messages = [
      user('Hi'),
      { role: 'assistant', content: [thinking('Hm'), { type: 'text', text: 'Yes' }] },
    ];
    const body = await simulate({ upstream: { provider: 'groq' } }).fitted({ messages });
    expect(body.messages[1]).toEqual({ role: 'assistant', content: 'Yes' });
  });

  test.each(['deepseek', undefined])('%s never gets an empty reasoning_content', async (provider) => {
    const refused = refusing(
      400,
      'The `reasoning_content` in the thinking mode must be passed back to the API.',
    );
    const { session, ask } = await replay(
      ({ messages }) => messages.some((one) => one.role === 'assistant' && !one.reasoning_content) && refused,
      { upstream: { provider } },
    );
    expect(
      await ask({ messages: [user('Hi'), { ...calling(call('a')), reasoning_content: '' }, result('a')] }),
    ).toBe(200);
    expect(await (await session()).send('Look')).toMatchObject(seen);
  });
});

test('llama.cpp gets properties as declared, and the model is told the order that its grammar allows', async () => {
  const properties = { to: {}, path: {}, from: {} };
  const given = [tool({ properties, required: ['path'] }), tool({ properties, required: ['to', 'path'] })];
  const { ask, bodies } = await replay(() => {}, { upstream: { provider: 'llama.cpp' } });
  await ask({ tools: given });
  const [first, second] = bodies()[0].tools;
  expect(first.function.description).toBe('Write arguments in this order: path, to, from.');
  expect(Object.keys(first.function.parameters.properties)).toEqual(['to', 'path', 'from']);
  expect(second).toEqual(given[1]);
});

describe.each([
  ['Chat Completions', {}],
  ['Responses', { upstream: { provider: 'openai' } }],
  ['an endpoint with no proxy', { direct: true }],
])('for %s', (_, options) => {
  /** As a strict server reads a request: each text, and the JSON inside it. */
  function isWellFormed(value) {
    if (typeof value !== 'string')
      return Object.entries(value ?? {})
        .flat()
        .every(isWellFormed);
    return (
      value.isWellFormed() && (!value.startsWith('{"') || isWellFormed(JSON.parse(value.split('\n')[0])))
    );
  }

  test('half an emoji fails no run, wherever it is', async () => {
    const half = '😀'[0];
    const args = JSON.stringify({ [half]: half, whole: '\\ud83d' });
    const first = options.upstream
      ? [
          {
            type: 'response.completed',
            response: { output: [{ type: 'function_call', call_id: 'a', name: 'look', arguments: args }] },
          },
        ]
      : [
          delta(
            {
              content: half,
              tool_calls: [{ index: 0, id: 'a', function: { name: 'look', arguments: args } }],
            },
            'tool_calls',
          ),
        ];
    const { session, bodies } = await replay(
      (body, _, count) =>
        isWellFormed(body) ? count === 1 && first : refusing(400, 'no low surrogate in string'),
      options,
    );
    const look = agentTool('look', 'read', () => ({ name: `Lamp ${half}`, end: '😀'[1], whole: '😀' }), {
      description: `Looks ${half}`,
    });
    const chat = await session({
      tools: [look],
      instructions: `Be kind ${half}`,
      context: () => ({ title: half }),
    });
    expect(await chat.send(`Why is \\ud83d shown as ${half}?`)).toMatchObject(seen);
    expect(await chat.send('Again')).toMatchObject(seen);
    const sent = JSON.stringify(bodies().at(-1));
    for (const kept of ['Lamp \ufffd', '😀', 'Why is \\\\ud83d shown as \ufffd?'])
      expect(sent).toContain(kept);
  });

  test('a schema with a union at its top, or a list with no items, fails no run', async () => {
    const form = (kind, more) => ({
      type: 'object',
      properties: { kind: { const: kind }, ...more },
      required: ['kind', ...Object.keys(more)],
    });
    const inputSchema = {
      type: 'object',
      anyOf: [form('one', { id: { type: 'string' } }), form('many', { ids: { type: 'array' } })],
    };
    const refused = refusing(
      400,
      "Invalid schema for function 'pick': schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.",
    );
    const schemaIn = (body) =>
      body.tools.map((one) => one.function ?? one).find(({ name }) => name === 'pick').parameters;
    const { session, bodies } = await replay((body) => schemaIn(body).anyOf && refused, options);
    const chat = await session({
      tools: [agentTool('look', 'read'), agentTool('pick', 'read', undefined, { inputSchema })],
    });
    expect(await chat.send('Look')).toMatchObject(seen);
    expect(schemaIn(bodies().at(-1))).toMatchObject({
      properties: { kind: { anyOf: [{ enum: ['one'] }, { enum: ['many'] }] }, id: {}, ids: { items: {} } },
      required: ['kind'],
    });
  });
});

test("the proxy mends half an emoji in any client's request", async () => {
  const messages = [
    user('\ud83d'),
    calling(call('a', '{"a":"\\uD83D","b":"\\ud83d\\ude00"}')),
    result('a', '["\\ude00"]'),
  ];
  expect((await simulate().fitted({ messages })).messages).toEqual([
    user('\ufffd'),
    calling(call('a', '{"a":"\ufffd","b":"\\ud83d\\ude00"}')),
    result('a', '["\ufffd"]'),
  ]);
});

test.each([
  refusing(400, 'messages[1]: unknown variant `image_url`, expected `text`'),
  refusing(404, 'No endpoints found that support image input'),
  refusing(
    500,
    'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj',
  ),
])('an image that a model refuses fails its own run at once, and no later one: %j', async (refused) => {
  const { session, requests } = await replay((body) => JSON.stringify(body).includes('image_url') && refused);
  const chat = await session();
  const attachments = [{ kind: 'image', name: 'a.png', url: 'data:image/png;base64,AAAA' }];
  expect([(await chat.send('See', { attachments })).reason, requests.length]).toEqual([
    'upstream_rejected',
    1,
  ]);
  expect(await chat.send('Look')).toMatchObject(seen);
});
