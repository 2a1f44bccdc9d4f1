import type { Client } from '@modelcontextprotocol/client';
import { unlessAborted } from '../../sdk/base/waiting.js';
import type { OfferedTool } from '../shared/imported-tools.js';
import { faultOf, ServerFault } from './faults.js';
import { listTools, type OpenClient, openClient, ServerFetch } from './open-client.js';
import type { McpSettings } from './options.js';

const longestPauseMs = 60_000;

/** The connection to one server. It opens a new session whenever the last has ended. */
export class Connection {
  readonly #http: ServerFetch;
  readonly #closed = new AbortController();
  readonly #allowedHeaders = new Set<string>();
  #current?: Promise<OpenClient>;
  #hasConnected = false;
  #listenTimer?: ReturnType<typeof setTimeout>;
  #hasSession = false;
  /** The conversation that the server's session belongs to. */
  #conversation?: string;
  #callsUnderWay = 0;
  /** Sessions that take no new calls, and end once none is under way. */
  readonly #retired: Promise<OpenClient>[] = [];

  constructor(
    readonly settings: McpSettings,
    /** Called when the server's tools may have changed. */
    readonly onChange: () => void,
  ) {
    this.#http = new ServerFetch(settings, onChange);
  }

  /** Makes one conversation's call. What a server keeps in a session must not reach another, who may be another user. */
  async callFor<T>(conversation: string, call: () => Promise<T>): Promise<T> {
    if ((this.#conversation ?? conversation) !== conversation) this.retireSession();
    this.#conversation = conversation;
    this.#callsUnderWay++;
    try {
      return await call();
    } finally {
      if (!--this.#callsUnderWay) this.#endRetired();
    }
  }

  /** The next request opens a new session, if the server has sessions. */
  retireSession(): void {
    this.#conversation = undefined;
    if (!this.#current || !this.#hasSession) return;
    this.#retired.push(this.#current);
    this.#current = undefined;
    this.#hasSession = false;
    if (!this.#callsUnderWay) this.#endRetired();
  }

  #endRetired(): void {
    for (const opening of this.#retired.splice(0)) opening.then((open) => open.close()).catch(() => {});
  }

  /** Runs work that is safe to repeat, and runs it once more on a new session if the old one has ended. */
  async withReconnect<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const opening = this.#open();
    const { client, hasSession } = await opening;
    try {
      return await work(client);
    } catch (error) {
      const { status } = faultOf(error);
      // The protocol says 404 for a session that has ended, and many servers say 400.
      const hasEnded = this.#current !== opening || (hasSession && (status === 404 || status === 400));
      if (!hasEnded) throw error;
      this.#drop(opening);
      return work((await this.#open()).client);
    }
  }

  /**
   * Pings the server before a write, and gives the client. Pinging first means that a dead server, an ended session or an
   * expired token is met by a request that can be repeated, and not by a write.
   */
  pingedClient(signal: AbortSignal, headers: Record<string, string> = {}): Promise<Client> {
    const bounds = { signal, headers, timeout: this.settings.connectTimeoutMs };
    return this.withReconnect(async (client) => {
      try {
        await (client.getProtocolEra() === 'modern' ? client.discover(bounds) : client.ping(bounds));
      } catch (error) {
        // A server that has no `ping` has still answered.
        if (Object(error).code !== -32601) throw error;
      }
      return client;
    });
  }

  /** A page cannot tell a refused preflight from a lost answer, so it tries new headers on a request that does nothing. */
  async allowsHeaders(headers: Record<string, string>, signal: AbortSignal): Promise<boolean> {
    const names = Object.keys(headers);
    const { origin } = this.settings.url;
    const isSameOrigin = (globalThis.location?.origin ?? origin) === origin;
    if (isSameOrigin || names.every((name) => this.#allowedHeaders.has(name))) return true;
    try {
      await this.pingedClient(signal, headers);
    } catch (error) {
      // Any answer shows that the request got through.
      return Object(error).name !== 'TypeError';
    }
    for (const name of names) this.#allowedHeaders.add(name);
    return true;
  }

  listTools(): Promise<OfferedTool[]> {
    return this.withReconnect((client) => listTools(client, this.settings.connectTimeoutMs));
  }

  async close(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    this.#closed.abort();
    clearTimeout(this.#listenTimer);
    this.#endRetired();
    await current?.then((open) => open.close()).catch(() => {});
  }

  #open(): Promise<OpenClient> {
    if (this.#closed.signal.aborted)
      return Promise.reject(new ServerFault('is no longer connected', 'refused'));
    if (!this.#current) {
      const opening = this.#connect();
      this.#current = opening;
      opening.catch(() => this.#drop(opening));
    }
    return this.#current;
  }

  #drop(opening: Promise<OpenClient>): void {
    if (this.#current !== opening) return;
    this.#current = undefined;
    opening.then(({ client }) => client.close()).catch(() => {});
  }

  async #connect(): Promise<OpenClient> {
    const open = await openClient(this.#http, this.#closed.signal);
    const { client } = open;
    this.#hasSession = open.hasSession;
    if (this.settings.listen) {
      client.setNotificationHandler('notifications/tools/list_changed', this.onChange);
      const announces = client.getServerCapabilities()?.tools?.listChanged;
      if (announces && client.getProtocolEra() === 'modern') await this.#listen(client, 0);
    }
    if (this.#hasConnected) this.onChange();
    this.#hasConnected = true;
    return open;
  }

  /** The newer revision tells of changes only on a stream that we ask for, and ask for again when it ends. */
  async #listen(client: Client, failures: number): Promise<void> {
    const startedAt = Date.now();
    const again = (): void => {
      if (this.#closed.signal.aborted) return;
      const count = Date.now() - startedAt > longestPauseMs ? 1 : failures + 1;
      const pauseMs = Math.min(250 * 2 ** count, longestPauseMs);
      this.#listenTimer = setTimeout(() => this.#listen(client, count), pauseMs);
    };
    const opening = client.listen({ toolsListChanged: true }, { timeout: this.settings.connectTimeoutMs });
    const subscription = await unlessAborted(opening, this.#closed.signal).catch(again);
    subscription?.closed.then(again);
    if (subscription && failures) this.onChange();
  }
}
