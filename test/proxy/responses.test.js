import { expect, test } from 'vitest';
import { refusal } from './harness.js';
import {
  call,
  calling,
  data,
  eventsOf,
  refuse,
  result,
  simulate,
  stream,
  tool,
  user,
} from './provider-harness.js';

// These replies are written by hand, to the types of the `openai` package.
const thought = {
  type: 'reasoning',
  id: 'rs_1',
  summary: ['想', 'Look'].map((text) => ({ type: 'summary_text', text })),
  encrypted_content: 'sealed',
};
const words = { type: 'message', id: 'msg_1', content: [{ type: 'output_text', text: '你好' }] };
const calls = ['a', 'b'].map((id) => ({
  type: 'function_call',
  id: `fc_${id}`,
  call_id: id,
  name: 'find',
  arguments: '{"x":1}',
}));
const usage = {
  input_tokens: 7,
  output_tokens: 5,
  total_tokens: 12,
  output_tokens_details: { reasoning_tokens: 2 },
};
const head = { id: 'resp_1', created_at: 1, model: 'first' };
const whole = { ...head, status: 'completed', output: [thought, words, ...calls], usage };

const event = (type, fields) => `event: response.${type}\n${data({ type: `response.${type}`, ...fields })}`;
const at = (index, type, fields) => event(type, { output_index: index, ...fields });
const created = event('created', { response: head });
const streamed = [
  created,
  at(0, 'reasoning_summary_text.delta', { delta: '想' }),
  at(0, 'reasoning_summary_part.added', { summary_index: 1 }),
  at(0, 'reasoning_summary_text.delta', { delta: 'Look' }),
  at(0, 'output_item.done', { item: thought }),
  at(1, 'output_text.delta', { delta: '你好' }),
  at(1, 'output_item.done', { item: words }),
  at(2, 'output_item.added', { item: { ...calls[0], arguments: '' } }),
  at(3, 'output_item.added', { item: { ...calls[1], arguments: '' } }),
  at(2, 'function_call_arguments.delta', { delta: '{"x"' }),
  at(3, 'output_item.done', { item: calls[1] }),
  at(2, 'function_call_arguments.delta', { delta: ':1}' }),
  at(2, 'output_item.done', { item: calls[0] }),
  event('completed', { response: { ...head, status: 'completed', usage } }),
].join('');

const responses = (reply = () => stream(streamed), upstream = {}) =>
  simulate({ reply, upstream: { api: 'responses', ...upstream } });
const question = { model: 'default', messages: [user('Hello')] };
const detail = {
  type: 'reasoning.encrypted',
  id: 'rs_1',
  index: 0,
  format: 'agent-chat-responses-v1',
  data: 'sealed',
};
const expected = {
  id: 'resp_1',
  choices: [
    {
      finish_reason: 'tool_calls',
      message: {
        content: '你好',
        reasoning_details: [detail],
        tool_calls: [call('a', '{"x":1}'), call('b', '{"x":1}')],
      },
    },
  ],
  usage: { prompt_tokens: 7, completion_tokens: 5, completion_tokens_details: { reasoning_tokens: 2 } },
};

test('a request is translated whole', async () => {
  const { fitted, sent } = responses(undefined, { body: { text: { verbosity: 'low' } } });
  const url = 'data:image/png;base64,AAAA';
  const schema = { type: 'object' };
  const body = await fitted({
    messages: [
      { role: 'system', content: 'Be kind' },
      user([
        { type: 'text', text: 'What?' },
        { type: 'image_url', image_url: { url } },
      ]),
      { ...calling(call('a')), content: 'Wait', reasoning_content: 'R', reasoning_details: [detail] },
      result('a'),
    ],
    tools: [tool(schema)],
    tool_choice: { type: 'function', function: { name: 'find' } },
    parallel_tool_calls: false,
    response_format: { type: 'json_schema', json_schema: { name: 'reply', schema } },
    seed: 1,
    max_tokens: 99,
  });
  expect(sent[0].url).toBe('http://model.invalid/v1/responses');
  expect(body).toEqual({
    model: 'first',
    input: [
      { role: 'system', content: 'Be kind' },
      user([
        { type: 'input_text', text: 'What?' },
        { type: 'input_image', image_url: url, detail: 'auto' },
      ]),
      { type: 'reasoning', summary: [], encrypted_content: 'sealed' },
      { role: 'assistant', content: 'Wait' },
      { type: 'function_call', call_id: 'a', name: 'find', arguments: '{}' },
      { type: 'function_call_output', call_id: 'a', output: 'ok' },
    ],
    tools: [{ type: 'function', name: 'find', parameters: schema, strict: false }],
    tool_choice: { type: 'function', name: 'find' },
    parallel_tool_calls: false,
    text: { format: { type: 'json_schema', name: 'reply', schema, strict: false }, verbosity: 'low' },
    max_output_tokens: 99,
    include: ['reasoning.encrypted_content'],
    store: false,
    stream: true,
  });
});

test("a caller can name neither a stored item nor one of the provider's tools", async () => {
  const { fitted, post } = responses();
  const reasoning_details = [
    { ...detail, data: '' },
    { ...detail, format: 'other' },
    { type: 'item_reference', id: 'rs_1' },
  ];
  const { input } = await fitted({
    messages: [{ role: 'assistant', content: 'Hi', id: 'msg_1', reasoning_details }],
  });
  expect(input).toEqual([{ role: 'assistant', content: 'Hi' }]);
  expect(await refusal(post({ tools: [tool({})], tool_choice: { type: 'web_search' } }))).toEqual([
    400,
    'invalid_request',
  ]);
});

test.each([
  ['streamed', streamed],
  ['that comes only in the last event', created + event('completed', { response: whole })],
])('the official client reads a reply %s', async (_, text) => {
  const { client, records, ask } = responses(() => stream(text));
  const reply = client.chat.completions.stream({ ...question, stream_options: { include_usage: true } });
  expect(await reply.finalChatCompletion()).toMatchObject(expected);
  expect(records[0].chargedTokens).toBe(12);
  const thoughts = eventsOf(await ask()).map(({ choices }) => choices[0].delta.reasoning_content);
  expect(thoughts.join('')).toBe('想\n\nLook');
});

test('the official client reads a whole reply', async () => {
  const reply = await responses(() => Response.json(whole)).client.chat.completions.create(question);
  expect(reply).toMatchObject(expected);
  expect(reply.choices[0].message.reasoning_content).toBe('想\n\nLook');
});

const incomplete = (reason) =>
  event('incomplete', { response: { status: 'incomplete', incomplete_details: { reason } } });
const failed = event('failed', { response: { error: { code: 'rate_limit_exceeded', message: 'Slow' } } });
const ending = (reason) => ({ choices: [{ finish_reason: reason }] });

test.each([
  ['calls', streamed, ending('tool_calls')],
  ['calls and CRLF', streamed.replaceAll('\n', '\r\n'), ending('tool_calls')],
  ['the cap', created + incomplete('max_output_tokens'), ending('length')],
  ['a filter', created + incomplete('content_filter'), ending('content_filter')],
  ['a failure', created + failed, { error: { code: 'upstream_rate_limited' } }],
  [
    'an error',
    data({ type: 'error', code: 'context_length_exceeded' }),
    { error: { code: 'context_length_exceeded' } },
  ],
  [
    'no ending',
    created + at(0, 'output_text.delta', { delta: '你' }),
    { error: { code: 'upstream_interrupted' } },
  ],
])('a stream with %s reads the same wherever it is cut', { timeout: 60_000 }, async (_, text, last) => {
  const bytes = Buffer.from(text);
  let cut = 0;
  const { ask } = responses(() => stream(bytes.subarray(0, cut), bytes.subarray(cut)));
  const uncut = await ask();
  expect(eventsOf(uncut).at(-1)).toMatchObject(last);
  for (; cut <= bytes.length; cut++) expect(await ask()).toBe(uncut);
});

test.each([true, false])('a refusal stays a refusal (stream: %s)', async (isStream) => {
  const item = { type: 'message', content: [{ type: 'refusal', refusal: 'No' }] };
  const response = { ...whole, output: [item] };
  const text =
    at(0, 'refusal.delta', { delta: 'No' }) +
    at(0, 'output_item.done', { item }) +
    event('completed', { response });
  const { completions } = responses(() => (isStream ? stream(text) : Response.json(response))).client.chat;
  const reply = await (isStream
    ? completions.stream(question).finalChatCompletion()
    : completions.create(question));
  expect(reply.choices[0].message).toMatchObject({ content: null, refusal: 'No' });
});

test.each([
  ['a chat reply', { choices: [] }],
  ['a failed reply', { ...whole, status: 'failed' }],
])('%s is no success', async (_, body) => {
  expect(await refusal(responses(() => Response.json(body)).post({ stream: false }))).toEqual([
    502,
    'upstream_failed',
  ]);
});

test('a model that does not reason is asked for encrypted reasoning only once', async () => {
  const { ask, sent } = responses(({ include }) =>
    include
      ? refuse('Encrypted content is not supported with this model.', 400, { param: 'include' })
      : stream(streamed),
  );
  await ask();
  await ask();
  expect(sent.map(({ body }) => 'include' in body)).toEqual([true, false, false]);
});

test('reasoning that can no longer be decrypted does not end the conversation', async () => {
  const { ask } = responses(({ input }) =>
    input[0].type
      ? refuse('It could not be verified.', 400, { code: 'invalid_encrypted_content' })
      : stream(streamed),
  );
  const messages = [{ role: 'assistant', content: 'Hi', reasoning_details: [detail] }, user('More')];
  expect(await ask({ messages })).toContain('你好');
});
