import { AgentError, messageOf } from './errors.js';
import { gaveUp, within } from './waiting.js';

const timeoutMs = 30_000;

/** Code that an ordinary run never meets, and that a browser therefore fetches only when it is needed. */
export class LazyPart<Module> {
  loaded?: Module;
  #loading?: Promise<Module>;

  constructor(
    /** Completes "The script for …". */
    private readonly purpose: string,
    private readonly importIt: () => Promise<Module>,
  ) {}

  /** Rejects with `part_unavailable`. A failure is not remembered, so the next call tries again. */
  load(): Promise<Module> {
    this.#loading ??= this.#fetch().catch((cause) => {
      this.#loading = undefined;
      const message = `The script for ${this.purpose} could not be loaded (${messageOf(cause)}). Reload, or check that the site serves all of agent-chat's files.`;
      throw new AgentError('part_unavailable', message, { cause });
    });
    return this.#loading;
  }

  /** Starts the fetch ahead of need. A failure is left for `load` to meet. */
  prefetch(): void {
    this.load().catch(() => {});
  }

  async #fetch(): Promise<Module> {
    const module = await within(this.importIt(), { timeoutMs });
    if (module === gaveUp) throw new Error(`Nothing came in ${timeoutMs / 1000} s.`);
    this.loaded = module;
    return module;
  }
}
