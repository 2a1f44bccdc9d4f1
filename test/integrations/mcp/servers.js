import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import {
  createMcpHandler,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';

/** Serves `handle` on loopback. `front` may answer a request first. `seen` lists what arrived. */
export async function serve(handle) {
  const site = { seen: [], front: undefined, headers: {}, openRequests: 0 };
  const listener = getRequestListener(
    async (request) => {
      const message = request.method === 'POST' ? await request.clone().json() : {};
      site.seen.push({ ...message, verb: request.method, headers: Object.fromEntries(request.headers) });
      return (await site.front?.(message, request)) ?? handle(request, message);
    },
    { overrideGlobalObjects: false },
  );
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(site.headers)) response.setHeader(name, value);
    site.openRequests++;
    response.on('close', () => site.openRequests--);
    listener(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return Object.assign(site, {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    calls: () => site.seen.filter(({ method }) => method === 'tools/call'),
    dropConnections: () => server.closeAllConnections(),
    close() {
      server.close();
      server.closeAllConnections();
    },
  });
}

/** One session for each client, as revision 2025-11-25 has it. `create` gives `{ server, cleanup? }`. */
export async function serveSessions(create) {
  const sessions = new Map();
  const site = await serve(async (request, { method }) => {
    const id = request.headers.get('mcp-session-id');
    if (id) return sessions.get(id)?.transport.handleRequest(request) ?? new Response(null, { status: 404 });
    if (method !== 'initialize') return new Response('No session', { status: 400 });
    const made = create();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, { ...made, transport }),
    });
    await made.server.connect(transport);
    return transport.handleRequest(request);
  });
  const { close } = site;
  return Object.assign(site, {
    announce() {
      for (const { server } of sessions.values()) server.sendToolListChanged();
    },
    servers: () => [...sessions.values()].map(({ server }) => server),
    expire() {
      for (const [id, { cleanup }] of sessions) cleanup?.(id);
      sessions.clear();
    },
    close() {
      site.expire();
      close();
    },
  });
}

/** The official server in either revision. `register` adds its tools, and `change` adds or removes more. */
export async function serveOfficial(revision, register) {
  const changes = [register];
  const create = () => {
    const server = new McpServer({ name: 'shop', version: '1' });
    for (const change of changes) change(server);
    return server;
  };
  if (revision === '2025-11-25') {
    const site = await serveSessions(() => ({ server: create() }));
    return Object.assign(site, {
      change: (change) => changes.push(change) && site.servers().forEach(change),
    });
  }
  const handler = createMcpHandler(create, { legacy: 'reject' });
  const site = await serve((request) => handler.fetch(request));
  return Object.assign(site, { change: (change) => changes.push(change) && handler.notify.toolsChanged() });
}

/** A server written by hand, which can say what the official one would not. `answers` is keyed by method. */
export function serveByHand(revision, answers) {
  const capabilities = { tools: {} };
  const isNew = revision === '2026-07-28';
  const all = {
    ...(isNew
      ? { 'server/discover': () => ({ supportedVersions: [revision], capabilities }) }
      : {
          initialize: () => ({
            protocolVersion: revision,
            capabilities,
            serverInfo: { name: 'hand', version: '1' },
          }),
        }),
    ...answers,
  };
  return serve(async (request, { id, method, params }) => {
    if (request.method !== 'POST') return new Response(null, { status: 405 });
    if (id === undefined) return new Response(null, { status: 202 });
    if (!all[method])
      return Response.json({ jsonrpc: '2.0', id, error: { code: -32601, message: 'No such method' } });
    const result = await all[method](params, id);
    if (result instanceof Response) return result;
    const envelope = isNew && { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
    return Response.json({ jsonrpc: '2.0', id, result: { ...envelope, ...result } });
  });
}

export const revisions = ['2025-11-25', '2026-07-28'];
export const text = (text) => ({ content: [{ type: 'text', text }] });
