import { startTransition, useDeferredValue, useEffect, useState } from 'react';
import { Listeners, until } from '../../sdk/base/waiting.js';

/** The longest wait for React to render. A tree that is hidden or suspended may not for a long time. */
const renderMs = 1000;
/** The longest wait for a router's transition, which may be fetching a route's code. */
const transitionMs = 3000;
/** How long a new route has to say that it is loading. Data libraries tell their components in a later task. */
const arrivalMs = 200;
/** How long after a navigation its route may still be mounting. */
const lateRouteMs = 5000;

/** Tells a run when the app has rendered its latest state, and has the data of its route. */
export class Readiness {
  /** The components that say that they are loading. */
  readonly loading = new Set<object>();

  /** Set while `<RenderProbe>` is mounted. */
  #probe?: (count: number) => void;
  #asked = 0;
  #rendered = 0;
  readonly #renders = new Listeners<void>();
  #address = globalThis.location?.href;
  #arrival?: Promise<void>;
  #arrivedAt = -Infinity;
  #quietAt = 0;

  /** Call it just before the router. An update made in the same event joins the router's transition, if it starts one. */
  noteNavigation() {
    this.#arrival = this.#render(startTransition, transitionMs).then(() => this.#noteArrival());
  }

  /** Call it when a component that has a hook mounts. Soon after a navigation, it may be a route that came late. */
  noteMount() {
    if (performance.now() < this.#arrivedAt + lateRouteMs) this.#quietAt = performance.now() + arrivalMs;
  }

  /** The agent asks before each tool call and each model call, and again while the answer is false. */
  async isReady(): Promise<boolean> {
    await this.#arrival;
    if (this.#address !== location.href) this.#noteArrival();
    // The first render runs the effects of what the last tool set. The second shows what those effects set.
    for (let pass = 0; pass < 2 && !this.#isBusy; pass++) await this.#render((set) => set(), renderMs);
    return !this.#isBusy;
  }

  get #isBusy() {
    return this.loading.size > 0 || performance.now() < this.#quietAt || this.#address !== location.href;
  }

  #noteArrival() {
    this.#address = location.href;
    this.#arrivedAt = performance.now();
    this.noteMount();
  }

  /** Resolves once React has committed an update made now, and so the app's earlier ones of no lower priority. */
  async #render(schedule: (set: () => void) => void, timeoutMs: number) {
    const count = ++this.#asked;
    schedule(() => this.#probe?.(count));
    await until(() => !this.#probe || this.#rendered >= count, this.#renders.subscribe, { timeoutMs });
  }

  /** Renders nothing. It is a component of its own, so that its updates render nothing else. */
  readonly RenderProbe = () => {
    const [asked, ask] = useState(0);
    const rendered = useDeferredValue(asked);
    useEffect(() => {
      this.#probe = ask;
      this.#rendered = rendered;
      this.#renders.emit();
      return () => {
        this.#probe = undefined;
      };
    }, [rendered]);
    return null;
  };
}
