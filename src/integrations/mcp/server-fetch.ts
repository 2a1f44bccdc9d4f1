import { SentSecrets } from '../shared/sent-secrets.js';
import { unlessAborted } from '../shared/unless-aborted.js';
import { ServerFault } from './faults.js';
import type { McpSettings } from './options.js';

const maxResponseBytes = 16_000_000;

/** The only way to the server: it adds the owner's headers, and bounds what comes back. */
export class ServerFetch {
  readonly secrets = new SentSecrets();
  readonly #settings: McpSettings;
  readonly #onGap: () => void;
  #hasListened = false;
  /** The last credentials were refused, and no new ones have been asked for. */
  #isStale = false;
  #refreshes = 0;
  #refreshing?: Promise<Headers>;

  /** `onGap` is called when announcements may have been missed, as their stream had to be opened again. */
  constructor(settings: McpSettings, onGap: () => void) {
    this.#onGap = onGap;
    this.#settings = settings;
  }

  /** A 401 is tried once more with fresh headers, except for a tool call, which only its caller may repeat. */
  readonly fetch = async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const { listen, headers } = this.#settings;
    const isListening = init.method === 'GET' && !new Headers(init.headers).has('last-event-id');
    if (isListening && !listen) return new Response(null, { status: 405 });
    let response = await this.#send(url, init);
    if (response.status === 401 && typeof headers === 'function' && !isToolCall(init)) {
      response.body?.cancel().catch(() => {});
      response = await this.#send(url, init);
    }
    if (isListening && this.#hasListened) this.#onGap();
    this.#hasListened ||= isListening && response.ok;
    return bounded(response);
  };

  async #send(url: string | URL, init: RequestInit): Promise<Response> {
    const asked = this.#headers();
    const refreshes = this.#refreshes;
    const headers = new Headers(await asked);
    for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
    try {
      const response = await fetch(url, { ...init, headers, credentials: this.#settings.credentials });
      if (response.status === 401 && refreshes === this.#refreshes) this.#isStale = true;
      return response;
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

  /** Requests share a refresh, since a refresh token may be good for one use. */
  #headers(): Promise<Headers> {
    if (this.#isStale) {
      this.#isStale = false;
      this.#refreshes++;
      this.#refreshing = this.#read(true).finally(() => {
        this.#refreshing = undefined;
      });
    }
    return this.#refreshing ?? this.#read(false);
  }

  async #read(refresh: boolean): Promise<Headers> {
    const { headers: given, connectTimeoutMs } = this.#settings;
    try {
      const values = Promise.resolve(typeof given === 'function' ? given({ refresh }) : given);
      const headers = new Headers(await unlessAborted(values, AbortSignal.timeout(connectTimeoutMs)));
      this.secrets.note(headers);
      return headers;
    } catch {
      // What was thrown may hold a token.
      throw new ServerFault(
        'was not asked: its headers are invalid, or their function threw or hung',
        'refused',
      );
    }
  }
}

const isToolCall = ({ body }: RequestInit): boolean =>
  typeof body === 'string' && JSON.parse(body).method === 'tools/call';

function bounded(response: Response): Response {
  if (!response.body || [204, 205, 304].includes(response.status)) return response;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > maxResponseBytes)
        throw new ServerFault(`sent an answer of over ${maxResponseBytes / 1e6} MB`);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}
