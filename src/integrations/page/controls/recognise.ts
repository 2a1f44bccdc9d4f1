import { radio, radioGroup, select, toggle } from './choices.js';
import type { Control } from './field.js';
import { textBox } from './text-box.js';

const notFields = ['button', 'submit', 'reset', 'image', 'hidden'];

/** Finds the kind of field that an element is, from its tag and its role. */
export function controlOf(element: Element): Control | undefined {
  const role = element.getAttribute('role');
  if (element instanceof HTMLSelectElement) return select(element);
  if (role === 'radiogroup') return radioGroup(element);
  if (element.matches(radio)) return radioGroup(element) ?? toggle(element, 'radio');
  if (role === 'switch') return toggle(element, role);
  if (element.matches('input[type=checkbox], [role=checkbox]')) return toggle(element, 'checkbox');
  if (element instanceof HTMLTextAreaElement) return textBox(element);
  if (element instanceof HTMLInputElement && !notFields.includes(element.type)) return textBox(element);
  return undefined;
}
