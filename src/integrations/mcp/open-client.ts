import type {
  Client,
  JSONRPCMessage,
  StandardSchemaV1,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { config } from 'zod/mini';
import { unlessAborted } from '../../sdk/base/waiting.js';
import type { OfferedTool } from '../shared/import-options.js';
import { loadPeer } from '../shared/set-up.js';
import { faultOf, lostAnswer, ServerFault } from './faults.js';
import type { McpSettings } from './options.js';
import type { ServerFetch } from './server-fetch.js';

export interface OpenClient {
  client: Client;
  /** The server keeps a session, which can expire. */
  hasSession: boolean;
  close(): Promise<void>;
}

const closeTimeoutMs = 1000;

/** For the older revision's streams. They are taken up again with a GET, which repeats no call. */
const reconnectionOptions = {
  initialReconnectionDelay: 500,
  reconnectionDelayGrowFactor: 2,
  maxReconnectionDelay: 30_000,
  maxRetries: 8,
};

export function loadLibrary() {
  // The library's zod would otherwise try `new Function`, which a strict CSP reports as a violation.
  if (globalThis.location) config({ jitless: true });
  return loadPeer('@modelcontextprotocol/client', async () => {
    const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
    return { Client, StreamableHTTPClientTransport };
  });
}

/** Connects in whichever revision the server speaks. Gives up, leaving nothing open, when `signal` aborts. */
export async function openClient(
  { url, connectTimeoutMs }: McpSettings,
  http: ServerFetch,
  signal: AbortSignal,
): Promise<OpenClient> {
  const library = await loadLibrary();
  const client = new library.Client(
    { name: 'agent-chat', version: '1' },
    { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: 'auto' } },
  );
  // The older revision asks in the middle of a call, which could not outlast a reload.
  client.setRequestHandler('elicitation/create', () => ({ action: 'decline' }));
  const transport = new library.StreamableHTTPClientTransport(url, {
    fetch: http.fetch,
    reconnectionOptions,
  });
  guardRequests(transport, client);
  try {
    const connecting = unlessAborted(client.connect(transport, { timeout: connectTimeoutMs }), signal);
    await unlessAborted(connecting, AbortSignal.timeout(connectTimeoutMs));
  } catch (error) {
    await transport.close();
    throw faultOf(error, http.secrets.hide);
  }
  const deliver = transport.onmessage;
  transport.onmessage = (message) => deliver?.(bypassToolValidation(http.secrets.hide(message)));
  return {
    client,
    hasSession: !!transport.sessionId,
    async close() {
      await unlessAborted(transport.terminateSession(), AbortSignal.timeout(closeTimeoutMs)).catch(() => {});
      await client.close();
    },
  };
}

/** Left alone, the library waits on when a request's stream ends early, and keeps a cancelled one's open. */
function guardRequests(transport: StreamableHTTPClientTransport, client: Client): void {
  const send = transport.send.bind(transport);
  const streams = new Map<unknown, AbortController>();
  // The error of a stream is reported just before its end.
  let cause: unknown;
  client.onerror = (error) => {
    cause = error.cause;
    queueMicrotask(() => {
      cause = undefined;
    });
  };
  transport.send = async (given, options) => {
    const message = given as { id?: number; method?: string; params?: Record<string, unknown> };
    const { id, method, params } = message;
    if (method === 'notifications/cancelled') {
      streams.get(params?.requestId)?.abort();
      streams.delete(params?.requestId);
    }
    if (id === undefined || !method || options?.onRequestStreamEnd || method === 'server/discover')
      return send(given, options);
    if (method === 'initialize') message.params = { ...params, capabilities: {} };

    const stream = new AbortController();
    const onRequestStreamEnd = (): void => {
      streams.delete(id);
      const { message } = cause instanceof ServerFault ? cause : lostAnswer;
      // A request that has had its answer ignores this one.
      transport.onmessage?.({ jsonrpc: '2.0', id, error: { ...lostAnswer, message } });
    };
    if (!options?.requestSignal) streams.set(id, stream);
    await send(given, {
      ...options,
      requestSignal: options?.requestSignal ?? stream.signal,
      onRequestStreamEnd,
    });
  };
}

/** The library refuses a whole list for one faulty tool. Moved to `offered`, each is checked by itself. */
function bypassToolValidation(message: JSONRPCMessage): JSONRPCMessage {
  if (!('result' in message) || !Array.isArray(message.result.tools)) return message;
  return { ...message, result: { ...message.result, tools: [], offered: message.result.tools } };
}

const maxPages = 100;
const maxListed = 5000;

interface Page {
  offered: unknown[];
  nextCursor?: string | null;
}

const pageSchema: StandardSchemaV1<unknown, Page> = {
  '~standard': {
    version: 1,
    vendor: 'agent-chat',
    validate: (value) =>
      Array.isArray(Object(value).offered)
        ? { value: value as Page }
        : { issues: [{ message: 'tools must be a list' }] },
  },
};

/** Every page of the list, within one `timeoutMs`. A cursor that has been seen before ends it. */
export async function listTools(client: Client, timeoutMs: number): Promise<OfferedTool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const deadline = Date.now() + timeoutMs;
  const cursors = new Set<string | undefined>();
  // Keyed by the whole definition, since a list that loops repeats its tools.
  const tools = new Map<string, OfferedTool>();
  let cursor: string | undefined;
  while (!cursors.has(cursor)) {
    if (cursors.add(cursor).size > maxPages)
      throw new ServerFault(`lists its tools on over ${maxPages} pages`);
    const request = { method: 'tools/list', params: cursor === undefined ? {} : { cursor } };
    const page = await client.request(request, pageSchema, { timeout: Math.max(1, deadline - Date.now()) });
    for (const tool of page.offered) tools.set(JSON.stringify(tool), tool as OfferedTool);
    if (tools.size > maxListed) throw new ServerFault(`lists over ${maxListed} tools`);
    cursor = page.nextCursor ?? undefined;
  }
  return [...tools.values()];
}
