import { gzipSync } from 'node:zlib';
import { createProxy } from 'agent-chat/proxy';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import { answer, event, key, question, reading, refusal, settings, setUp, streamHeaders } from './harness.js';

const silent = () => {};
const firstEventOnly = (response) => response.writeHead(200, streamHeaders).write(event('one'));
const lastError = (text) => JSON.parse(text.trim().split('\n\n').at(-1).slice('data: '.length)).error;

/** The proxy's reply to a provider whose chunks are exactly these. */
function relayed(chunks) {
  const fetch = async () => new Response(ReadableStream.from(chunks), { headers: streamHeaders });
  const proxy = createProxy(settings({ baseURL: 'http://127.0.0.1/v1', fetch }));
  const init = { method: 'POST', body: JSON.stringify(question) };
  return proxy(new Request('http://127.0.0.1/chat/completions', init));
}

test('an event reaches the browser while the provider is still writing', async () => {
  const { post, arrived } = await setUp({ reply: firstEventOnly });
  const response = await post();
  expect(response.headers.get('x-accel-buffering')).toBe('no');
  expect(response.headers.get('cache-control')).toBe('no-cache, no-transform');
  const read = reading(response);
  expect(await read(/one/)).toBe(event('one'));
  (await arrived).response.end(answer);
  expect(await read()).toBe(event('one') + answer);
});

test('wherever the stream is cut, its bytes pass unchanged but for the key', async () => {
  const stream = `: hello\r\n\r\n${event('你好')}data:{"note":"no error, ${key}"}\r\rdata: [DONE]`;
  const bytes = Buffer.from(stream);
  for (let cut = 0; cut <= bytes.length; cut++) {
    const response = await relayed([bytes.subarray(0, cut), bytes.subarray(cut)]);
    expect(await response.text()).toBe(stream.replace(key, '[redacted]'));
  }
});

test('the provider is read no faster than the browser reads', async () => {
  let produced = 0;
  function* events() {
    while (produced++ < 1000) yield Buffer.from(event('more'));
  }
  const reader = (await relayed(events())).body.getReader();
  await reader.read();
  await new Promise(setImmediate);
  expect(produced).toBeLessThan(10);
  await reader.cancel();
});

test("a compressed reply arrives decoded, without the provider's headers", async () => {
  const headers = { ...streamHeaders, 'content-encoding': 'gzip', 'set-cookie': 'a=b', 'x-echo': key };
  const { post } = await setUp({
    reply: (response) => response.writeHead(200, headers).end(gzipSync(answer)),
  });
  const response = await post();
  expect(await response.text()).toBe(answer);
  for (const name of ['content-encoding', 'set-cookie', 'x-echo'])
    expect(response.headers.get(name)).toBeNull();
});

test('the official client works through it, streamed or not', async () => {
  const reply = (response, count) =>
    count === 1
      ? response.writeHead(200, streamHeaders).end(answer)
      : response.writeHead(200, { 'content-type': 'application/json' }).end('{"id":"whole"}');
  const client = new OpenAI({ baseURL: (await setUp({ reply })).endpoint, apiKey: 'unused' });
  const words = [];
  for await (const chunk of await client.chat.completions.create(question))
    words.push(chunk.choices[0].delta);
  expect(words).toEqual([{ content: 'Hi' }]);
  expect(await client.chat.completions.create({ ...question, stream: false })).toEqual({ id: 'whole' });
});

describe('a silent provider', () => {
  test('is covered by comments, before its headers and between its events only', async () => {
    const { post, arrived } = await setUp({ reply: silent, keepAliveMs: 5 });
    const read = reading(await post());
    await read(/(: keep-alive\n\n){2}/);
    const { response } = await arrived;
    response.writeHead(200, streamHeaders).write(`${event('one')}data: {"half":`);
    await read(/one.*(: keep-alive\n\n){2}/s);
    response.end('1}\n\ndata: [DONE]\n\n');
    const text = await read();
    expect(text).toContain('\n\ndata: {"half":1}\n\n');
    expect(text.replaceAll(': keep-alive\n\n', '')).toBe(
      `${event('one')}data: {"half":1}\n\ndata: [DONE]\n\n`,
    );
  });

  test('that then refuses is reported within the stream', async () => {
    const { post, arrived } = await setUp({ reply: silent, keepAliveMs: 5 });
    const response = await post();
    (await arrived).response.writeHead(401).end();
    expect(lastError(await response.text())).toMatchObject({ code: 'upstream_auth_failed', status: 502 });
  });

  test('is given up on before its headers', async () => {
    const { post } = await setUp({ reply: silent, upstream: { timeoutMs: 20 } });
    expect(await refusal(post())).toEqual([504, 'upstream_timeout']);
  });

  test('is given up on in mid-stream', async () => {
    const body = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(event('one'))) });
    const fetch = async () => new Response(body, { headers: streamHeaders });
    const { post } = await setUp({ upstream: { timeoutMs: 200, fetch } });
    expect(lastError(await (await post()).text()).code).toBe('upstream_timeout');
  });
});

test('a broken connection ends the stream with an error, and with no half event', async () => {
  const reply = (response) => response.writeHead(200, streamHeaders).write(`${event('one')}data: {"ha`);
  const { post, arrived } = await setUp({ reply });
  const read = reading(await post());
  await read(/one/);
  (await arrived).response.destroy();
  expect(lastError(await read()).code).toBe('upstream_interrupted');
});

test.each([
  ['before the first token', silent],
  ['in mid-stream', firstEventOnly],
])('a browser that leaves %s cancels the provider, and the proxy carries on', async (_, first) => {
  const reply = (response, count) =>
    count === 1 ? first(response) : response.writeHead(200, streamHeaders).end(answer);
  const { post, arrived } = await setUp({ reply });
  const browser = new AbortController();
  const pending = post(question, { signal: browser.signal }).catch(() => {});
  const { closed, response } = await arrived;
  if (first !== silent) await pending;
  browser.abort();
  await closed;
  expect(response.writableEnded).toBe(false);
  expect(await (await post()).text()).toBe(answer);
});
