import type { LitElement, ReactiveController } from 'lit';
import { hadFocus } from './input-isolation.js';
import { callingScript, isOnPage, type Script } from './page-scripts.js';

/** Whose conversations these are is for each page to say. The visitor decides whether the panel is open. */
const notInherited = ['name', 'tenant', 'user', 'open'];

/** The script that last set each property of an element. */
const setters = new WeakMap<Element, Map<string, Script | undefined>>();

export function noteSetter(host: Element, name: string) {
  setters.set(host, (setters.get(host) ?? new Map()).set(name, callingScript(`.${name}`)));
}

/** The element that last left the page, for each scope. */
const departed = new Map<string, Succession<unknown>>();
/** The elements that came in this task. A swap may put the new page in before it takes the old one out. */
const arrivals = new Set<Succession<unknown>>();

/** Pairs an element that a page swap has removed with the one that the new page's HTML brings in its place. */
export class Succession<Link> implements ReactiveController {
  /** Shared by a line of elements, so that a script which kept the first still reaches the one on the page. */
  line: { latest: Link };

  readonly #host: LitElement;
  readonly #link: Link;
  readonly #scope: () => string;
  readonly #onChance: () => void;
  /** An element that a framework creates is given all that it should have. */
  readonly #isFromHtml: boolean;
  #creator?: Script;

  /** `onChance` is called when there may be a predecessor, to be had from `takePlace`. */
  constructor(host: LitElement, link: Link, scope: () => string, onChance: () => void) {
    this.#host = host;
    this.#link = link;
    this.#scope = scope;
    this.#onChance = onChance;
    this.line = { latest: link };
    this.#isFromHtml = host.isConnected || host.hasAttributes();
    if (!this.#isFromHtml) this.#creator = callingScript('agent-chat');
    host.addController(this);
  }

  hostConnected() {
    this.line.latest = this.#link;
    for (const [scope, other] of departed) if (other === this) departed.delete(scope);
    arrivals.add(this);
    setTimeout(() => arrivals.delete(this));
  }

  hostDisconnected() {
    const host = this.#host;
    departed.set(this.#scope(), this);
    queueMicrotask(() => {
      if (host.isConnected) return;
      for (const other of arrivals) if (other.#host.isConnected) other.#onChance();
    });
    setTimeout(() => {
      // No page's HTML has an element that a script added, so it moves to the new body itself.
      const isInOldBody = !host.isConnected && host.parentNode instanceof HTMLBodyElement;
      if (isInOldBody && this.line.latest === this.#link && isOnPage(this.#creator))
        document.body.append(host);
    });
  }

  /** Gives the predecessor once, if there is one, and takes the properties that this page's scripts had set on it. */
  takePlace(): Link | undefined {
    const host = this.#host;
    if (!departed.size || !this.#isFromHtml || !host.isConnected) return undefined;
    const old = departed.get(this.#scope()) as Succession<Link> | undefined;
    if (!old) return undefined;
    departed.delete(this.#scope());
    this.line = old.line;
    this.line.latest = this.#link;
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
