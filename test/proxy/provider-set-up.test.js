import { describe, expect, test } from 'vitest';
import { tool } from '../sdk/support.js';
import { key, refusal } from './harness.js';
import { delta, simulate, user } from './provider-harness.js';
import { refusing, replay, seen } from './replay.js';

describe("a fault in the owner's set-up reaches the owner with its cause, and the visitor without", () => {
  const wrongKey = ['upstream_auth_failed', '`upstream.apiKey`'];
  const noModel = ['upstream_not_found', 'no model called real-model'];
  const noCredit = ['upstream_quota_exceeded', 'credit'];
  test.each([
    [401, `Incorrect API key provided: ${key}`, {}, ...wrongKey],
    [400, 'API key not valid. Please pass a valid API key.', {}, ...wrongKey],
    [403, 'Forbidden', {}, ...wrongKey],
    [
      404,
      'The model `m` does not exist or you do not have access to it.',
      { code: 'model_not_found' },
      ...noModel,
    ],
    [403, 'Project `p` does not have access to model `m`', { code: 'model_not_found' }, ...noModel],
    [400, 'The model `m` has been decommissioned and is no longer supported.', {}, ...noModel],
    [400, 'Model Not Exist', {}, ...noModel],
    [400, 'm is not a valid model ID', {}, ...noModel],
    [404, 'model "m" not found, try pulling it first', {}, ...noModel],
    [404, 'Cannot POST /v1/chat/completions', {}, 'upstream_not_found', '`upstream.baseURL`'],
    [402, 'Insufficient Balance', {}, ...noCredit],
    [400, 'Your credit balance is too low to access the API.', {}, ...noCredit],
    [403, 'Key limit exceeded', {}, ...noCredit],
    [
      429,
      'Please retry in 36s.',
      { details: [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] }] },
      'upstream_quota_exceeded',
      "day's quota",
    ],
    [
      400,
      '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
      {},
      'upstream_misconfigured',
      'Start vLLM',
    ],
    [500, 'tools param requires --jinja flag', {}, 'upstream_misconfigured', 'Start llama-server'],
    [400, 'library/m does not support tools', {}, 'upstream_misconfigured', 'can call tools'],
    [404, 'No endpoints found that support tool use.', {}, 'upstream_misconfigured', 'can call tools'],
    [403, 'Country, region, or territory not supported', {}, 'upstream_misconfigured', 'region'],
  ])('%i %s', async (status, words, fields, code, cause) => {
    const { session, warnings, requests } = await replay(() => refusing(status, words, fields));
    const run = await (await session()).send('Look');
    expect([run.reason, requests.length]).toEqual([code, 1]);
    expect(JSON.stringify(run)).not.toMatch(/real-model|127\.0\.0\.1/);
    expect(run.error.message).not.toContain(words.slice(0, 15));
    expect(warnings).toEqual([{ code, cause: expect.stringContaining(cause) }]);
    expect(warnings[0].cause).not.toContain(key);
  });

  test('though the visitor writes of a like fault', async () => {
    const { post } = await replay(() => refusing(400, 'Your credit balance is too low to access the API.'));
    expect(await refusal(post({ messages: [user('What is my spending limit?')] }))).toEqual([
      402,
      'upstream_quota_exceeded',
    ]);
  });

  test('a server that is down', async () => {
    const reply = () => Promise.reject(new TypeError('fetch failed', { cause: { code: 'ECONNREFUSED' } }));
    const { ask, records } = simulate({ reply, onWarning() {} });
    expect(await ask()).not.toContain('model.invalid');
    expect(records[0].cause).toContain('model.invalid (ECONNREFUSED)');
  });

  test('even when a fallback answers', async () => {
    const { ask, warnings } = await replay(({ model }) => model === 'old' && refusing(404, 'No such model'), {
      models: { default: { name: 'old', fallback: 'new' } },
    });
    expect(await ask()).toBe(200);
    expect(warnings).toEqual([
      { code: 'fallback_used', cause: expect.stringContaining('no model called old') },
    ]);
  });
});

describe('the set-up is not blamed for', () => {
  test.each([
    'api_key',
    'Invalid API key',
    'insufficient_quota',
    'unknown model',
    '--tool-call-parser',
    'was flagged',
  ])("a refusal that quotes the caller's %j", async (text) => {
    const { post, records } = await replay(() => refusing(400, `Invalid value: '${text}'`));
    const { error } = await (await post({ messages: [user(text)] })).json();
    expect([error.code, error.upstream_code, records[0].cause]).toEqual([
      'upstream_rejected',
      undefined,
      undefined,
    ]);
  });

  test('a refusal that names a property called api_key', async () => {
    const { post } = await replay(() =>
      refusing(400, "Invalid schema: 'api_key' is required. Rename the API key field."),
    );
    expect(await refusal(post())).toEqual([400, 'upstream_rejected']);
  });

  const moderated = refusing(403, 'm requires moderation on OpenAI. Your input was flagged for "violence".', {
    code: 403,
  });
  test.each([
    [moderated, false],
    [moderated, true],
    [refusing(403, 'Your input violates our usage policies.'), false],
    [refusing(403, 'Content violates usage guidelines.'), false],
    [
      refusing(400, 'Input data may contain inappropriate content.', { code: 'data_inspection_failed' }),
      false,
    ],
  ])('a content filter: %j (with no proxy: %s)', async (refused, direct) => {
    const { session, requests } = await replay(() => refused, { direct });
    expect([(await (await session()).send('Look')).reason, requests.length]).toEqual(['content_filter', 1]);
  });
});

describe("Ollama's context", () => {
  const ollama = { upstream: { provider: 'ollama' } };
  const counted = (tokens, fields = { content: 'Seen' }) => [
    delta(fields, 'stop'),
    { choices: [], usage: { prompt_tokens: tokens, completion_tokens: 1 } },
  ];
  const prose = (characters) => 'The lamp is here. '.repeat(characters / 18);

  test('when it has cut the prompt, runs no call of the reply, and the owner learns what to set', async () => {
    const call = { tool_calls: [{ index: 0, id: 'a', function: { name: 'pay', arguments: '{}' } }] };
    const { session, warnings } = await replay(() => counted(4000, call), ollama);
    const pay = tool('pay', 'write');
    const run = await (await session({ tools: [pay], instructions: prose(36_000) })).send('Pay');
    expect([run.reason, pay.calls]).toEqual(['context_length_exceeded', []]);
    expect(warnings[0].cause).toContain('OLLAMA_CONTEXT_LENGTH');
  });

  test.each([
    ['may have cut it', prose(18_000), 4000, ['context_too_small']],
    ['has read it all', prose(36_000), 9000, []],
    ['has read long runs as few tokens', `${prose(3600)}${'-'.repeat(30_000)}`, 1500, []],
  ])('when it %s, lets the reply through', async (_, instructions, tokens, codes) => {
    const { session, warnings } = await replay(() => counted(tokens), ollama);
    expect(await (await session({ instructions })).send('Hi')).toMatchObject(seen);
    expect(warnings.map(({ code }) => code)).toEqual(codes);
  });
});
