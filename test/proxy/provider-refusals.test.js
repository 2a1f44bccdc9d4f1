import { describe, expect, test } from 'vitest';
import { answer, key, refusal } from './harness.js';
import {
  call,
  calling,
  data,
  delta,
  eventsOf,
  refuse,
  result,
  simulate,
  stream,
  tool,
  user,
} from './provider-harness.js';

/** A provider that refuses with these words while `objects` holds. */
const objecting = (objects, words) =>
  simulate({ reply: (body) => (objects(body) ? refuse(words) : stream(answer)) });
const caps = (sent) => sent.map(({ body }) => body.max_tokens);
const thinker = {
  messages: [user('A'), { role: 'assistant', content: 'B', reasoning_content: 'R' }, user('C')],
};

describe('a refusal that the proxy can mend', () => {
  test.each([
    [
      'max_tokens',
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    ],
    ['stream_options', 'body.stream_options: Extra inputs are not permitted'],
    ['reasoning_content', "'messages.1': property 'reasoning_content' is unsupported"],
  ])('is met once for %s, and no request goes without a cap', async (field, words) => {
    const { ask, sent } = objecting((body) => JSON.stringify(body).includes(`"${field}"`), words);
    expect([await ask(thinker), await ask(thinker)]).toEqual([answer, answer]);
    expect(sent.map(({ body }) => body.max_tokens ?? body.max_completion_tokens)).toEqual([8192, 8192, 8192]);
  });

  test.each([
    'max_tokens is too large: 8192. This model supports at most 4096 completion tokens, whereas you provided 8192.',
    'Invalid max_tokens value, the valid range of max_tokens is [1, 4096]',
    'max_tokens: 8192 > 4096, which is the maximum allowed number of output tokens for claude-3-haiku-20240307',
    '`max_tokens` must be less than or equal to `4096`, the maximum value for `max_tokens` is less than the `context_window` for this model',
    'It has a maxOutputTokens value of 8192 but the supported range is from 1 (inclusive) to 4097 (exclusive).',
  ])('lowers the cap for good: %s', async (words) => {
    const { ask, sent } = objecting((body) => body.max_tokens > 4096, words);
    await ask();
    await ask();
    await ask({ max_tokens: 10 });
    expect(caps(sent)).toEqual([8192, 4096, 4096, 10]);
  });

  test.each([
    "This model's maximum context length is 4096 tokens. However, you requested 9192 tokens (1000 in the messages, 8192 in the completion).",
    "'max_tokens' is too large: 8192. This model's maximum context length is 4096 tokens and your request has 1000 input tokens (8192 > 4096 - 1000).",
    'input length and `max_tokens` exceed context limit: 1000 + 8192 > 4096',
    '`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 1000 `inputs` tokens and 8192 `max_new_tokens`',
  ])('lowers the cap for one request: %s', async (words) => {
    const { ask, sent } = objecting((body) => body.max_tokens > 3096, words);
    await ask();
    await ask();
    expect(caps(sent)).toEqual([8192, 3096, 8192, 3096]);
  });

  test('turns a forced tool or a schema into an instruction', async () => {
    const forced = objecting((body) => body.tool_choice, 'Thinking mode does not support this tool_choice');
    const tool_choice = { type: 'function', function: { name: 'find' } };
    expect((await forced.fitted({ tools: [tool({})], tool_choice })).messages[0].content).toContain('"find"');

    const shaped = objecting(
      (body) => body.response_format.json_schema,
      'This response_format type is unavailable now',
    );
    const json_schema = { name: 'a', schema: { type: 'object' } };
    const body = await shaped.fitted({ response_format: { type: 'json_schema', json_schema } });
    expect(body.response_format).toEqual({ type: 'json_object' });
    expect(body.messages[0].content).toContain('{"type":"object"}');
  });

  test("is not learnt from words that a caller's own value put there", async () => {
    const { ask, sent } = simulate({
      reply: ({ stop, max_tokens: cap }) =>
        stop ? refuse(cap ? 'Unsupported value "max_tokens"' : 'Unsupported value for stop') : stream(answer),
    });
    expect(await ask({ stop: 'max_tokens' })).toContain('upstream_rejected');
    await ask();
    expect(caps(sent)).toEqual([8192, 8192]);
  });

  test("moves the cap of a question about `max_tokens` if the refusal's `param` names it", async () => {
    const { ask } = simulate({
      reply: (body) =>
        body.max_tokens ? refuse('Unsupported', 400, { param: 'max_tokens' }) : stream(answer),
    });
    expect(await ask({ messages: [user('What is max_tokens?')] })).toBe(answer);
  });

  test('is passed on when mending does not help', async () => {
    const { post, sent } = objecting(() => true, 'max_tokens and max_completion_tokens are not supported');
    expect(await refusal(post())).toEqual([400, 'upstream_rejected']);
    expect(sent).toHaveLength(2);
  });
});

test.each([
  [
    400,
    "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
  ],
  [400, 'prompt is too long: 210000 tokens > 200000 maximum'],
  [400, 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).'],
  [400, 'Range of input length should be [1, 30720]'],
  [400, 'Prompt contains 40000 tokens, too large for model with 32768 maximum context length'],
  [400, 'Please reduce the length of the messages or completion.'],
  [400, 'Your input exceeds the context window of this model.'],
  [400, 'request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it'],
  [500, 'Context size has been exceeded.'],
  [413, 'Request too large'],
])('a %i with "%s" is a context that is too long', async (status, words) => {
  const { post, sent } = simulate({ reply: () => refuse(words, status) });
  expect(await refusal(post())).toEqual([400, 'context_length_exceeded']);
  expect(sent).toHaveLength(1);
});

test.each([(detail) => ({ detail }), (detail) => ({ object: 'error', message: { detail } })])(
  'the details of a 422 are quoted, without the input',
  async (wrap) => {
    const detail = [{ loc: ['body', 'messages', 0, 'name'], msg: 'Too short', input: 'private' }];
    const { post } = simulate({ reply: () => Response.json(wrap(detail), { status: 422 }) });
    expect((await (await post()).json()).error.message).toMatch(/: body\.messages\.0\.name: Too short$/);
  },
);

test('a badly formed call stays recognisable, in a stream or not', async () => {
  const error = { message: 'Failed to call setApiKey with api_key', code: 'tool_use_failed' };
  const expected = { code: 'upstream_rejected', upstream_code: 'tool_use_failed', status: 400 };
  const whole = await simulate({ reply: () => Response.json({ error }, { status: 400 }) }).ask();
  expect(JSON.parse(whole).error).toMatchObject(expected);
  expect(eventsOf(await simulate({ reply: () => stream(data({ error })) }).ask())[0].error).toMatchObject(
    expected,
  );
});

test.each([key.slice(0, 14), key.slice(-10), 'sk-t****cdef', '...cdef', 'one ending in cdef'])(
  'a part of the key is withheld: %s',
  async (part) => {
    const text = await simulate({ reply: () => refuse(`Too many requests for ${part}.`, 429) }).ask();
    expect(text).toMatch(/Too many requests for .*\[redacted\]/);
    expect(text).not.toMatch(/sk-t|cdef/);
  },
);

test.each([
  [data({ choices: [], error: { code: 429, message: key } }), 'upstream_rate_limited'],
  [data({ error: { type: 'authentication_error', message: 'sk-t**cdef' } }), 'upstream_auth_failed'],
  [data({ object: 'error', code: 400, message: 'prompt is too long' }), 'context_length_exceeded'],
  [data({ x_groq: { error: 'over capacity' } }), 'upstream_failed'],
  [data(delta({}, 'error')), 'upstream_failed'],
  ['event: error\r\ndata: {"message":\r\ndata: "繁忙", "code": 429}\r\n\r\n', 'upstream_rate_limited'],
  ['error: {"code":400,"message":"bad"}\n\n', 'upstream_rejected'],
])('wherever a stream with %j is cut, it ends with %s', async (fault, code) => {
  const first = data(delta({ content: 'No error here' }));
  const bytes = Buffer.from(`${first}${fault}data: [DONE]\n\n`);
  let cut = 0;
  const { ask, records } = simulate({ reply: () => stream(bytes.subarray(0, cut), bytes.subarray(cut)) });
  for (; cut <= bytes.length; cut++) {
    const text = await ask();
    expect(eventsOf(text)).toMatchObject([delta({ content: 'No error here' }), { error: { code } }]);
    expect(text).not.toMatch(/cdef|DONE/);
    expect(records.at(-1).code).toBe(code);
  }
});

test('an error in a whole 200 reply gets its status', async () => {
  const { post } = simulate({ reply: () => refuse('Busy', 200, { code: 429 }) });
  expect(await refusal(post({ stream: false }))).toEqual([429, 'upstream_rate_limited']);
});

test('what is withheld from a refusal does not tell a caller whether they have guessed a part of the key', async () => {
  const { ask } = simulate({ reply: ({ stop }) => refuse(`Bad value: ${stop}`) });
  const isWithheld = async (stop) => (await ask({ stop })).includes('[redacted]');
  for (const [right, wrong] of [
    [key.slice(0, 4), 'sk-q'],
    [key.slice(-4), 'qdef'],
    [key.slice(6, 14), 't/01234q'],
    [key.slice(-9), 'q89abcdeq'],
  ])
    expect(await isWithheld(right), right).toBe(await isWithheld(wrong));
});

describe("a refusal that quotes the caller's own words", () => {
  test.each([
    'max_tokens is at most 300',
    'max_tokens is unsupported',
    'stream_options is unsupported',
    'reasoning_content is unsupported',
    'roles must alternate',
  ])('changes nothing for the next caller, even if a second try passes: %s', async (name) => {
    // As with a router, whose second try goes to a laxer server.
    const { ask, fitted, sent } = simulate({
      reply: () => (sent.length === 2 ? refuse(`Bad tool name: ${name}`) : stream(answer)),
    });
    const next = { messages: [...thinker.messages, user('D')] };
    const before = await fitted(next);
    await ask({ ...next, tools: [{ type: 'function', function: { name } }] });
    expect(await fitted(next)).toEqual(before);
  });

  test.each(['max_tokens unsupported', 'max\\u005ftokens unsupported'])(
    'cannot move the cap to a field that may be ignored: %s',
    async (id) => {
      const { ask, sent } = simulate({
        reply({ messages }) {
          const given = JSON.parse(`"${messages[1].tool_call_id}"`);
          return given.length === 9
            ? stream(answer)
            : refuse(`Tool call id was ${given} but needs a length of 9`);
        },
      });
      expect(await ask({ messages: [calling(call(id)), result(id)] })).toBe(answer);
      expect(caps(sent)).toEqual([8192, 8192]);
    },
  );
});
