import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** Renders its host again a few times a second, for as long as each render reads the time. */
export class Clock implements ReactiveController {
  readonly #host: ReactiveControllerHost & Element;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
    host.addController(this);
  }

  now(): number {
    clearTimeout(this.#timer);
    if (this.#host.isConnected) this.#timer = setTimeout(() => this.#host.requestUpdate(), 200);
    return Date.now();
  }

  hostConnected() {
    this.#host.requestUpdate();
  }
}
