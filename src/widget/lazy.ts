import type { CSSResult, ReactiveElement } from 'lit';
import { LazyPart } from '../sdk/base/lazy-part.js';

const longestRetryDelayMs = 60_000;

/** A `LazyPart` that elements render with. A failed fetch is retried for as long as an element waits for it. */
export class Lazy<Code> {
  /** Whether the last fetch failed, or the present one is overdue. */
  failed = false;
  /** Set during a fetch. It resolves however that ends. */
  arriving?: Promise<unknown>;

  readonly #part: LazyPart<Code>;
  readonly #waiting = new Set<ReactiveElement>();
  #retryDelayMs = 1000;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    importCode: () => Promise<Code>,
    private readonly overdueMs = 5000,
  ) {
    this.#part = new LazyPart('the chat panel', importCode, 60_000);
    this.#part.fetches.subscribe((error) => this.#onFetched(error));
  }

  get code(): Code | undefined {
    return this.#part.loaded;
  }

  /** The code, if it has loaded. If not, `host` renders again when the fetch ends or is overdue. */
  use(host: ReactiveElement): Code | undefined {
    if (this.code) return this.code;
    this.#waiting.add(host);
    if (!this.failed) this.load();
    return undefined;
  }

  /** Resolves to `undefined` if the fetch fails. */
  async load(): Promise<Code | undefined> {
    if (!this.code && !this.arriving) {
      this.#schedule(this.#updateHosts, this.overdueMs);
      this.arriving = this.#part.load().catch(() => {});
    }
    await this.arriving;
    return this.code;
  }

  /** Rejects with `part_unavailable` if the fetch fails. */
  require(): Promise<Code> {
    this.load();
    return this.#part.load();
  }

  /** Also resolves to `undefined` once the time is up. The fetch goes on. */
  loadWithin(waitMs = this.overdueMs): Promise<Code | undefined> {
    this.load();
    return this.#part.loadWithin(waitMs);
  }

  #onFetched(error?: Error) {
    clearTimeout(this.#timer);
    this.arriving = undefined;
    this.#updateHosts();
    if (!error) return;
    console.warn('<agent-chat> could not load one of its files.', error);
    this.#retryDelayMs = Math.min(this.#retryDelayMs * 2, longestRetryDelayMs);
    this.#schedule(this.#retry, this.#retryDelayMs);
    addEventListener('online', this.#retry, { once: true });
  }

  #schedule(action: () => void, delayMs: number) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }

  readonly #retry = () => {
    if ([...this.#waiting].some((host) => host.isConnected)) this.load();
    // With no element waiting, the next `use` fetches again.
    else this.failed = false;
  };

  /** An element that still needs the code calls `use` again as it renders. */
  readonly #updateHosts = () => {
    this.failed = !this.code;
    for (const host of this.#waiting) host.requestUpdate();
    this.#waiting.clear();
  };
}

/** Gives an element the styles of a lazy part that it renders. They come after its own. */
export function addStyles({ shadowRoot }: ReactiveElement, { styleSheet }: CSSResult) {
  if (!shadowRoot || !styleSheet || shadowRoot.adoptedStyleSheets.includes(styleSheet)) return;
  shadowRoot.adoptedStyleSheets = [...shadowRoot.adoptedStyleSheets, styleSheet];
}
