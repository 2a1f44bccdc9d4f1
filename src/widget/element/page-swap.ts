import type { LitElement, ReactiveController } from 'lit';
import { hadFocus } from './input-isolation.js';
import { callingScript, isOnPage, type Script } from './page-scripts.js';

/** Each page names its own user. `open` is carried over apart from these, as the visitor left it. */
const notInherited = ['name', 'tenant', 'user', 'open'];

/** The script that last set each property of an element. */
const setters = new WeakMap<Element, Map<string, Script | undefined>>();

/** Records which script set a property, since the next page's element inherits it only if that script is still there. */
export function noteSetter(host: Element, name: string) {
  setters.set(host, (setters.get(host) ?? new Map()).set(name, callingScript(`.${name}`)));
}

/** The element that last left the page, for each scope. */
const departed = new Map<string, PageSwap<unknown>>();
/** The elements that came in this task. A swap may put the new page in before it takes the old one out. */
const arrivals = new Set<PageSwap<unknown>>();

/**
 * A page swap is a router such as Turbo or htmx replacing the body, and the element in it, without a page load.
 * This pairs the removed element with the new page's.
 */
export class PageSwap<Link> implements ReactiveController {
  /** Shared by the elements that have replaced one another, so that a script which kept the first reaches the latest. */
  chain: { latest: Link };

  readonly #host: LitElement;
  readonly #link: Link;
  readonly #scope: () => string;
  readonly #onPredecessorLeft: () => void;
  /** Only an element from HTML inherits. A framework sets every property of one that it creates. */
  readonly #isFromHtml: boolean;
  #creator?: Script;

  /** `onPredecessorLeft` is called when `takePredecessor` may have an element to return. */
  constructor(host: LitElement, link: Link, scope: () => string, onPredecessorLeft: () => void) {
    this.#host = host;
    this.#link = link;
    this.#scope = scope;
    this.#onPredecessorLeft = onPredecessorLeft;
    this.chain = { latest: link };
    this.#isFromHtml = host.isConnected || host.hasAttributes();
    if (!this.#isFromHtml) this.#creator = callingScript('agent-chat');
    host.addController(this);
  }

  hostConnected() {
    this.chain.latest = this.#link;
    for (const [scope, other] of departed) if (other === this) departed.delete(scope);
    arrivals.add(this);
    setTimeout(() => arrivals.delete(this));
  }

  hostDisconnected() {
    const host = this.#host;
    departed.set(this.#scope(), this);
    queueMicrotask(() => {
      if (host.isConnected) return;
      for (const other of arrivals) if (other.#host.isConnected) other.#onPredecessorLeft();
    });
    setTimeout(() => {
      // An element that a script added is in no page's HTML, so it moves itself to the new body.
      const isInOldBody = !host.isConnected && host.parentNode instanceof HTMLBodyElement;
      if (isInOldBody && this.chain.latest === this.#link && isOnPage(this.#creator))
        document.body.append(host);
    });
  }

  /** Returns the replaced element's link, once, and copies the properties that scripts still on the page had set on it. */
  takePredecessor(): Link | undefined {
    const host = this.#host;
    if (!departed.size || !this.#isFromHtml || !host.isConnected) return undefined;
    const old = departed.get(this.#scope()) as PageSwap<Link> | undefined;
    if (!old) return undefined;
    departed.delete(this.#scope());
    this.chain = old.chain;
    this.chain.latest = this.#link;
    this.#creator = old.#creator;
    for (const [name, script] of setters.get(old.#host) ?? []) {
      const attribute = name.replace(/[A-Z]/g, '-$&');
      const isGiven =
        setters.get(host)?.has(name) || host.hasAttribute(attribute) || old.#host.hasAttribute(attribute);
      if (isGiven || notInherited.includes(name) || !isOnPage(script)) continue;
      Reflect.set(host, name, Reflect.get(old.#host, name));
      setters.get(host)?.set(name, script);
    }
    if (old.#host.hasAttribute('open')) host.toggleAttribute('open', true);
    if (hadFocus(old.#host)) setTimeout(() => document.activeElement === document.body && host.focus());
    return old.#link;
  }
}
