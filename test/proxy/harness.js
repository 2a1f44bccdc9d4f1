import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { getRequestListener } from '@hono/node-server';
import { createProxy } from 'agent-chat/proxy';
import { onTestFinished } from 'vitest';

export const key = 'sk-test/0123456789abcdef';
export const origin = 'https://shop.example';
export const question = { model: 'default', stream: true, messages: [{ role: 'user', content: 'Hello' }] };
export const streamHeaders = { 'content-type': 'text/event-stream' };
export const event = (content) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;
export const answer = `${event('Hi')}data: [DONE]\n\n`;

/** Serves on a free loopback port until the test ends. */
export async function listen(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** A provider that records its requests. `arrived` gives the first; each has a `closed` promise. */
export async function mockProvider(reply = (response) => response.writeHead(200, streamHeaders).end(answer)) {
  const requests = [];
  let arrive;
  const arrived = new Promise((resolve) => {
    arrive = resolve;
  });
  const url = await listen(async (request, response) => {
    const closed = once(response, 'close');
    const seen = { url: request.url, headers: request.headers, body: await json(request), response, closed };
    requests.push(seen);
    arrive(seen);
    reply(response, requests.length);
  });
  return { baseURL: `${url}/v1`, requests, arrived };
}

export const settings = (upstream, options) => ({
  models: { default: 'real-model', fast: 'small-model' },
  allowedOrigins: [origin],
  auth: 'anonymous',
  onWarning() {},
  ...options,
  upstream: { apiKey: key, ...upstream, ...options?.upstream },
});

/** The proxy on a real socket, in front of a mock provider. */
export async function setUp({ reply, ...options } = {}) {
  const provider = await mockProvider(reply);
  const proxy = createProxy(settings({ baseURL: provider.baseURL }, options));
  const endpoint = `${await listen(getRequestListener(proxy, { overrideGlobalObjects: false }))}/api/agent`;
  const post = (body = question, init = {}) =>
    fetch(`${endpoint}/chat/completions`, {
      method: 'POST',
      body: typeof body === 'string' ? body : JSON.stringify(body),
      ...init,
      headers: { origin, 'content-type': 'application/json', ...init.headers },
    });
  return { ...provider, endpoint, post };
}

/** The proxy in this process, with a provider whose every reply the test writes. */
export function inProcess(options) {
  const calls = [];
  const records = [];
  const fetch = async (request) => {
    const call = { url: request.url, body: await request.json() };
    const stream = new ReadableStream({
      start(controller) {
        call.write = (text) => controller.enqueue(new TextEncoder().encode(text));
        call.end = (text = answer) => {
          call.write(text);
          controller.close();
        };
      },
    });
    calls.push(call);
    return call.body.stream ? new Response(stream, { headers: streamHeaders }) : Response.json(wholeReply);
  };
  const onRequestEnd = (record) => records.push(record);
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning);
  const proxy = createProxy(
    settings({ baseURL: 'http://in-process.invalid/v1', fetch }, { onRequestEnd, onWarning, ...options }),
  );
  const post = ({
    body = question,
    token,
    address = '203.0.113.1',
    headers,
    signal,
    path = 'chat/completions',
  } = {}) =>
    proxy(
      new Request(`http://in-process.invalid/${path}`, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
        signal,
      }),
      { address },
    );
  /** One whole exchange, which costs 1,000 tokens. Gives the status. */
  const ask = async (details) => (await post({ body: { ...question, stream: false }, ...details })).status;
  return { calls, records, warnings, post, ask };
}

const wholeReply = {
  choices: [{ message: { content: 'Hi' } }],
  usage: { prompt_tokens: 900, completion_tokens: 100 },
};

export const usage = (input, output) =>
  `data: ${JSON.stringify({ choices: [], usage: { prompt_tokens: input, completion_tokens: output } })}\n\n`;

export async function refusal(pending) {
  const response = await pending;
  return [response.status, (await response.json()).error.code];
}

/** Returns a function that reads on until the text so far matches, or to the end. */
export function reading(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  return async (pattern) => {
    while (!pattern?.test(text)) {
      const { done, value } = await reader.read();
      if (done) break;
      text += value;
    }
    return text;
  };
}
