import type { ReactiveControllerHost } from 'lit';
import type { RunState, StreamingReply } from '../../sdk/index.js';

const longSilenceMs = 5000;

/** Notices that a model has sent nothing for a while, and renders its host again when it does. */
export class Silence {
  isLong = false;

  readonly #host: ReactiveControllerHost;
  #heard?: string;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  /** Call it before each render. */
  update({ awaitsModel, retry, status, usage }: RunState, streaming?: StreamingReply) {
    const { text = '', reasoning = '', plan } = streaming ?? {};
    const isAwaited = awaitsModel && status === 'running' && !retry;
    const heard = JSON.stringify([usage.modelCalls, text.length, reasoning.length, plan]);
    if (isAwaited && heard === this.#heard) return;
    this.#heard = isAwaited ? heard : undefined;
    this.isLong = false;
    clearTimeout(this.#timer);
    if (!isAwaited) return;
    this.#timer = setTimeout(() => {
      this.isLong = true;
      this.#host.requestUpdate();
    }, longSilenceMs);
  }
}
