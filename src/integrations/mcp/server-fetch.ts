import { quoteUnsafeIntegers } from '../../sdk/base/json.js';
import { OwnerHeaders, SentSecrets } from '../shared/owner-headers.js';
import { bounded } from '../shared/read-reply.js';
import { ServerFault } from './faults.js';
import type { McpSettings } from './options.js';

const maxResponseBytes = 16_000_000;

const tooLarge = () => new ServerFault(`sent an answer of over ${maxResponseBytes / 1e6} MB`);
const noHeaders = () =>
  new ServerFault('was not asked: its headers are invalid, or their function threw or hung', 'refused');

/** The only way to the server: it adds the owner's headers, and bounds what comes back. */
export class ServerFetch {
  readonly secrets = new SentSecrets();
  readonly #settings: McpSettings;
  readonly #headers: OwnerHeaders;
  readonly #onGap: () => void;
  #hasListened = false;
  #movedTo?: URL;

  /** `onGap` is called when announcements may have been missed, as their stream had to be opened again. */
  constructor(settings: McpSettings, onGap: () => void) {
    this.#onGap = onGap;
    this.#settings = settings;
    this.#headers = new OwnerHeaders(settings.headers, settings.connectTimeoutMs, noHeaders);
  }

  /** A 401 is tried once more with fresh headers, except for a tool call, which only its caller may repeat. */
  readonly fetch = async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const isListening = init.method === 'GET' && !new Headers(init.headers).has('last-event-id');
    if (isListening && !this.#settings.listen) return new Response(null, { status: 405 });
    const isCall = isToolCall(init);
    const sending = { secrets: this.secrets, mayRepeat: !isCall };
    const response = await this.#headers.send(
      init,
      (whole) => this.#postPastSlash(url, whole, isCall),
      sending,
    );
    if (isListening && this.#hasListened) this.#onGap();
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
      return await fetch(url, { ...init, credentials: this.#settings.credentials });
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

const isToolCall = ({ body }: RequestInit): boolean =>
  typeof body === 'string' && JSON.parse(body).method === 'tools/call';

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
