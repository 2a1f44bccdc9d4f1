import { nextTask } from '../../../sdk/base/waiting.js';
import { ToolError } from '../../../sdk/index.js';
import { asNumber, type Control, statesOf } from './field.js';
import { focus, pressKey } from './gestures.js';
import { waitFor } from './settle.js';

/** NaN if the element does not say. */
export const ariaNumber = (element: Element, name: 'now' | 'min' | 'max'): number =>
  Number.parseFloat(element.getAttribute(`aria-value${name}`) ?? '');

const mostSteps = 1000;

/** Presses keys until the value is reached, or passed because it lies between two steps. */
export async function stepTo(element: Element, wanted: number, signal: AbortSignal): Promise<void> {
  const now = (): number => ariaNumber(element, 'now');
  const step = async (key: string): Promise<boolean> => {
    const before = now();
    pressKey(element, key);
    return Boolean(await waitFor(() => !Object.is(now(), before), 100, signal));
  };
  focus(element);
  await nextTask();
  if (Number.isNaN(now())) await step('ArrowUp');
  if (wanted === ariaNumber(element, 'min')) await step('Home');
  if (wanted === ariaNumber(element, 'max')) await step('End');
  let steps = 0;
  for (const keys of ['Page', 'Arrow']) {
    const direction = Math.sign(wanted - now());
    // A short way is not worth passing the value for.
    const range = ariaNumber(element, 'max') - ariaNumber(element, 'min');
    if (keys === 'Page' && range <= 100) continue;
    while (direction && Math.sign(wanted - now()) === direction && steps++ < mostSteps)
      if (!(await step(keys + (direction > 0 ? 'Up' : 'Down')))) break;
  }
}

/** A `slider` or a `spinbutton` that is no `<input>`. */
export function stepper(element: Element): Control<string> {
  const [min, max] = [ariaNumber(element, 'min'), ariaNumber(element, 'max')];
  const format = min <= max ? `${min} to ${max}` : undefined;
  return {
    field: {
      kind: element.role === 'slider' ? 'slider' : 'number',
      value: element.getAttribute('aria-valuenow') ?? '',
      format,
      ...statesOf(element),
    },
    preview(value) {
      const number = asNumber(value);
      if (number < min || number > max)
        throw new ToolError(`${number} is out of range.${format ? ` This field takes ${format}.` : ''}`);
      return String(number);
    },
    fill: (value, signal) => stepTo(element, asNumber(value), signal),
    isSame: (shown, wanted) => shown !== '' && Math.abs(Number(shown) - Number(wanted)) < 1e-9,
  };
}
