import { nextTask } from '../../../sdk/base/waiting.js';
import { ToolError } from '../../../sdk/index.js';
import { asNumber, asText, type Control, quote, statesOf } from './field.js';
import { commit, focus, replaceText, setValue, type TextBox } from './gestures.js';

const formats: Record<string, string> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  month: 'YYYY-MM',
  week: 'YYYY-Www',
  color: '#rrggbb',
};

/** What the browser makes of a value, found on a copy of the box that is not in the page. */
function tryOnCopy(box: TextBox, text: string): string {
  const copy = document.createElement(box.localName) as TextBox;
  for (const name of ['type', 'min', 'max', 'step', 'multiple'])
    if (box.hasAttribute(name)) copy.setAttribute(name, box.getAttribute(name) ?? '');
  copy.value = text;
  const format = formats[box.type];
  if (format && (box.type === 'color' ? copy.value !== text.toLowerCase() : text && !copy.value))
    throw new ToolError(`This field takes a valid ${format}, not ${quote(text)}.`);
  if (copy.validity.rangeUnderflow || copy.validity.rangeOverflow)
    throw new ToolError(`${quote(text)} is out of range. ${copy.validationMessage}`);
  if (box.maxLength >= 0 && copy.value.length > box.maxLength)
    throw new ToolError(`This field takes at most ${box.maxLength} characters, not ${copy.value.length}.`);
  return copy.value;
}

export function textBox(box: TextBox): Control<string> {
  const kind = box.type;
  return {
    field: { kind, value: box.value, format: formats[kind], ...statesOf(box) },
    preview(value) {
      if (kind === 'file') throw new ToolError('Only the visitor can choose a file. Ask them to.');
      const text = asText(value);
      return tryOnCopy(box, text && (kind === 'number' || kind === 'range') ? String(asNumber(text)) : text);
    },
    async fill(text) {
      focus(box);
      if (kind in formats) setValue(box, text);
      else replaceText(box, text);
      commit(box);
      await nextTask();
    },
  };
}
