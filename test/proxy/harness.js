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
