import { visibleBox } from './appearance.js';
import { flatClosest, flatContains, flatParent, focusedElement } from './flat-tree.js';

const travels = { bubbles: true, composed: true };

/** Runs a change of focus. A window that is not in front sends no focus events, so they are sent here. */
function announceFocus(change: () => void): void {
  const from = focusedElement();
  change();
  const to = focusedElement();
  if (from === to || document.hasFocus()) return;
  from?.dispatchEvent(new FocusEvent('blur', { composed: true, relatedTarget: to }));
  from?.dispatchEvent(new FocusEvent('focusout', { ...travels, relatedTarget: to }));
  to?.dispatchEvent(new FocusEvent('focus', { composed: true, relatedTarget: from }));
  to?.dispatchEvent(new FocusEvent('focusin', { ...travels, relatedTarget: from }));
}

export const focus = (element: Element | null): void =>
  announceFocus(() => (element as HTMLElement | null)?.focus?.({ preventScroll: true }));

/** Leaves the page's field. The chat's is left alone. */
export function blur(): void {
  const focused = focusedElement() as HTMLElement | null;
  if (!flatClosest(focused, 'agent-chat')) announceFocus(() => focused?.blur?.());
}

export const focusableAround = (element: Element): Element | null =>
  flatClosest(element, 'a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]');

/** Sends a mouse event from the middle of the element. False if the page cancels it. */
function send(element: Element, type: string, more: PointerEventInit = {}): boolean {
  const { x, y, width, height } = visibleBox(element).getBoundingClientRect();
  const isPointer = type.startsWith('pointer') || type === 'click';
  return element.dispatchEvent(
    new (isPointer ? PointerEvent : MouseEvent)(type, {
      ...travels,
      cancelable: true,
      view: window,
      clientX: x + width / 2,
      clientY: y + height / 2,
      pointerId: 1,
      pointerType: 'mouse',
      isPrimary: true,
      ...more,
    }),
  );
}

let hovered: Element | null = null;

/** Moves the pointer onto an element, or off the page. */
export function hover(to: Element | null): void {
  const from = hovered?.isConnected ? hovered : null;
  hovered = to;
  const cross = (start: Element | null, other: Element | null, bubbling: string, each: string): void => {
    for (const device of start ? ['pointer', 'mouse'] : []) {
      send(start as Element, device + bubbling, { relatedTarget: other });
      for (let box = start; box && !flatContains(box, other); box = flatParent(box))
        send(box, device + each, { relatedTarget: other, bubbles: false, composed: false });
    }
  };
  if (from === to) return;
  cross(from, to, 'out', 'leave');
  cross(to, from, 'over', 'enter');
  if (to) for (const type of ['pointermove', 'mousemove']) send(to, type);
}

export const isHovered = (element: Element): boolean => hovered === element;

/** Sends what a mouse sends for one click. The pointer stays on the element. */
export function click(element: Element): void {
  hover(element);
  // As in a browser, cancelling pointerdown drops the mouse events, and cancelling mousedown keeps the focus where it is.
  const hasMouseEvents = send(element, 'pointerdown', { buttons: 1, pressure: 0.5 });
  if (hasMouseEvents && send(element, 'mousedown', { buttons: 1, detail: 1 }))
    focus(focusableAround(element));
  send(element, 'pointerup');
  if (hasMouseEvents) send(element, 'mouseup', { detail: 1 });
  send(element, 'click', { detail: 1 });
}

/** Clicks a part of a field. If that is a `<button>` which was given no type, its form is not submitted. */
export function pick(element: Element): void {
  const button = flatClosest(element, 'button') as HTMLButtonElement | null;
  const root = button?.form?.getRootNode();
  const stop = (event: Event): void => {
    if ((event as SubmitEvent).submitter !== button) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  root?.addEventListener('submit', stop, true);
  click(element);
  hover(null);
  root?.removeEventListener('submit', stop, true);
}

/** Older handlers read `keyCode`. Enter is absent, since a page may submit on it. */
const keyCodes: Record<string, number> = {
  Backspace: 8,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
};

/** Presses a key. A browser does nothing for a script's key, so `byDefault` stands in unless the page cancels it. */
export function pressKey(element: Element, key: string, byDefault?: () => void): void {
  const keyCode = keyCodes[key] ?? (/^[\da-z]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0);
  const init = { ...travels, cancelable: true, key, keyCode, which: keyCode };
  if (element.dispatchEvent(new KeyboardEvent('keydown', init))) byDefault?.();
  element.dispatchEvent(new KeyboardEvent('keyup', init));
}

export type TextBox = HTMLInputElement | HTMLTextAreaElement;

/** Tells the page that text is about to be entered. False if the page cancels that, as one that enters it itself does. */
export function announceText(element: Element, data: string): boolean {
  return element.dispatchEvent(new InputEvent('beforeinput', { ...inputOf(data), cancelable: true }));
}

const inputOf = (data: string): InputEventInit =>
  data ? { ...travels, data, inputType: 'insertText' } : { ...travels, inputType: 'deleteContentBackward' };

/** Sets a box's value, of which `data` is the part that was just typed. */
export function setValue(box: TextBox, value: string, data = value, caret?: number): void {
  // React wraps the element's own `value`, and ignores an event for a value that it saw being set.
  Reflect.set(Object.getPrototypeOf(box), 'value', value, box);
  if (caret !== undefined) box.setSelectionRange(caret, caret);
  box.dispatchEvent(new InputEvent('input', inputOf(data)));
}

/** Selects a box's text and types over it, all at once. */
export function replaceText(box: TextBox, text: string): void {
  box.select();
  pressKey(box, text ? 'Unidentified' : 'Backspace', () => announceText(box, text) && setValue(box, text));
}

export const commit = (element: Element): boolean =>
  element.dispatchEvent(new Event('change', { bubbles: true }));
