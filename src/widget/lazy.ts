import type { CSSResult, ReactiveElement } from 'lit';

const longestPauseMs = 60_000;

/** Code that is fetched on first need. A fetch that fails is tried again for as long as an element waits for it. */
export class Lazy<Code> {
  code?: Code;
  /** Whether the last fetch failed, or this one is overdue. */
  failed = false;
  /** Set during a fetch. */
  arriving?: Promise<void>;

  readonly #fetch: () => Promise<Code>;
  readonly #patienceMs: number;
  readonly #waiting = new Set<ReactiveElement>();
  #pauseMs = 1000;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(fetch: () => Promise<Code>, patienceMs = 5000) {
    this.#fetch = fetch;
    this.#patienceMs = patienceMs;
  }

  /** The code, if it is here. If not, `host` renders again when it has come or failed to. */
  use(host: ReactiveElement): Code | undefined {
    if (this.code) return this.code;
    this.#waiting.add(host);
    if (!this.failed) this.load();
    return undefined;
  }

  /** Resolves to nothing if the fetch fails. */
  async load(): Promise<Code | undefined> {
    if (!this.code) this.arriving ??= this.#attempt();
    await this.arriving;
    return this.code;
  }

  /** Also resolves to nothing once the time is up. The fetch goes on. */
  loadWithin(waitMs = this.#patienceMs): Promise<Code | undefined> {
    return Promise.race([this.load(), new Promise<undefined>((resolve) => setTimeout(resolve, waitMs))]);
  }

  async #attempt() {
    this.#schedule(this.#report, this.#patienceMs);
    try {
      this.code = await this.#fetch();
      clearTimeout(this.#timer);
    } catch (error) {
      console.warn('<agent-chat> could not load one of its files.', error);
      this.#pauseMs = Math.min(this.#pauseMs * 2, longestPauseMs);
      this.#schedule(this.#retry, this.#pauseMs);
      addEventListener('online', this.#retry, { once: true });
    }
    this.arriving = undefined;
    this.#report();
  }

  #schedule(action: () => void, delayMs: number) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }

  readonly #retry = () => {
    if ([...this.#waiting].some((host) => host.isConnected)) this.load();
    // With nobody waiting, the next need tries again.
    else this.failed = false;
  };

  /** An element that still needs the code asks again as it renders. */
  readonly #report = () => {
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
