import { isComposing } from '../composer/text-keys.js';

/*
 * The page gets none of the panel's input events, as if the panel were an iframe. Focus traps, hotkeys, scroll locks and
 * "click outside" mostly listen on the document, and often in the capture phase. So the panel's events are stopped at
 * the window, which leaves their default action, and its own listeners are given a copy that stays in its shadow roots.
 */
const types =
  'keydown keypress keyup beforeinput input copy cut paste focus blur focusin focusout click dblclick auxclick contextmenu ' +
  'pointerdown pointerup mousedown mouseup selectstart touchstart touchmove touchend wheel';

/** Selects the box round a node from the site owner's renderer. Like slotted content, that node belongs to the page. */
export const rendererNode = '[data-owners]';

const isRendererNode = (node: EventTarget) => (node as Element).matches?.(rendererNode);

interface Isolation {
  /** Whether the element is over the page, and not a part of it. */
  overlays(): boolean;
  /** Called before the clicked control's own listeners. */
  onClick(event: MouseEvent): void;
}

const hosts = new WeakMap<EventTarget, Isolation>();
/** The keys and pointers that went down on the page, which must also get their release. */
const heldOnPage = new Set<string>();
const handled = new WeakSet<Event>();
let focused: EventTarget | undefined;

/** The widget's own listeners for the whole document. They get each input event first, and may stop it. */
export const firstListeners = new Set<(event: Event) => void>();

/** Whether the visitor was last in this element. Unlike `activeElement`, this outlasts its removal. */
export const hadFocus = (host: Element) => focused === host;

/** Hides the input events within `host` from the page. */
export function isolateInput(host: Element, isolation: Isolation) {
  hosts.set(host, isolation);
  // The window cannot see into a closed shadow root that the element may be in.
  listenForInput(host);
  // The page's own nodes in the panel get the real events, which must still not reach its shortcuts and scroll locks.
  for (const type of ['keydown', 'keypress', 'keyup', 'wheel', 'touchmove']) {
    const stop = (event: Event) =>
      (!type.startsWith('key') || event.composedPath().some(isRendererNode)) && event.stopPropagation();
    host.addEventListener(type, stop, { passive: true });
  }
}

/** Call it as early as possible, since capturing listeners run in the order in which they were added. */
export function listenForInput(target: EventTarget) {
  for (const type of types.split(' ')) {
    // A passive listener lets the page scroll without waiting.
    target.addEventListener(type, onInput, { capture: true, passive: /^(touch|wheel)/.test(type) });
  }
}

function onInput(event: Event) {
  if (handled.has(event)) return;
  for (const listener of firstListeners) listener(event);
  if (event.cancelBubble) return;
  const { type } = event;
  const path = event.composedPath() as Element[];
  const host = path.find((node) => hosts.has(node));
  const isolation = host && hosts.get(host);
  if (type === 'focusin' || type === 'pointerdown') focused = host;
  const isPagesRelease = notePress(event, !host);
  if (!isolation)
    return type === 'focusout' || type === 'blur' ? hideDeparture(event as FocusEvent) : undefined;

  handled.add(event);
  const inner = path.slice(0, path.indexOf(host));
  const isSlotted = !inner.length || inner.some((node) => node.parentNode === host);
  if (type === 'click' && !isSlotted) isolation.onClick(event as MouseEvent);
  if (isSlotted || isPagesRelease || event.cancelBubble) return;
  if (inner.some(isRendererNode)) return;
  if (type === 'keydown' || type === 'pointerdown')
    host.dispatchEvent(new CustomEvent('agent-activity', { detail: {}, bubbles: true, composed: true }));
  const wasTaken = relay(event, path[0] as Node, host);
  if (wasTaken || !isPagesKey(event, inner, isolation.overlays())) event.stopImmediatePropagation();
}

/** Tracks presses, and returns whether this event ends one that began on the page. */
function notePress(event: Event, isOnPage: boolean): boolean {
  const [, device, half] = /^(key|pointer|mouse)(down|up)$/.exec(event.type) ?? [];
  const held = `${device} ${(event as KeyboardEvent).code}`;
  if (half === 'down' && isOnPage) heldOnPage.add(held);
  else if (half) return heldOnPage.delete(held) && half === 'up';
  return false;
}

/** Whether the page should get this key. A launcher takes only those that press it. An inline panel may be in the page's dialog, which needs Tab and Escape. */
function isPagesKey(event: Event, inner: Element[], overlays: boolean): boolean {
  if (!(event instanceof KeyboardEvent) || isComposing(event)) return false;
  if (!overlays) return event.key === 'Tab' || event.key === 'Escape';
  return inner.some((node) => node.matches?.('.launcher')) && !/^( |Enter|Tab)$/.test(event.key);
}

/** Dispatches a copy in each shadow root of the path, from the inside out. Returns whether a listener stopped it. */
function relay(event: Event, first: Node, host: Node): boolean {
  let isStopped = false;
  const whole = event.composedPath();
  const targets: Node[] = [];
  for (let node = first; node && node !== host; node = (node.getRootNode() as ShadowRoot).host)
    targets.push(node);
  for (const target of targets) {
    if (isStopped) break;
    // A plain event, since a copy of a click would follow a link or toggle a box a second time.
    const copy = new Event(event.type, { bubbles: event.bubbles });
    for (const name in event) {
      const value = Reflect.get(event, name);
      if (!(name in copy)) Reflect.set(copy, name, typeof value === 'function' ? value.bind(event) : value);
    }
    copy.composedPath = () => whole;
    copy.preventDefault = () => event.preventDefault();
    copy.stopPropagation = () => {
      isStopped = true;
      Event.prototype.stopPropagation.call(copy);
    };
    target.dispatchEvent(copy);
  }
  return isStopped;
}

/** Hides that the focus is moving to the panel, or the page's dialog would take it back. To other controls it leaves the page. */
function hideDeparture(event: FocusEvent) {
  const host = event.relatedTarget as Element | null;
  if (!host || !hosts.get(host)?.overlays()) return;
  const dialog = (event.target as Element).closest?.('[role$=dialog], [aria-modal=true]');
  if (dialog && event.type === 'focusout') event.stopImmediatePropagation();
  else Object.defineProperty(event, 'relatedTarget', { value: null });
}

const controls = 'button, a, summary, label';
/** Pressing one of these twice does no harm. An owner's own node may well count on it. */
const repeatable = '[aria-expanded], summary, label, th, .turn, .show-all, [part=result]';

/** Not every touch screen counts its clicks, so two taps this close count as a double one. */
const [doubleTapMs, doubleTapPixels] = [350, 24];

/**
 * Call it with each click in the panel. A pressed control often vanishes, and the second half of a double click would
 * press whatever slides into its place, even on the page behind.
 */
export function dropSecondClick(first: MouseEvent) {
  const path = first.composedPath().filter((node) => node instanceof Element);
  const control = path.find((element) => element.matches(controls));
  if (!control) return;
  const mayRepeat = path.some((element) => element.matches(repeatable));
  // The first half may have been on the page, or on text that has since moved.
  if (first.detail > 1 && !mayRepeat) drop(first);
  // A click by keyboard has no count.
  if (first.detail !== 1) return;
  const isTouch = matchMedia('(pointer: coarse)').matches;
  const onNext = (event: Event) => {
    if (!(event instanceof MouseEvent) || !/^(mousedown|click|dblclick)$/.test(event.type) || !event.detail)
      return;
    const isNear = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < doubleTapPixels;
    const isSecond =
      event.detail > 1 || (isTouch && isNear && event.timeStamp - first.timeStamp < doubleTapMs);
    if (!isSecond) firstListeners.delete(onNext);
    else if (!mayRepeat || !event.composedPath().includes(control)) drop(event);
  };
  firstListeners.add(onNext);
}

function drop(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
