import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** Renders its host again at intervals, for as long as each render reads the time. */
export class Clock implements ReactiveController {
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly host: ReactiveControllerHost & Element,
    private readonly intervalMs = 200,
  ) {
    host.addController(this);
  }

  now(): number {
    clearTimeout(this.#timer);
    if (this.host.isConnected) this.#timer = setTimeout(() => this.host.requestUpdate(), this.intervalMs);
    return Date.now();
  }

  hostConnected() {
    this.host.requestUpdate();
  }
}
