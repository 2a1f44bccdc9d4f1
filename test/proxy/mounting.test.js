import { once } from 'node:events';
import { Agent, request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { createProxy } from 'agent-chat/proxy';
import { toNodeListener } from 'agent-chat/proxy/node';
import compression from 'compression';
import express from 'express';
import { Hono } from 'hono';
import { describe, expect, test } from 'vitest';
import {
  answer,
  event,
  listen,
  mockProvider,
  origin,
  question,
  reading,
  refusal,
  settings,
  streamHeaders,
} from './harness.js';

const inExpress =
  (...ahead) =>
  (proxy) =>
    express().use('/api/agent', ...ahead, toNodeListener(proxy));
const serving = (fetch) => getRequestListener(fetch, { overrideGlobalObjects: false });

const mounts = {
  'node:http': toNodeListener,
  Express: inExpress(),
  'Express after express.json': inExpress(express.json()),
  'Express after express.raw': inExpress(express.raw({ type: '*/*' })),
  'Express after express.text': inExpress(express.text({ type: '*/*' })),
  'Express after compression': inExpress(compression({ threshold: 0 })),
  Hono: (proxy) =>
    serving(new Hono().all('/api/agent/*', (context) => proxy(context.req.raw, context.env)).fetch),
  // Next.js itself is not run. It picks the export by method, and passes a Request and the route's parameters.
  'a Next.js-style route handler': (proxy) => {
    const handle = (request) => proxy(request, { address: request.headers.get('x-real-ip') });
    const route = { POST: handle, OPTIONS: handle };
    return serving(({ url, method, headers, body, signal }, { incoming }) => {
      headers.set('x-real-ip', incoming.socket.remoteAddress);
      const request = new Request(url, { method, headers, body, signal, duplex: 'half' });
      return route[method](request, { params: Promise.resolve({ path: ['chat', 'completions'] }) });
    });
  },
};

const begin = (response) => response.writeHead(200, streamHeaders).write(event('Één 中'));

async function mounted(mount, reply = begin, options = {}) {
  const provider = await mockProvider(reply);
  const records = [];
  const onRequestEnd = (record) => records.push(record);
  const proxy = createProxy(settings({ baseURL: provider.baseURL }, { onRequestEnd, ...options }));
  const url = `${await listen(mount(proxy))}/api/agent/chat/completions`;
  const headers = { origin, 'content-type': 'application/json' };
  const post = (init) => fetch(url, { method: 'POST', headers, body: JSON.stringify(question), ...init });
  return { ...provider, proxy, records, url, post };
}

describe.each(Object.entries(mounts))('%s', (_name, mount) => {
  test('passes on each event before the next is written, and knows the address', async () => {
    const { post, requests, records } = await mounted(mount);
    const read = reading(await post());
    expect(await read(/中/)).toBe(event('Één 中'));
    requests[0].response.end(answer);
    expect(await read()).toBe(event('Één 中') + answer);
    expect(requests[0].body.messages).toEqual(question.messages);
    expect(records).toMatchObject([{ status: 200, address: '127.0.0.1' }]);
  });

  test.each([
    ['before the first token', () => {}],
    ['in mid-stream', begin],
  ])('closes the upstream when the caller leaves %s', async (_when, reply) => {
    const { post, arrived, records } = await mounted(mount, reply);
    const leave = new AbortController();
    const response = post({ signal: leave.signal }).catch(() => {});
    const { closed } = await arrived;
    if (reply === begin) await reading(await response)(/中/);
    leave.abort();
    await closed;
    await expect.poll(() => records).toMatchObject([{ code: 'abandoned' }]);
  });

  test('answers a preflight, and refuses a large body', async () => {
    const { post } = await mounted(mount, begin, { maxBodyBytes: 20 });
    const { status, headers } = await post({ method: 'OPTIONS', body: null });
    expect([status, headers.get('access-control-allow-origin')]).toEqual([204, origin]);
    expect(await refusal(post())).toEqual([413, 'body_too_large']);
  });
});

/** Posts on one kept connection, in two halves. Gives the status, and the connection's port. */
function onOneConnection(url) {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  return async (body, headers, pauseMs = 0) => {
    const sent = httpRequest(url, { method: 'POST', agent, headers });
    const responded = once(sent, 'response').then(async ([response]) => {
      const port = response.socket.localPort;
      await text(response);
      return [response.statusCode, port];
    });
    sent.write(body.slice(0, 10));
    await sleep(pauseMs);
    sent.end(body.slice(10));
    return responded;
  };
}

describe.each(['node:http', 'Express', 'Hono'])(
  'in %s, the next request on the connection is served',
  (name) => {
    const large = JSON.stringify({ ...question, padding: 'a'.repeat(400_000) });
    const small = JSON.stringify(question);
    const whole = (response) => response.writeHead(200, streamHeaders).end(answer);
    const auth = (request) => !request.headers.has('x-stranger');

    test.each([
      [401, large, { 'x-stranger': '1' }],
      [403, large, { origin: 'https://other.example' }],
      [413, large, {}],
      [413, large, { 'content-length': large.length }],
      [400, '['.repeat(400_000), {}],
    ])('after a %i for a large body (%#)', async (status, body, headers) => {
      const { url } = await mounted(mounts[name], whole, { auth, maxBodyBytes: 200_000 });
      const post = onOneConnection(url);
      const [first, connection] = await post(body, headers);
      expect([first, await post(small)]).toEqual([status, [200, connection]]);
    });
  },
);

test('a refused body that arrives slowly does not cost the connection', async () => {
  const { url } = await mounted(toNodeListener, begin, { auth: () => false });
  const post = onOneConnection(url);
  const first = await post('a'.repeat(100_000), {}, 700);
  expect(await post('{}')).toEqual(first);
});

test('a long reply gets through compression whole', async () => {
  const long = event('word '.repeat(200)).repeat(3000) + answer;
  const reply = (response) => response.writeHead(200, streamHeaders).end(long);
  const { post } = await mounted(mounts['Express after compression'], reply);
  expect((await (await post()).text()) === long).toBe(true);
});

test('a deep body that a parser has read is still refused as too deep', async () => {
  const { post } = await mounted(mounts['Express after express.json']);
  expect(await refusal(post({ body: '['.repeat(40_000) + ']'.repeat(40_000) }))).toEqual([
    400,
    'body_too_deep',
  ]);
});

test('middleware that used up the body is named as the cause', async () => {
  const { post } = await mounted(inExpress((request, _response, next) => request.on('end', next).resume()));
  expect(await refusal(post())).toEqual([400, 'body_already_read']);
});

test('a caller who left during earlier middleware costs nothing', async () => {
  const leave = new AbortController();
  const outwait = async (_request, response, next) => {
    if (!leave.signal.aborted) {
      leave.abort();
      await once(response, 'close');
    }
    next();
  };
  const { post, requests, records } = await mounted(inExpress(express.json(), outwait), (response) =>
    response.writeHead(200, streamHeaders).end(answer),
  );
  await post({ signal: leave.signal }).catch(() => {});
  await (await post()).text();
  expect([requests.length, records.length]).toEqual([1, 1]);
});

test('close() refuses new requests, and waits for those under way', async () => {
  const { post, proxy, requests, records } = await mounted(toNodeListener);
  const read = reading(await post());
  const closed = proxy.close({ graceMs: Infinity });
  expect(await refusal(post())).toEqual([503, 'shutting_down']);
  expect(proxy.openStreams()).toBe(1);
  requests[0].response.end(answer);
  await closed;
  expect([proxy.openStreams(), records.at(-1).status]).toEqual([0, 200]);
  expect(await read()).toContain('[DONE]');
});
