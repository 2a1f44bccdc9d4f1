import { referenced } from '../controls/index.js';
import { below, closest, isControl, isPart, isPicture, type Part, type VisibleTree } from './visible-tree.js';

/** One line, with nothing that is not drawn: no control characters, and no marks that reorder text. */
export const oneLine = (text: string): string =>
  text
    .replace(/[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();

export const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;

const attribute = (element: Element | undefined, name: string): string =>
  oneLine(element?.getAttribute(name) ?? '');

/** What stands in for a picture or an icon. */
export const altOf = ({ element, isBlank }: Part): string =>
  isBlank ? '' : attribute(element, 'aria-label') || attribute(element, 'alt');

/** The text that a part shows, without the values of fields or the parts that `skip` accepts. */
export function textOf(part: Part, skip?: (part: Part) => unknown): string {
  const collect = (child: Part | string): string => {
    if (!isPart(child)) return child;
    if (child.field || child.serves === 'field' || skip?.(child)) return ' ';
    if (child.sight !== part.sight) return '';
    const text = child.children.map(collect).join('');
    // An icon with a name, such as a tick in a cell, says something.
    const said = text.trim() || isControl(child) || !isPicture(child) ? text : ` ${altOf(child)} `;
    return child.isBlock ? ` ${said} ` : said;
  };
  return oneLine(part.children.map(collect).join(''));
}

/** What a screen reader is given for a part that shows no text. */
function spokenText(part: Part): string {
  const said = (child: Part): string =>
    child.field || child.isBlank || child.sight === 'covered'
      ? ''
      : altOf(child) || textOf(child) || attribute(child.element, 'title');
  return below(part, said).map(said).join(' ');
}

const wordsOf = (part: Part): string => textOf(part) || spokenText(part);

function partsFor({ parts }: VisibleTree, elements: Iterable<Element>): Part[] {
  return [...elements]
    .flatMap((element) => parts.get(element) ?? [])
    .filter(({ sight }) => sight !== 'covered');
}

/** The parts that an attribute such as `aria-describedby` names, less any that are hidden or private. */
export const partsNamedBy = (tree: VisibleTree, { element }: Part, name: string): Part[] =>
  partsFor(tree, referenced(element, name)).filter((part) => !part.field);

export const labelsOf = (tree: VisibleTree, element?: Element): Part[] =>
  partsFor(tree, (element as HTMLInputElement | undefined)?.labels ?? []);

/** The name of a control, a dialog, a table or a group. */
export function nameOf(tree: VisibleTree, part: Part): string {
  const { element } = part;
  const labelled = partsNamedBy(tree, part, 'aria-labelledby').map(wordsOf).join(' ').trim();
  const given = labelled || attribute(element, 'aria-label');
  if (!isControl(part)) {
    const caption = part.children.filter(isPart).find((child) => child.element.matches('legend, caption'));
    const heading = part.role === 'dialog' ? below(part, ({ role }) => role === 'heading')[0] : caption;
    return given || (heading ? textOf(heading) : '');
  }
  const isNested = ({ role }: Part): boolean => role === 'group' || role === 'menu';
  const shown =
    element instanceof HTMLInputElement
      ? attribute(element, 'value') || attribute(element, 'alt')
      : textOf(part, (child) => isNested(child) || isPicture(child));
  // The visitor has to recognise the name on a card, so a label never replaces words that they can see.
  if (given && /\p{L}{2}/u.test(shown) && !given.toLowerCase().includes(shown.toLowerCase()))
    return `${shown} (${given})`;
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  return (
    given ||
    shown ||
    attribute(element, 'title') ||
    spokenText(part) ||
    attribute(host, 'aria-label') ||
    (element instanceof HTMLInputElement ? element.type : '')
  );
}

/** The text just before a field that has no label, as long as no other field could claim it. */
function textBefore(field: Part): Part | string | undefined {
  for (let part = field, steps = 0; part.parent && steps < 6; part = part.parent, steps++) {
    const { children, role } = part.parent;
    if (role === 'row' || children.length > 200) return undefined;
    for (const sibling of children.slice(0, children.indexOf(part)).reverse()) {
      if (!isPart(sibling)) {
        if (sibling.trim()) return sibling;
      } else if (sibling.field || sibling.role === 'heading' || below(sibling, (inner) => inner.field).length)
        return undefined;
      else if (
        sibling.sight === 'seen' &&
        !sibling.serves &&
        !isControl(sibling) &&
        /\p{L}/u.test(textOf(sibling, isControl))
      )
        return sibling;
    }
    if (role === 'cell' || role === 'form') return undefined;
  }
  return undefined;
}

/** A field's name. The parts that give it are marked, so that the outline does not repeat them. */
export function labelField(tree: VisibleTree, part: Part): string {
  const isGroup = part.field?.kind === 'radiogroup';
  const group = isGroup && closest(part, ({ role }) => role === 'radiogroup' || role === 'group');
  const named = group || part;
  const { element } = named;
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  const use = (labels: Part[]): string => {
    for (const label of labels) label.serves ??= 'label';
    return oneLine(labels.map(wordsOf).join(' '));
  };
  if (isGroup) for (const button of part.field?.parts ?? []) use(labelsOf(tree, button));
  const nearby = (): string => {
    const before = textBefore(named === part && isGroup ? (labelsOf(tree, element)[0] ?? part) : named);
    const text = before && (isPart(before) ? textOf(before, isControl) : oneLine(before));
    return text && text.length <= 60 ? text : '';
  };
  const name =
    use(partsNamedBy(tree, named, 'aria-labelledby')) ||
    attribute(element, 'aria-label') ||
    (isGroup
      ? use(below(named, (inner) => inner.element.matches('legend')))
      : use(labelsOf(tree, element))) ||
    attribute(host, 'aria-label') ||
    attribute(host, 'label') ||
    use(labelsOf(tree, host)) ||
    (isGroup ? '' : textOf(part)) ||
    attribute(element, 'title') ||
    attribute(element, 'placeholder') ||
    nearby();
  return name.replace(/\s*[*:]+$/, '').replace(/^\*\s*/, '');
}
