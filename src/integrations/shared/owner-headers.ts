import { unlessAborted } from '../../sdk/base/waiting.js';
import type { Connection } from '../../sdk/index.js';

interface Sending {
  /** Records the credentials that are sent, so that replies can be cleaned of them. */
  secrets?: SentSecrets;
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

  /** The names of the headers as they are now, in lower case, or none if they cannot be had. */
  async names(): Promise<string[]> {
    return [...((await this.#current().catch(() => undefined))?.keys() ?? [])];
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

const holdsSecret = /auth|token|key|secret|cookie|password/i;
const maxKept = 20;

/** A server may quote the credentials that it was sent. They must reach neither the journal nor the model. */
export class SentSecrets {
  #secrets: string[] = [];

  /** Keeps the value of each header whose name suggests a secret. */
  note(headers: Iterable<[string, string]>): void {
    const secrets = [...headers]
      .filter(([name]) => holdsSecret.test(name))
      .map(([, value]) => value.replace(/^\w+ /, ''))
      .filter(({ length }) => length >= 8);
    this.#secrets = [...new Set([...secrets, ...this.#secrets])].slice(0, maxKept);
  }

  /** A copy of a text or other JSON value, with none of them in it. */
  readonly hide = <Value>(value: Value): Value => {
    if (!this.#secrets.length) return value;
    const hideIn = (text: string): string =>
      this.#secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
    return JSON.parse(JSON.stringify(value), (_key, inner) =>
      typeof inner === 'string' ? hideIn(inner) : inner,
    );
  };
}
