import type { StepState } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';

/** A title that was cut short, or is still being written, may end inside a reference. */
const reference = /\{\{\s*([A-Za-z_][\w-]*)([^{}]*)(?:\}\}|\}?$)/g;

/**
 * A plan's own text with each `{{s1.total}}` put into words. `steps` are the numbered steps that it may
 * name. It is not for results or resolved arguments, where braces are data.
 */
export function wordReferences(text: string, steps: readonly StepState[], strings: Strings): string {
  const words = strings.references;
  return text.replace(reference, (whole, root: string, path: string) => {
    const position = steps.findIndex(({ id }) => id === root) + 1;
    const source = position ? words.step(position) : root === 'item' ? words.item : words.earlier;
    const field = path
      .split(/[.[\]"']/)
      .findLast((segment) => /\p{L}/u.test(segment))
      ?.trim();
    const named = field ? words.field(source, field) : source;
    return whole === text.trim() ? named : words.inText(named);
  });
}
