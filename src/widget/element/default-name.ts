import type { LitElement, ReactiveController } from 'lit';

/** The unnamed elements on the page, by their number. */
const holders = new Map<number, Element>();
/** Those that came in this task, in order. A page swap may bring one in before it takes the old one out. */
const newcomers = new Set<DefaultName>();

/**
 * Keeps unnamed elements apart: the first on a page is `default`, the next `default-2`. One that is
 * moved keeps its name, and one that takes another's place takes over its name and so its conversation.
 */
export class DefaultName implements ReactiveController {
  readonly #host: LitElement;
  #number = 1;

  constructor(host: LitElement) {
    this.#host = host;
    host.addController(this);
  }

  unless(given?: string): string {
    if (given) {
      this.#release();
      return given;
    }
    if (this.#host.isConnected && holders.get(this.#number) !== this.#host) {
      while (holders.get(this.#number)?.isConnected) this.#number += 1;
      holders.set(this.#number, this.#host);
    }
    return this.#number === 1 ? 'default' : `default-${this.#number}`;
  }

  hostConnected() {
    if (this.#host.hasUpdated) return;
    newcomers.add(this);
    setTimeout(() => newcomers.delete(this));
  }

  hostDisconnected() {
    const number = this.#number;
    this.#release();
    queueMicrotask(() => {
      const heir = [...newcomers].find((other) => other.#number > number && other.#host.isConnected);
      if (!heir || holders.get(number)?.isConnected) return;
      newcomers.delete(heir);
      heir.#release();
      heir.#number = number;
      holders.set(number, heir.#host);
    });
  }

  #release() {
    if (holders.get(this.#number) === this.#host) holders.delete(this.#number);
  }
}
