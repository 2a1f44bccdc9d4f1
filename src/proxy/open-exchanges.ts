import { within } from '../sdk/base/waiting.js';
import type { Exchange } from './exchange.js';

/** Long enough for a slow Redis. A caller who is still sending a body is not waited for beyond it. */
const settlingMs = 3000;

/** The requests that a shutdown has to wait for. */
export class OpenExchanges {
  isClosing = false;
  readonly #open = new Map<Exchange, Promise<unknown>>();

  /** An exchange is open until it is both answered and settled, which can come in either order. */
  track(exchange: Exchange, answer: () => Promise<Response>): Promise<Response> {
    const response = answer();
    // A preflight holds nothing, and is never settled.
    if (exchange.request.method === 'OPTIONS') return response;
    const over = Promise.allSettled([response, exchange.settled]).then(() => this.#open.delete(exchange));
    this.#open.set(exchange, over);
    return response;
  }

  countCalls(): number {
    return [...this.#open.keys()].filter((exchange) => exchange.isCalling).length;
  }

  async close(graceMs: number): Promise<void> {
    this.isClosing = true;
    const over = Promise.all(this.#open.values());
    await within(over, { timeoutMs: graceMs });
    for (const exchange of this.#open.keys()) exchange.cutShort();
    await within(over, { timeoutMs: settlingMs });
  }
}
