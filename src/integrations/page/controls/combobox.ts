import { ToolError } from '../../../sdk/index.js';
import { isOn } from './appearance.js';
import { choose } from './choose.js';
import { Chooser, isSameChoice } from './chooser.js';
import { asList, type Control, quote, requireLabels, statesOf, usableLabels } from './field.js';

/** A `combobox`, a button that opens a `listbox`, or a `listbox` that is always open. */
export function combobox(element: Element): Control<string | string[]> {
  const chooser = new Chooser(element);
  const { options, shown, isMultiple, hasAllOptions } = chooser;
  const isSeveral = isMultiple || shown.length > 1;
  return {
    field: {
      // The kind stays the same whatever is chosen, since a reference is bound to it.
      kind:
        isMultiple && hasAllOptions ? 'multiselect' : chooser.searchBox === element ? 'combobox' : 'select',
      value: isSeveral ? shown : (shown[0] ?? ''),
      options: hasAllOptions ? usableLabels(options) : undefined,
      parts: chooser.isList
        ? options.map((option) => option.element)
        : [...chooser.chips, ...chooser.placeholders],
      ...statesOf(element),
      // An input is also read-only, or has no keyboard, where one chooses without typing.
      readOnly: isOn(element, 'readonly') && chooser.input?.inputMode !== 'none',
    },
    preview(value) {
      const labels = hasAllOptions ? requireLabels(options, value) : asList(value);
      if (hasAllOptions && !isMultiple && labels.length > 1)
        throw new ToolError(`This field takes one option, not ${quote(value)}.`);
      return isMultiple || labels.length > 1 ? labels : (labels[0] ?? '');
    },
    fill: (value, signal) => choose(chooser, asList(value), signal),
    isSame: isSameChoice,
  };
}
