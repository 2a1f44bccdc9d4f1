import type { LitElement, ReactiveController } from 'lit';
import { hadFocus } from './input-isolation.js';

// After a page swap (see `PageSwap`), a tool or a property that a script gave the element should last as long as it
// would with real page loads: while the page has that script.

/** A script, with a key that is the same on every page: its address, or else its text. */
export interface Script {
  element: HTMLScriptElement;
  key: string;
}

const keyOf = ({ src, text }: HTMLScriptElement) => src || text;

export const currentAddress = () => globalThis.location?.href.split('#')[0];
const firstAddress = currentAddress();

export const isOnPage = (script?: Script) =>
  Boolean(
    script &&
      [script.element, ...document.scripts].some((other) => other.isConnected && keyOf(other) === script.key),
  );

/** The script whose top-level code led to this call, if that can be told. `hint` is a word that an inline one would contain. */
export function callingScript(hint: string): Script | undefined {
  // A handler of some later event is no part of a script's run.
  const isRunning = /^(DOMContentLoaded|load|)$/.test(window.event?.type ?? '');
  const element = document.currentScript ?? (isRunning && byStack(hint));
  if (!(element instanceof HTMLScriptElement)) return undefined;
  // After the first page, code from the head is a router's or an app's, and acts for the present page only.
  const isLater = element.parentNode === document.head && currentAddress() !== firstAddress;
  return isLater ? undefined : { element, key: keyOf(element) };
}

/** A module is never the `currentScript`, but it is the outermost frame of the stack. */
function byStack(hint: string): HTMLScriptElement | undefined {
  const file = /(https?:\/\/[^#\s]+)\S*:\d+:\d+\)?\s*$/.exec(new Error().stack ?? '')?.[1];
  const scripts = [...document.scripts];
  const holding = (word: string) => scripts.findLast(({ src, text }) => !src && text.includes(word));
  if (!file || file === currentAddress() || file === firstAddress)
    return holding(hint) ?? holding('registerTool');
  const named = scripts.find(({ src }) => src === file) ?? holding(new URL(file).pathname);
  // A file that some module imports is the head's, if the body has no module that could have.
  const modules = scripts.filter(({ type, src }) => type === 'module' && !src.includes('agent-chat.js'));
  return named ?? (modules.at(-1)?.parentNode === document.head ? modules.at(-1) : undefined);
}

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

  /** Only an element from HTML inherits. A framework sets every property of one that it creates. */
  readonly #isFromHtml: boolean;
  #creator?: Script;

  /** `onPredecessorLeft` is called when `takePredecessor` may have an element to return. */
  constructor(
    private readonly host: LitElement,
    private readonly link: Link,
    private readonly scope: () => string,
    private readonly onPredecessorLeft: () => void,
  ) {
    this.chain = { latest: link };
    this.#isFromHtml = host.isConnected || host.hasAttributes();
    if (!this.#isFromHtml) this.#creator = callingScript('agent-chat');
    host.addController(this);
  }

  hostConnected() {
    this.chain.latest = this.link;
    for (const [scope, other] of departed) if (other === this) departed.delete(scope);
    arrivals.add(this);
    setTimeout(() => arrivals.delete(this));
  }

  hostDisconnected() {
    const { host } = this;
    departed.set(this.scope(), this);
    queueMicrotask(() => {
      if (host.isConnected) return;
      for (const other of arrivals) if (other.host.isConnected) other.onPredecessorLeft();
    });
    setTimeout(() => {
      // An element that a script added is in no page's HTML, so it moves itself to the new body.
      const isInOldBody = !host.isConnected && host.parentNode instanceof HTMLBodyElement;
      if (isInOldBody && this.chain.latest === this.link && isOnPage(this.#creator))
        document.body.append(host);
    });
  }

  /** Returns the replaced element's link, once, and copies the properties that scripts still on the page had set on it. */
  takePredecessor(): Link | undefined {
    const { host } = this;
    if (!departed.size || !this.#isFromHtml || !host.isConnected) return undefined;
    const old = departed.get(this.scope()) as PageSwap<Link> | undefined;
    if (!old) return undefined;
    departed.delete(this.scope());
    this.chain = old.chain;
    this.chain.latest = this.link;
    this.#creator = old.#creator;
    for (const [name, script] of setters.get(old.host) ?? []) {
      const attribute = name.replace(/[A-Z]/g, '-$&');
      const isGiven =
        setters.get(host)?.has(name) || host.hasAttribute(attribute) || old.host.hasAttribute(attribute);
      if (isGiven || notInherited.includes(name) || !isOnPage(script)) continue;
      Reflect.set(host, name, Reflect.get(old.host, name));
      setters.get(host)?.set(name, script);
    }
    if (old.host.hasAttribute('open')) host.toggleAttribute('open', true);
    if (hadFocus(old.host)) setTimeout(() => document.activeElement === document.body && host.focus());
    return old.link;
  }
}
