import type * as Mcp from '@modelcontextprotocol/client';
import { config } from 'zod/mini';
import { quoteUnsafeIntegers } from '../../sdk/base/json.js';
import { unlessAborted } from '../../sdk/base/waiting.js';
import type { OfferedTool } from '../shared/imported-tools.js';
import { OwnerHeaders, SentSecrets } from '../shared/owner-headers.js';
import { bounded } from '../shared/read-reply.js';
import { loadPeer } from '../shared/set-up.js';
import { faultOf, lostAnswer, ServerFault } from './faults.js';
import type { McpSettings } from './options.js';

export interface OpenClient {
  client: Mcp.Client;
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
export async function openClient(http: ServerFetch, signal: AbortSignal): Promise<OpenClient> {
  const { url, connectTimeoutMs } = http.settings;
  const { Client, StreamableHTTPClientTransport } = await loadLibrary();
  const client = new Client(
    { name: 'agent-chat', version: '1' },
    { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: 'auto' } },
  );
  // The older revision asks in the middle of a call, which could not outlast a reload.
  client.setRequestHandler('elicitation/create', () => ({ action: 'decline' }));
  const transport = new StreamableHTTPClientTransport(url, { fetch: http.fetch, reconnectionOptions });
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
function guardRequests(transport: Mcp.StreamableHTTPClientTransport, client: Mcp.Client): void {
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
function bypassToolValidation(message: Mcp.JSONRPCMessage): Mcp.JSONRPCMessage {
  if (!('result' in message) || !Array.isArray(message.result.tools)) return message;
  return { ...message, result: { ...message.result, tools: [], offered: message.result.tools } };
}

const maxPages = 100;
const maxListed = 5000;

type Page = { offered: OfferedTool[]; nextCursor?: string | null };

const pageSchema: Mcp.StandardSchemaV1<unknown, Page> = {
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
export async function listTools(client: Mcp.Client, timeoutMs: number): Promise<OfferedTool[]> {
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
    for (const tool of page.offered) tools.set(JSON.stringify(tool), tool);
    if (tools.size > maxListed) throw new ServerFault(`lists over ${maxListed} tools`);
    cursor = page.nextCursor ?? undefined;
  }
  return [...tools.values()];
}

const maxResponseBytes = 16_000_000;

const tooLarge = () => new ServerFault(`sent an answer of over ${maxResponseBytes / 1e6} MB`);
const noHeaders = () =>
  new ServerFault('was not asked: its headers are invalid, or their function threw or hung', 'refused');

/** The only way to the server: it adds the owner's headers, and bounds what comes back. */
export class ServerFetch {
  readonly secrets = new SentSecrets();
  readonly #headers: OwnerHeaders;
  #hasListened = false;
  #movedTo?: URL;

  constructor(
    readonly settings: McpSettings,
    /** Called when announcements may have been missed, as their stream had to be opened again. */
    private readonly onGap: () => void,
  ) {
    this.#headers = new OwnerHeaders(settings.headers, settings.connectTimeoutMs, noHeaders);
  }

  /** A 401 is tried once more with fresh headers, except for a tool call, which only its caller may repeat. */
  readonly fetch = async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const isListening = init.method === 'GET' && !new Headers(init.headers).has('last-event-id');
    if (isListening && !this.settings.listen) return new Response(null, { status: 405 });
    const isCall = typeof init.body === 'string' && JSON.parse(init.body).method === 'tools/call';
    const post = (whole: RequestInit) => this.#postPastSlash(url, whole, isCall);
    const response = await this.#headers.send(init, post, { secrets: this.secrets, mayRepeat: !isCall });
    if (isListening && this.#hasListened) this.onGap();
    this.#hasListened ||= isListening && response.ok;
    const whole = bounded(response, maxResponseBytes, tooLarge);
    // A call's answer may also come on a stream that is taken up again. A list's schemas keep their numbers.
    return isCall || (init.method === 'GET' && !isListening) ? withExactIntegers(whole) : whole;
  };

  /**
   * Python servers redirect between `/mcp` and `/mcp/`. The library follows that, but not in a page, which is not
   * told where a redirect leads. So the other spelling is tried, and kept if the server knows it.
   */
  async #postPastSlash(url: string | URL, init: RequestInit, isCall: boolean): Promise<Response> {
    const response = await this.#post(this.#movedTo ?? url, init);
    if (response.type !== 'opaqueredirect' || isCall) return response;
    const other = new URL(url);
    other.pathname = other.pathname.endsWith('/') ? other.pathname.slice(0, -1) : `${other.pathname}/`;
    const second = await this.#post(other, init).catch(() => response);
    if (second.type === 'opaqueredirect' || second.status === 404) return response;
    this.#movedTo = other;
    return second;
  }

  async #post(url: string | URL, init: RequestInit): Promise<Response> {
    try {
      return await fetch(url, { ...init, credentials: this.settings.credentials });
    } catch (error) {
      if (init.signal?.aborted) throw error;
      const advice = globalThis.location
        ? ". It may be down, or refused by CORS or the page's connect-src"
        : '';
      // The library falls back to the older revision on a TypeError, which is how a refused preflight shows.
      throw Object.assign(new ServerFault(`could not be reached, or dropped the connection${advice}`), {
        name: 'TypeError',
      });
    }
  }
}

/** The same reply, JSON or an event stream, with quotes around each integer that the library's parser would round. */
function withExactIntegers(response: Response): Response {
  if (!response.ok || !response.body || [204, 205].includes(response.status)) return response;
  const isStream = /event-stream/i.test(response.headers.get('content-type') ?? '');
  const rewrite = (lines: string): string =>
    isStream ? lines.replace(/(?<![^\r\n])data:[^\r\n]*/g, quoteUnsafeIntegers) : quoteUnsafeIntegers(lines);
  let unfinished = '';
  const byLines = new TransformStream<string, string>({
    transform(text, controller) {
      const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
      if (end) controller.enqueue(rewrite(unfinished + text.slice(0, end)));
      unfinished = end ? text.slice(end) : unfinished + text;
    },
    flush: (controller) => controller.enqueue(rewrite(unfinished)),
  });
  const body = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(byLines);
  return new Response(body.pipeThrough(new TextEncoderStream()), response);
}
