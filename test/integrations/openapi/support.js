import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { connectOpenApi } from 'agent-chat/openapi';
import { testTool } from 'agent-chat/testing';
import { onTestFinished } from 'vitest';

/** A server that records each request as it came. `answer` gives `{ status, headers, body }`, or `'hang up'`. */
export async function serve(answer = () => ({})) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const bytes = await buffer(incoming);
    const request = { method, url, headers, bytes, body: String(bytes) };
    requests.push(request);
    const reply = await answer(request);
    if (reply === 'hang up') return response.destroy();
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(reply.body ?? '{}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const documentOf = (paths, more) => ({
  openapi: '3.0.3',
  info: { title: 'Shop', version: '1' },
  paths,
  ...more,
});

/** For tools that are never called. */
export const load = (document, options) =>
  connectOpenApi({ document, baseURL: 'http://127.0.0.1', ...options });

/** Connects to a recording server. `run` calls the first tool through the gate, and adds the request that it `sent`. */
export async function connect(document, options, answer) {
  const server = await serve(answer);
  const { tools } = await connectOpenApi({ document, baseURL: `${server.url}/v1`, ...options });
  async function run(args, tool = tools[0]) {
    const before = server.requests.length;
    return { ...(await testTool(tool, args)), sent: server.requests[before] };
  }
  return { ...server, tools, run, schema: tools[0].inputSchema };
}

export const text = { type: 'string' };
export const integer = { type: 'integer' };
export const listOf = (items) => ({ type: 'array', items });
export const object = (properties, required) => ({ type: 'object', properties, required });
export const ref = (name, kind = 'schemas') => ({ $ref: `#/components/${kind}/${name}` });
export const parameter = (location, name, schema = text, more) => ({ in: location, name, schema, ...more });
export const content = (schema, type = 'application/json', more) => ({
  content: { [type]: { schema, ...more } },
});

/** A document with one operation, which takes this body. */
export const withBody = (requestBody, schemas, method = 'post') =>
  documentOf({ '/things': { [method]: { requestBody } } }, { components: { schemas } });
