import { ToolError } from '../../../sdk/index.js';
import { isDisabled, isInert } from './appearance.js';
import { type Control, type Field, type FieldValue, quote } from './field.js';
import { flatClosest, flatQuery, focusedElement } from './flat-tree.js';
import { blur, click, focus } from './gestures.js';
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

/** Sets a field as a visitor would, and resolves to what it then shows. Throws `ToolError` if that is another value. */
export async function fillField(element: Element, value: unknown, signal: AbortSignal): Promise<FieldValue> {
  signal.throwIfAborted();
  const control = fillable(element);
  const wanted = control.preview(value);
  const shown = (): FieldValue => readField(element)?.value ?? '';
  const hasTaken = (): boolean => JSON.stringify(shown()) === JSON.stringify(wanted);
  if (hasTaken()) return wanted;
  const before = focusedElement();
  try {
    await control.fill(wanted, signal);
  } finally {
    blur();
    focus(before);
  }
  if (await waitFor(hasTaken, 500, signal)) return shown();
  throw new ToolError(`The page did not take ${quote(wanted)}. The field shows ${quote(shown())}.`);
}

/** Clicks a control once, as a mouse would. Throws `ToolError` if a visitor could not. */
export function pressControl(element: Element): void {
  assertReachable(element, isDisabled(element));
  const before = focusedElement();
  click(element);
  // Left on the control, the visitor's next space would press it again. A popup needs the focus to stay open.
  const staysOnControl = focusedElement() === element && !element.matches('[aria-haspopup], [role=combobox]');
  if (staysOnControl && flatClosest(before, 'agent-chat')) focus(before);
}
