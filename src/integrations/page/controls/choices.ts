import { ToolError } from '../../../sdk/index.js';
import { isDisabled, isOn, isPrivate, isRendered, labelOf, labelsOf } from './appearance.js';
import {
  asText,
  type Control,
  type Option,
  quote,
  requireLabels,
  requireOption,
  statesOf,
  usableLabels,
} from './field.js';
import { flatClosest, flatParent, flatQuery } from './flat-tree.js';
import { commit, focus, pick } from './gestures.js';
import { waitFor } from './settle.js';

export const asOptions = (elements: Element[]): Option[] =>
  elements.filter((element) => !isPrivate(element)).map((element) => ({ element, label: labelOf(element) }));

const isChecked = (element: Element): boolean =>
  element instanceof HTMLInputElement ? element.checked : isOn(element, 'checked');

/** A checkbox, a switch, or a radio button that stands alone. */
export function toggle(element: Element, kind: string): Control<boolean | 'mixed'> {
  const read = (): boolean | 'mixed' =>
    element.matches('[type=checkbox]:indeterminate, [aria-checked=mixed]') ? 'mixed' : isChecked(element);
  return {
    field: { kind, value: read(), parts: flatQuery(element, 'input'), ...statesOf(element) },
    preview(value) {
      if (![true, false, 'true', 'false'].includes(value as string))
        throw new ToolError(`This field takes true or false, not ${quote(value)}.`);
      const wanted = String(value) === 'true';
      if (kind === 'radio' && !wanted && isChecked(element))
        throw new ToolError('A radio button is cleared by choosing another one.');
      return wanted;
    },
    async fill(wanted, signal) {
      const wasMixed = read() === 'mixed';
      pick(element);
      if (wasMixed && (await waitFor(() => read() !== 'mixed', 500, signal)) && read() !== wanted)
        pick(element);
      // A switch may move only once its change is saved.
      await waitFor(() => read() === wanted, 3000, signal);
    },
  };
}

export const radio = 'input[type=radio], [role=radio]';

/** Each button of a longer group is a field of its own, or reading the group from each would take quadratic time. */
const mostRadios = 50;

/** The radio buttons that exclude each other. A hidden input that only carries a widget's value is not one. */
function radiosWith(element: Element): Element[] {
  if (element instanceof HTMLInputElement && element.name) {
    const root = element.getRootNode() as ParentNode;
    const named = root.querySelectorAll<HTMLInputElement>(
      `input[type=radio][name="${CSS.escape(element.name)}"]`,
    );
    const own = [...named].filter(({ form }) => form === element.form);
    return own.length > mostRadios ? [element] : own;
  }
  const group = flatClosest(element, '[role=radiogroup]');
  if (!group || group.querySelectorAll(radio).length > mostRadios) return [element];
  return flatQuery(group, radio).filter(
    (button) => !isOn(button, 'hidden') && !flatClosest(flatParent(button), radio),
  );
}

/** A `radiogroup`, or any of its buttons, as one field. Undefined unless the buttons' labels tell them apart. */
export function radioGroup(element: Element): Control<string> | undefined {
  const parts = radiosWith(element).filter((button) => [button, ...labelsOf(button)].some(isRendered));
  const options = asOptions(parts);
  const labels = new Set(options.map(({ label }) => label));
  if (options.length < 2 || labels.size < options.length || labels.has('')) return undefined;
  const group = statesOf(flatClosest(element, '[role=radiogroup]') ?? element);
  return {
    field: {
      kind: 'radiogroup',
      value: options.find((option) => isChecked(option.element))?.label ?? '',
      options: usableLabels(options),
      parts,
      ...group,
      disabled: parts.every(isDisabled),
      required: group.required || parts.some((button) => statesOf(button).required),
    },
    preview: (value) => requireOption(options, asText(value)).label,
    fill: (label) => pick(requireOption(options, label).element),
  };
}

export function select(element: HTMLSelectElement): Control<string | string[]> {
  const all = asOptions([...element.options]) as (Option & { element: HTMLOptionElement })[];
  const options = all.filter((option) => getComputedStyle(option.element).display !== 'none');
  const chosen = all.filter((option) => option.element.selected).map(({ label }) => label);
  // Empty text stands for the prompt, such as "Choose a size", that has no value.
  const prompt = options.find((option) => option.element.value === '')?.label ?? '';
  return {
    field: {
      kind: element.multiple ? 'multiselect' : 'select',
      value: element.multiple ? chosen : (chosen[0] ?? ''),
      options: usableLabels(options),
      ...statesOf(element),
    },
    preview: (value) =>
      element.multiple
        ? requireLabels(options, value)
        : requireOption(options, asText(value) || prompt).label,
    fill(value) {
      const wanted = [value].flat().map((label) => requireOption(options, label).element);
      focus(element);
      for (const option of options) option.element.selected = wanted.includes(option.element);
      element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
      commit(element);
    },
  };
}
