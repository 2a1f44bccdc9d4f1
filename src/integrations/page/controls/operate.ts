import { isToolError } from '../../../sdk/base/errors.js';
import { nextTask, pause } from '../../../sdk/base/waiting.js';
import { ToolError } from '../../../sdk/index.js';
import { isDisabled, isInert, isRendered } from './appearance.js';
import { borrowFocus } from './borrow-focus.js';
import { type Control, type Field, type FieldValue, quote } from './field.js';
import { flatClosest, flatQuery, focusedElement } from './flat-tree.js';
import { blur, click, focus, focusableAround, hover, isHovered } from './gestures.js';
import { controlOf } from './recognise.js';
import { waitFor } from './settle.js';

/** Undefined if the element is no field. */
export const readField = (element: Element): Field | undefined => controlOf(element)?.field;

function assertReachable(element: Element, disabled: boolean): void {
  if (!element.isConnected) throw new ToolError('This control is no longer on the page.');
  if (disabled) throw new ToolError('This control is disabled.');
  if (isInert(element, flatQuery(document, ':modal')))
    throw new ToolError('This control cannot be reached now. A dialog may be in front of it.');
}

function fillable(element: Element): Control {
  const control = controlOf(element);
  if (!control) throw new ToolError('This is not a field, so it cannot be filled.');
  assertReachable(element, control.field.disabled);
  if (control.field.readOnly) throw new ToolError('This field is read-only.');
  return control;
}

/** What `readField` will give as the value after a fill. It touches nothing, and throws `ToolError` for what cannot be filled. */
export const previewValue = (element: Element, value: unknown): FieldValue =>
  fillable(element).preview(value);

/** What a field showed after its widget confirmed a value, where that was in other words, such as "2 selected". */
const confirmed = new WeakMap<Element, string>();

/** Whether a field shows a value from `previewValue`. The page may write it in its own format, case or order. */
function showsValue(element: Element, value: FieldValue): boolean {
  const control = controlOf(element);
  if (!control) return false;
  const shown = control.field.value;
  return (
    JSON.stringify(shown) === JSON.stringify(value) ||
    control.isSame?.(shown, value) ||
    confirmed.get(element) === JSON.stringify([shown, value])
  );
}

/** A page may undo a value when the field is left, in its next render. */
const secondThoughtsMs = 50;

async function enter(element: Element, value: FieldValue, signal: AbortSignal): Promise<void> {
  const isConfirmed = await borrowFocus(
    element,
    async (signal) => {
      try {
        return await controlOf(element)?.fill(value, signal);
      } finally {
        await nextTask();
        // Many fields keep or check a value only when they are left.
        blur();
      }
    },
    signal,
  );
  await pause(secondThoughtsMs, signal);
  if (isConfirmed === true) confirmed.set(element, JSON.stringify([readField(element)?.value, value]));
}

/**
 * Sets a field as a visitor would, and resolves to what it then shows. If that is another value, it puts
 * back the old one where it can, and throws `ToolError`.
 */
export async function fillField(element: Element, value: unknown, signal: AbortSignal): Promise<FieldValue> {
  signal.throwIfAborted();
  const control = fillable(element);
  const wanted = control.preview(value);
  const before = control.field.value;
  const shown = (): FieldValue => readField(element)?.value ?? '';
  if (JSON.stringify(before) === JSON.stringify(wanted)) return before;
  try {
    await enter(element, wanted, signal);
    if (await waitFor(() => showsValue(element, wanted), 500, signal)) return shown();
    throw new ToolError(`The page did not take ${quote(wanted)}: the field showed ${quote(shown())}.`);
  } catch (error) {
    if (!isToolError(error)) throw error;
    if (!element.isConnected) throw new Error('The field left the page while it was being filled.');
    if (!showsValue(element, before))
      await enter(element, before, signal).catch(() => signal.throwIfAborted());
    if (showsValue(element, before)) throw error;
    throw new ToolError(`${error.message} It was ${quote(before)}, and is now ${quote(shown())}.`);
  }
}

const hoverMs = 1500;
const openMenus = (): Element[] => flatQuery(document, '[role=menu]').filter(isRendered);

/** Clicks a control once, as a mouse would. Throws `ToolError` if a visitor could not. */
export function pressControl(element: Element): void {
  assertReachable(element, isDisabled(element));
  const before = focusedElement();
  const menus = openMenus();
  click(element);
  // A menu that opens on hover lasts only while the pointer stays. A tooltip should not.
  setTimeout(
    () => isHovered(element) && openMenus().every((menu) => menus.includes(menu)) && hover(null),
    hoverMs,
  );
  if (!flatClosest(before, 'agent-chat')) return;
  // Left on the control, the visitor's next space would press it again. But a popup may close without the focus.
  const focused = focusedElement();
  const isOnControl =
    focused === focusableAround(element) || focused === (element as HTMLLabelElement).control;
  const mayHavePopup = element.matches('[aria-haspopup], [aria-expanded], input:read-write');
  const hasDraft = before instanceof HTMLTextAreaElement && before.value !== '';
  if (hasDraft || (isOnControl && !mayHavePopup)) focus(before);
}
