import type { ReactiveController, ReactiveControllerHost } from 'lit';

const observers = new WeakMap<Element, IntersectionObserver>();
const waiting = new WeakMap<Element, () => void>();

function observerOf(root: Element): IntersectionObserver {
  const observer =
    observers.get(root) ??
    new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) if (isIntersecting) waiting.get(target)?.();
      },
      // A screen ahead in each direction, so that Tab finds the next button already there.
      { root, rootMargin: '100% 0px' },
    );
  observers.set(root, observer);
  return observer;
}

/** Says whether an element of the transcript has ever come near the view. Until then it needs no buttons. */
export class NearView implements ReactiveController {
  reached = false;

  readonly #host: ReactiveControllerHost & Element;
  #observer?: IntersectionObserver;

  constructor(host: ReactiveControllerHost & Element) {
    this.#host = host;
    host.addController(this);
    waiting.set(host, () => {
      this.reached = true;
      this.#observer?.unobserve(host);
      host.requestUpdate();
    });
  }

  hostConnected() {
    const root = this.#host.closest('[role=log]');
    if (this.reached || !root) return;
    this.#observer = observerOf(root);
    this.#observer.observe(this.#host);
  }

  hostDisconnected() {
    this.#observer?.unobserve(this.#host);
  }
}
