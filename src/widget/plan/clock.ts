import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** Renders its host again at intervals, for as long as each render reads the time. */
export class Clock implements ReactiveController {
  readonly #host: ReactiveControllerHost & Element;
  readonly #intervalMs: number;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(host: ReactiveControllerHost & Element, intervalMs = 200) {
    this.#host = host;
    this.#intervalMs = intervalMs;
    host.addController(this);
  }

  now(): number {
    clearTimeout(this.#timer);
    if (this.#host.isConnected) this.#timer = setTimeout(() => this.#host.requestUpdate(), this.#intervalMs);
    return Date.now();
  }

  hostConnected() {
    this.#host.requestUpdate();
  }
}
