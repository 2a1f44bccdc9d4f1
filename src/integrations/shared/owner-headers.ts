import { unlessAborted } from '../../sdk/base/waiting.js';
import type { Connection } from '../../sdk/index.js';
import type { SentSecrets } from './sent-secrets.js';

interface Sending {
  /** Hears of the credentials that go out. */
  secrets?: SentSecrets | undefined;
  /** False for a request that only its caller may send again. The next one then gets the fresh headers. */
  mayRepeat?: boolean;
}

/** The `headers` option, for all the requests that one user makes of one server. */
export class OwnerHeaders {
  /** The last credentials were refused, and no new ones have been asked for. */
  #isStale = false;
  #isRefreshing = false;
  /** Requests share a refresh, since a refresh token may be good for one use. */
  #refreshed?: Promise<Headers>;

  /** `failure` makes the error for headers that cannot be had. It is not told why: that may quote a token. */
  constructor(
    private readonly source: Connection['headers'],
    private readonly timeoutMs: number,
    private readonly failure: (isLate: boolean) => Error,
  ) {}

  /** Posts with these headers under the request's own, and after a 401 once more with fresh ones. */
  async send(
    init: RequestInit,
    post: (init: RequestInit) => Promise<Response>,
    { secrets, mayRepeat = true }: Sending = {},
  ): Promise<Response> {
    const attempt = async (asked: Promise<Headers>): Promise<Response> => {
      const known = this.#refreshed;
      const headers = new Headers(await asked);
      secrets?.note(headers);
      for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
      const response = await post({ ...init, headers });
      if (response.status === 401 && known === this.#refreshed) this.#isStale = true;
      return response;
    };
    const response = await attempt(this.#current());
    if (response.status !== 401 || typeof this.source !== 'function' || !mayRepeat) return response;
    response.body?.cancel().catch(() => {});
    return attempt((!this.#isStale && this.#refreshed) || this.#current());
  }

  #current(): Promise<Headers> {
    if (this.#isStale) {
      this.#isStale = false;
      this.#isRefreshing = true;
      this.#refreshed = this.#read(true).finally(() => {
        this.#isRefreshing = false;
      });
    }
    return (this.#isRefreshing && this.#refreshed) || this.#read(false);
  }

  async #read(refresh: boolean): Promise<Headers> {
    const { source } = this;
    const deadline = AbortSignal.timeout(this.timeoutMs);
    try {
      const values = Promise.resolve(typeof source === 'function' ? source({ refresh }) : source);
      return new Headers(await unlessAborted(values, deadline));
    } catch {
      throw this.failure(deadline.aborted);
    }
  }
}
