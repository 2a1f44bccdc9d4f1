import { describe, expect, test } from 'vitest';
import { when } from '../sdk/support.js';
import { refusal } from './harness.js';
import { user } from './provider-harness.js';
import { refusing, replay, seen } from './replay.js';

// Rate limits from public reports, replayed by a mock.

const quota = 'You exceeded your current quota, please check your plan and billing details.';
const gemini = refusing(429, {
  code: 429,
  status: 'RESOURCE_EXHAUSTED',
  message: `${quota}\n* Quota exceeded for metric: generate_content_free_tier_input_token_count, limit: 250000\nPlease retry in 30.638054576s.`,
});

describe('a wait that is stated in a body', () => {
  test.each([
    [gemini, 30_639],
    [
      {
        status: 429,
        body: [
          refusing(429, 'Busy', { details: [{ '@type': 'google.rpc.RetryInfo', retryDelay: '38s' }] }).body,
        ],
      },
      38_000,
    ],
    [refusing(429, 'Limit 6000, Used 5000, Requested 2000. Please try again in 1m3.5s.'), 63_500],
    [refusing(429, 'Rate limit reached. Please try again in 250ms. Visit us.'), 250],
    [refusing(429, 'Please retry after 20 seconds.'), 20_000],
    [refusing(429, 'Please wait 2 minutes before retrying.'), 120_000],
    [refusing(429, 'Slow down', { retry_after: 12 }), 12_000],
    [refusing(503, '服务繁忙，请 5 秒后重试'), 5000],
  ])('becomes Retry-After: %j', async (refused, waitMs) => {
    const { headers } = await (await replay(() => refused)).post();
    expect([headers.get('retry-after'), headers.get('retry-after-ms')]).toEqual([
      `${Math.ceil(waitMs / 1000)}`,
      `${waitMs}`,
    ]);
  });

  test.each(['Please wait, 7 shards are loading.', 'Try again later. Request 123s4'])(
    'is not made up from %j',
    async (words) => {
      expect((await (await replay(() => refusing(503, words))).post()).headers.has('retry-after')).toBe(
        false,
      );
    },
  );

  test('is not taken for a part of a key', async () => {
    expect(await (await (await replay(() => gemini)).post()).text()).toContain('retry in 30.638054576s');
  });

  test.each([
    ['through the proxy', gemini, false],
    [
      'from within a stream',
      [refusing(429, 'Busy', { code: 429, details: [{ retryDelay: '31s' }] }).body],
      false,
    ],
    ['with no proxy', gemini, true],
  ])('is waited out by an agent %s', async (_, refused, direct) => {
    const chat = await (await replay(() => refused, { direct })).session();
    const before = Date.now();
    const running = chat.send('Look');
    expect((await when(chat, ({ runs }) => runs[0]?.retry)).at).toBeGreaterThanOrEqual(before + 30_639);
    await chat.stop();
    await running;
  });
});

describe('a per-minute limit that reads as an empty account', () => {
  const link = 'For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit';
  const insufficient = (words) =>
    refusing(429, words, { type: 'insufficient_quota', code: 'insufficient_quota' });

  test.each([
    [`${quota} ${link}`, {}],
    [`${quota} ${link}`, { direct: true }],
    ['Allocated quota exceeded, please increase your quota limit.', {}],
    [quota, { upstream: { provider: 'dashscope' } }],
    [`${quota} Please retry in 5ms.`, {}],
    [`${quota} Please retry in 5ms.`, { direct: true }],
  ])('is retried: %s %j', async (words, options) => {
    const { session } = await replay((_, __, count) => count === 1 && insufficient(words), options);
    expect(await (await session()).send('Look')).toMatchObject(seen);
  });

  test.each([
    [quota, { upstream: { provider: 'openai' } }, 'upstream_quota_exceeded'],
    [quota, { direct: true }, 'insufficient_quota'],
    ['Free allocated quota exceeded.', { upstream: { provider: 'dashscope' } }, 'upstream_quota_exceeded'],
  ])('is told from one that is empty: %s %j', async (words, options, reason) => {
    const { session, requests } = await replay(() => insufficient(words), options);
    expect([(await (await session()).send('Look')).reason, requests.length]).toEqual([reason, 1]);
  });
});

describe("a plan's tokens a minute", () => {
  /** Counts the cap along with the prompt, as Groq does. */
  const plan =
    (limit, status = 413) =>
    (body) => {
      const requested =
        Math.ceil(JSON.stringify(body.messages).length / 4) + (body.max_completion_tokens ?? 0);
      const words = `Request too large for model \`m\` on tokens per minute (TPM): Limit ${limit}, Requested ${requested}, please reduce your message size and try again.`;
      return requested > limit && refusing(status, words, { type: 'tokens', code: 'rate_limit_exceeded' });
    };
  const groq = { upstream: { provider: 'groq' } };
  const caps = (bodies) => bodies().map((body) => body.max_completion_tokens);
  const long = (tokens) => ({ messages: [user('word'.repeat(tokens))] });

  test.each([413, 429])('lower a cap that could never pass, for good (%i)', async (status) => {
    const { session, bodies, warnings } = await replay(plan(8000, status), groq);
    expect(await (await session()).send('Look')).toMatchObject(seen);
    expect(caps(bodies)).toEqual([8192, 4000, 4000]);
    expect(warnings[0].cause).toContain('8000 tokens a minute');
  });

  test("lower it for one visitor's long prompt, and for nobody else", async () => {
    const { ask, bodies } = await replay(plan(12_000), groq);
    expect([await ask(long(9000)), await ask()]).toEqual([200, 200]);
    expect(caps(bodies)).toEqual([8192, 2992, 8192]);
  });

  test('are named as the cause, and not the context, when the prompt alone is past them', async () => {
    const { post, records } = await replay(plan(6000), groq);
    const response = await post(long(7000));
    expect(response.headers.get('x-should-retry')).toBe('false');
    expect(await refusal(response)).toEqual([429, 'upstream_rate_limited']);
    expect(records[0].cause).toContain('6000 tokens a minute');
  });

  test.each([false, true])('make an agent send less history (with no proxy: %s)', async (direct) => {
    let limit = Infinity;
    const { session, bodies } = await replay((body) => plan(limit)(body), { ...groq, direct });
    const chat = await session({ tools: [] });
    for (let turn = 0; turn < 6; turn++) await chat.send(`${turn} ${'Some words. '.repeat(300)}`);
    limit = Math.floor(JSON.stringify(bodies().at(-1).messages).length / 4);
    expect(await chat.send('And now?')).toMatchObject(seen);
  });

  test('that are used up for now are waited for, though they come as a 413', async () => {
    const refused = refusing(413, 'On tokens per minute (TPM): Limit 6000, Used 5000, Requested 2000.');
    expect(await refusal((await replay(() => refused)).post())).toEqual([429, 'upstream_rate_limited']);
  });
});

test('credit that covers a shorter reply is used, and the owner is told', async () => {
  const words =
    'This request requires more credits, or fewer max_tokens. You requested up to 8192 tokens, but can only afford 3919.';
  const { session, warnings } = await replay((body) => body.max_tokens > 3919 && refusing(402, words));
  expect(await (await session()).send('Look')).toMatchObject(seen);
  expect(warnings[0].cause).toContain('credit');
});
