import { AgentError, messageOf } from './errors.js';
import { gaveUp, Listeners, within } from './waiting.js';

/** A module that the browser fetches on first need. The SDK and the widget load all of theirs through this. */
export class LazyPart<Module> {
  /** The module, once it has arrived. */
  loaded?: Module;
  /** Fires when a fetch ends: with the error if it failed, and otherwise after `loaded` is set. */
  readonly fetches = new Listeners<AgentError | undefined>();
  #loading?: Promise<Module>;

  constructor(
    /** Completes "The script for …". */
    private readonly purpose: string,
    private readonly importModule: () => Promise<Module>,
    /** A fetch that takes longer counts as failed. */
    private readonly timeoutMs = 30_000,
  ) {}

  /** Rejects with `part_unavailable`. A failure is not remembered, so the next call tries again. */
  load(): Promise<Module> {
    this.#loading ??= this.#fetch().catch((cause) => {
      this.#loading = undefined;
      const message = `The script for ${this.purpose} could not be loaded (${messageOf(cause)}). Reload, or check that the site serves all of agent-chat's files.`;
      const error = new AgentError('part_unavailable', message, { cause });
      this.fetches.emit(error);
      throw error;
    });
    return this.#loading;
  }

  /** Resolves to `undefined` if the fetch fails or the time runs out, in which case the fetch goes on. */
  async loadWithin(timeoutMs: number): Promise<Module | undefined> {
    await within(this.load(), { timeoutMs }).catch(() => {});
    return this.loaded;
  }

  /** Starts the fetch ahead of need. If it fails, `load` tries again. */
  prefetch(): void {
    this.load().catch(() => {});
  }

  async #fetch(): Promise<Module> {
    const { timeoutMs } = this;
    const module = await within(this.importModule(), { timeoutMs });
    if (module === gaveUp) throw new Error(`Nothing came in ${timeoutMs / 1000} s.`);
    this.loaded = module;
    this.fetches.emit(undefined);
    return module;
  }
}
