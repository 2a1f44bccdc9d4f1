import { ToolError } from '../../sdk/index.js';
import { webUrl } from '../shared/option-rules.js';
import { OwnerHeaders, SentSecrets } from '../shared/owner-headers.js';
import type { Settings } from './options.js';

const maxRedirects = 5;
const redirects = [301, 302, 303, 307, 308];

export const isRead = (method?: string): boolean => method === 'GET' || method === 'HEAD';

export const pageOrigin = (): string | undefined => globalThis.location?.origin;

/** Sends requests with the owner's credentials, which never follow a redirect to another origin. */
export class Http {
  readonly secrets = new SentSecrets();
  readonly headers: OwnerHeaders;

  constructor(private readonly settings: Settings) {
    this.headers = new OwnerHeaders(
      settings.headers,
      settings.connectTimeoutMs,
      (isLate) =>
        new ToolError(
          `Nothing was sent, as the headers option ${isLate ? 'gave no answer in time' : 'failed'}.`,
        ),
    );
  }

  /** The API's credentials are not for a document that is kept elsewhere. */
  fetchDocument(url: URL, signal: AbortSignal): Promise<Response> {
    const { baseURL = url, headers, credentials } = this.settings;
    const isWithApi = url.origin === baseURL.origin && (headers || credentials);
    return isWithApi ? this.send(url, { method: 'GET', signal }) : reach(url, { signal });
  }

  /**
   * Only a GET or HEAD is sent again, after a 401 or a redirect. `fromArguments` are headers that a model chose,
   * and they never replace the owner's.
   */
  send(url: URL, init: RequestInit, fromArguments: [string, string][] = []): Promise<Response> {
    const { credentials, baseURL } = this.settings;
    const mayRepeat = isRead(init.method);
    this.secrets.note(baseURL?.searchParams ?? []);
    const post = (whole: RequestInit): Promise<Response> => {
      const headers = new Headers(whole.headers);
      for (const [name, value] of fromArguments) if (!headers.has(name)) headers.set(name, value);
      return withinOrigin(url, { ...whole, headers, credentials }, mayRepeat ? maxRedirects : 0);
    };
    return this.headers.send(init, post, { secrets: this.secrets, mayRepeat });
  }
}

async function withinOrigin(url: URL, init: RequestInit, redirectsLeft: number): Promise<Response> {
  // A page is not told where a redirect leads, but the browser can keep it to the page's own origin.
  if (redirectsLeft && url.origin === pageOrigin()) return reach(url, { ...init, mode: 'same-origin' });
  const response = await reach(url, { ...init, redirect: 'manual' });
  if (response.type !== 'opaqueredirect' && !redirects.includes(response.status)) return response;
  response.body?.cancel().catch(() => {});
  const next = webUrl(response.headers.get('location'), url.href);
  if (!redirectsLeft || next?.origin !== url.origin)
    throw new Error(`${url.origin} answered with a redirect, which was not followed.`);
  return withinOrigin(next, init, redirectsLeft - 1);
}

/** An engine's own message says little, and may quote an address with a key in it. */
function reach(url: URL, init: RequestInit): Promise<Response> {
  return fetch(url, init).catch((cause) => {
    const isAcross = pageOrigin() && url.origin !== pageOrigin();
    const hint = isAcross ? ', or its CORS headers do not allow this request' : '';
    throw new Error(`${url.origin} gave no answer${hint}.`, { cause });
  });
}
