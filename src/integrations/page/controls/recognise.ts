import { radio, radioGroup, select, toggle } from './choices.js';
import { combobox } from './combobox.js';
import type { Control } from './field.js';
import { segmentedDate } from './segmented-date.js';
import { stepper } from './steppers.js';
import { editor, textBox } from './text-box.js';

const buttons = ['button', 'submit', 'reset', 'image'];

/** Finds the kind of field that an element is, from its tag and its role. */
export function controlOf(element: Element): Control | undefined {
  const role = element.getAttribute('role');
  if (element instanceof HTMLSelectElement) return select(element);
  if (role === 'radiogroup') return radioGroup(element);
  if (element.matches(radio)) return radioGroup(element) ?? toggle(element, 'radio');
  if (role === 'switch') return toggle(element, role);
  if (element.matches('input[type=checkbox], [role=checkbox]')) return toggle(element, 'checkbox');
  if (element instanceof HTMLTextAreaElement) return textBox(element);
  if (
    element.matches(
      '[role=combobox]:not([list]), [role=listbox], [aria-haspopup=listbox]:not([tabindex="-1"])',
    )
  )
    return combobox(element);
  if (element instanceof HTMLInputElement)
    return element.type === 'hidden' || buttons.includes(element.type) ? undefined : textBox(element);
  if (role === 'group') return segmentedDate(element);
  if (role === 'spinbutton') return segmentedDate(element) ?? stepper(element);
  if (role === 'slider') return stepper(element);
  if (!(element instanceof HTMLElement)) return undefined;
  const isEditor = element.isContentEditable && !element.parentElement?.isContentEditable;
  return isEditor || (role === 'textbox' && !element.querySelector('input, textarea'))
    ? editor(element)
    : undefined;
}
