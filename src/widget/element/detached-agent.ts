import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Agent } from '../../sdk/index.js';

/** The agents of the elements that are off the page, each with the scope that its element gave it. */
const offPage = new Map<DetachedAgent, string>();

/**
 * Closes the agent of an element that is off the page, once it loses a tool or another element takes its place. Its
 * runs then go on in an agent that has the tools. Until then it keeps running.
 */
export class DetachedAgent implements ReactiveController {
  readonly #host: Element;
  #own?: { agent: Agent; scope: string; isClosed?: boolean };
  #stopWatching?: () => void;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
    host.addController(this);
  }

  /** Whether the agent was closed here, and the element is back and needs another. */
  get needsAgent(): boolean {
    return Boolean(this.#own?.isClosed && this.#host.isConnected);
  }

  /** Whether the agent is still open. */
  get isOpen(): boolean {
    return !this.#own?.isClosed;
  }

  /** Call it with each agent that the element makes, and with none when the element is done with it. */
  watch(own?: { agent: Agent; scope: string }) {
    offPage.delete(this);
    this.#stopWatching?.();
    this.#own = own && { ...own };
    if (!own) return;
    let count = own.agent.tools().length;
    this.#stopWatching = own.agent.on('tools-change', () => {
      const before = count;
      count = own.agent.tools().length;
      if (count >= before) return;
      // Frameworks clean up some time after they remove an element, or just before. One that is only being moved,
      // or carried to the next page, is back by the end of the task.
      const closeIfGone = () => offPage.has(this) && this.#close();
      queueMicrotask(closeIfGone);
      setTimeout(closeIfGone);
    });
    if (this.#host.isConnected) this.hostConnected();
  }

  hostConnected() {
    offPage.delete(this);
    for (const [other, scope] of offPage) if (scope === this.#own?.scope) other.#close();
  }

  hostDisconnected() {
    if (this.#own && !this.#own.isClosed) offPage.set(this, this.#own.scope);
  }

  #close() {
    offPage.delete(this);
    if (!this.#own) return;
    this.#own.isClosed = true;
    this.#own.agent.close();
  }
}
