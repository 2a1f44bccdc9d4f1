import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { start } from '../support.js';

export const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
export const delta = (delta, finish_reason) => event({ choices: [{ delta, finish_reason }] });
export const done = 'data: [DONE]\n\n';
export const answer = (content) => delta({ content }, 'stop') + done;
export const entries = (...list) => list.map((entry) => delta({ tool_calls: [entry] })).join('');
export const named = (id, index, args, name = 'f') => ({ id, index, function: { name, arguments: args } });

export const refuse =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
export const streaming = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

/** A loopback endpoint. Each reply is a stream's text, or a function of the response and request; the last one repeats. */
export async function serve(replies, options = {}) {
  const seen = [];
  const server = createServer(async (request, response) => {
    if (request.url.includes('/identity')) return response.writeHead(404).end();
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    const reply = replies[Math.min(seen.length, replies.length - 1)];
    seen.push({ url: request.url, headers: request.headers, body, response });
    if (typeof reply === 'function') reply(response, seen.at(-1));
    else streaming(response).end(reply);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const endpoint = `http://127.0.0.1:${server.address().port}/api/`;
  return { seen, server, ...(await start([], { model: undefined, endpoint, ...options })) };
}
