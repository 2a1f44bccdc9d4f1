import { nextTask, pause } from '../../../sdk/base/waiting.js';
import { ToolError } from '../../../sdk/index.js';
import { isRendered, textOf, tidy } from './appearance.js';
import { asNumber, asText, type Control, quote, statesOf } from './field.js';
import { flatClosest, flatContains, flatParent, flatQuery, focusedElement } from './flat-tree.js';
import {
  announceText,
  commit,
  focus,
  pick,
  pressKey,
  replaceText,
  setValue,
  type TextBox,
} from './gestures.js';
import { isSameText } from './same-text.js';
import { waitFor } from './settle.js';

const formats: Record<string, string> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  month: 'YYYY-MM',
  week: 'YYYY-Www',
  color: '#rrggbb',
};

function formatOf(box: TextBox): string | undefined {
  if (box.type !== 'range') return formats[box.type];
  const { min, max, step } = box as HTMLInputElement;
  return `${min || 0} to ${max || 100}${step === 'any' ? '' : ` in steps of ${step || 1}`}`;
}

/** What the browser makes of a value, found on a copy of the box that is not in the page. */
function tryOnCopy(box: TextBox, text: string): string {
  const copy = document.createElement(box.localName) as TextBox;
  for (const name of ['type', 'min', 'max', 'step', 'multiple'])
    if (box.hasAttribute(name)) copy.setAttribute(name, box.getAttribute(name) ?? '');
  copy.value = text;
  const format = formats[box.type];
  if (format && (box.type === 'color' ? copy.value !== text.toLowerCase() : text && !copy.value))
    throw new ToolError(`This field takes a valid ${format}, not ${quote(text)}.`);
  if (box.type === 'range' && Number(copy.value) !== Number(text))
    throw new ToolError(`This slider takes ${formatOf(box)}, not ${quote(text)}.`);
  if (copy.validity.rangeUnderflow || copy.validity.rangeOverflow)
    throw new ToolError(`${quote(text)} is out of range. ${copy.validationMessage}`);
  if (box.maxLength >= 0 && copy.value.length > box.maxLength)
    throw new ToolError(`This field takes at most ${box.maxLength} characters, not ${copy.value.length}.`);
  return copy.value;
}

/** For a mask that takes one character at a time, at the caret. */
async function typeKeys(box: TextBox, text: string, signal: AbortSignal): Promise<void> {
  replaceText(box, '');
  await nextTask();
  for (const key of text) {
    signal.throwIfAborted();
    pressKey(box, key, () => {
      if (!announceText(box, key)) return;
      const { value, selectionStart, selectionEnd } = box;
      setValue(
        box,
        value.slice(0, selectionStart ?? undefined) + key + value.slice(selectionEnd ?? Infinity),
        key,
        (selectionStart ?? 0) + key.length,
      );
    });
    await nextTask();
  }
}

/** A time picker may keep typed text only after Enter, which could submit the form, or the OK in its popup. */
function openTimePicker(box: TextBox): (signal: AbortSignal) => Promise<void> {
  const buttons = (): Element[] =>
    flatQuery(document, 'button:enabled').filter(
      (button) => /^ok$/i.test(textOf(button)) && isRendered(button),
    );
  const others = buttons();
  pick(box);
  return async (signal) => {
    const button = await waitFor(() => buttons().find((each) => !others.includes(each)), 250, signal);
    // An OK beside the field, and not in a layer of its own, may be one that saves.
    let layer = button ?? null;
    while (layer && !/absolute|fixed/.test(getComputedStyle(layer).position)) layer = flatParent(layer);
    if (
      button &&
      layer &&
      !flatContains(layer, box) &&
      !flatClosest(button, '[role=alertdialog], [aria-modal=true], :modal')
    )
      pick(button);
  };
}

/** A date picker may show typed text at once but keep it only in a later frame, and a background tab has none. */
async function untilInFront(signal: AbortSignal): Promise<void> {
  if (!(await waitFor(() => !document.hidden, 30_000, signal)))
    throw new ToolError(
      'This date can be entered only while the tab is in front. Ask the visitor to return.',
    );
}

export function textBox(box: TextBox): Control<string> {
  const { type } = box;
  const isNumber = type === 'number' || type === 'range';
  const suggestions = [...((box as HTMLInputElement).list?.options ?? [])].map(({ value }) => value);
  return {
    field: {
      kind: type === 'range' ? 'slider' : type === 'text' && box.role === 'spinbutton' ? 'number' : type,
      value: box.value,
      format: formatOf(box),
      options: suggestions.length ? suggestions : undefined,
      ...statesOf(box),
    },
    preview(value) {
      if (type === 'file') throw new ToolError('Only the visitor can choose a file. Ask them to.');
      const text = asText(value).trim() && asText(value);
      if (isNumber && (text || type === 'range')) asNumber(text);
      return tryOnCopy(box, isNumber ? text.trim().replace(/^\+|\.$/g, '') : text);
    },
    async fill(text, signal) {
      if (type === 'text' && /^\d{1,4}([./-])\d\d?\1\d{1,4}\b/.test(text)) await untilInFront(signal);
      const confirm = type === 'text' && /^[\d\s./-]*\d:\d\d/.test(text) ? openTimePicker(box) : undefined;
      focus(box);
      await nextTask();
      const isPicked = type in formats || type === 'range';
      if (isPicked) setValue(box, text);
      else replaceText(box, text);
      await nextTask();
      const mayBeMasked = box instanceof HTMLInputElement && box.selectionStart !== null && text.length <= 40;
      if (mayBeMasked && !isSameText(box.value, text)) await typeKeys(box, text, signal);
      commit(box);
      await confirm?.(signal);
    },
    isSame: isSameText,
  };
}

/** An element that is `contenteditable`, such as a rich text editor. It is read and filled as plain text. */
export function editor(element: HTMLElement): Control<string> {
  const hasPrivateText = element.querySelector('[data-agent-private]') !== null;
  const tidyLines = (text: string): string => text.split('\n').map(tidy).filter(Boolean).join('\n');
  const states = statesOf(element);
  return {
    field: {
      kind: 'textarea',
      // biome-ignore lint/performance/useDomNodeTextContent: it keeps line breaks and leaves out hidden text
      value: hasPrivateText ? textOf(element) : tidyLines(element.innerText),
      ...states,
      readOnly: states.readOnly || hasPrivateText || !element.isContentEditable,
    },
    preview: (value) => tidyLines(asText(value)),
    async fill(text, signal) {
      focus(element);
      getSelection()?.selectAllChildren(element);
      // Editors keep their own selection, and learn of this one from an event that comes later.
      await pause(30, signal);
      // The command writes wherever the focus is.
      if (focusedElement() === element && announceText(element, text))
        document.execCommand(text ? 'insertText' : 'delete', false, text);
    },
  };
}
