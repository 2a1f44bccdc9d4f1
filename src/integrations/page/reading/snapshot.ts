import { labelField, labelsOf, nameOf, oneLine, partsNamedBy, textOf } from './names.js';
import { isSecretField, secretHider } from './privacy.js';
import { assignReferences, type Control, type Page } from './references.js';
import { isHeaderRow, isMessage, isTableRow, placedCells, selectorOf } from './rows.js';
import {
  below,
  closest,
  isControl,
  isPressable,
  type Part,
  readVisibleTree,
  type VisibleTree,
} from './visible-tree.js';

/** The page at one moment. It is made synchronously, so nothing changes between reading it and acting on it. */
export interface Snapshot extends Page {
  /** What the visitor can reach: the page, or else the open modal dialog with its lists and the messages beside it. */
  tops: Part[];
  dialog?: Part;
  /** What can be filled or pressed. */
  controls: Map<Part, Control>;
}

/** A styled checkbox or select keeps its real input out of sight. A text box that is out of sight is a trap for robots. */
function isReachable(tree: VisibleTree, part: Part): boolean {
  if (part.sight !== 'spoken') return part.sight === 'seen';
  const isStyled = /^(checkbox|radio|radiogroup|switch|slider|range|file|combobox|select|multiselect)$/;
  if (!isStyled.test(part.field?.kind ?? part.role)) return false;
  return [part.parent, ...labelsOf(tree, part.element)].some((shown) => shown?.sight === 'seen');
}

function topDialog(parts: Part[]): Part | undefined {
  const open = parts.filter(
    ({ element, sight, role }) =>
      role === 'dialog' && sight === 'seen' && element.matches(':modal, [aria-modal=true]'),
  );
  // Native dialogs stack in the order in which they opened, which only a hit test tells.
  const isInFront = ({ element }: Part): boolean => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(
      (element.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2),
    );
  };
  return (open.length > 1 && open.findLast(isInFront)) || open.at(-1);
}

function columnOf(part: Part): string {
  const cell = closest(part, ({ role }) => role === 'cell' || role === 'columnheader');
  const row = closest(cell, isTableRow);
  return (row && placedCells(row).find((placed) => placed.cell === cell)?.column) ?? '';
}

export function errorsOf(tree: VisibleTree, part: Part): Part[] {
  if (!part.field?.invalid) return [];
  const named = ['aria-errormessage', 'aria-describedby'].flatMap((name) => partsNamedBy(tree, part, name));
  return [...new Set(named)].filter(({ sight }) => sight === 'seen');
}

export function takeSnapshot(): Snapshot {
  const tree = readVisibleTree();
  const parts = [...tree.parts.values()];
  const dialog = topDialog(parts);
  const isBeside = (part: Part): boolean =>
    part === dialog ||
    (part.sight === 'seen' &&
      (isMessage(part) || /^(menu|listbox|tooltip|dialog)$/.test(part.role)) &&
      !below(part, (inner) => inner === dialog).length &&
      !!closest(part, ({ element }) => /fixed|absolute/.test(getComputedStyle(element).position)) &&
      (isMessage(part) ||
        !!(
          Number(dialog?.element.compareDocumentPosition(part.element)) & Node.DOCUMENT_POSITION_FOLLOWING
        )));
  const tops = dialog ? below(tree.root, isBeside) : [tree.root];

  const secrets = new Map<Part, string>();
  const names = new Map<Part, string>();
  for (const part of parts.filter(({ field }) => field)) {
    const row = closest(part, isTableRow);
    const item = closest(part.parent, isPressable);
    // The column of a row's checkbox is named for the one that selects all.
    const isSelector = row && selectorOf(row) === part && !isHeaderRow(row);
    const name = labelField(tree, part) || (item && textOf(item)) || (isSelector ? '' : columnOf(part));
    const group = closest(part, ({ role }) => role === 'group');
    // A group's name counts where it is all that a field has, as with the boxes of a code.
    const labels = [name, columnOf(part), group && !/\p{L}{6}/u.test(name) ? nameOf(tree, group) : ''];
    (isSecretField(part.element, labels, part.field?.value) ? secrets : names).set(part, name);
    for (const error of errorsOf(tree, part)) error.serves = 'error';
  }
  const hideSecrets = secretHider([...secrets.keys()].map(({ field }) => oneLine(String(field?.value))));
  // Only a real reference is written in square brackets.
  const hide = (text: string): string =>
    hideSecrets(text)
      .replace(/[\u0085\u2028\u2029]/g, '\n')
      .replace(/\[((?:[\s\p{Cf}]*[\da-z]){7}[\s\p{Cf}]*)\]/giu, (whole, inner) =>
        /^\W*e/i.test(inner) ? `(${inner})` : whole,
      );
  const clean = (text: string): string => hide(oneLine(text));

  const found = parts.flatMap((part) => {
    const isOffered = (isControl(part) || part.isClickable) && !secrets.has(part) && isReachable(tree, part);
    if (
      !isOffered ||
      closest(part, ({ serves }) => serves === 'field') ||
      !closest(part, (top) => tops.includes(top))
    )
      return [];
    const role = part.field?.kind.replace(/^text$/, 'textbox') ?? (part.role || 'clickable');
    const name = part.field
      ? names.get(part) ||
        (typeof part.field.value === 'boolean' ? '' : (part.element.getAttribute('name') ?? ''))
      : isControl(part)
        ? nameOf(tree, part)
        : isTableRow(part)
          ? ''
          : textOf(part, isControl);
    return !name && (role === 'clickable' || (part.isClickable && !isTableRow(part)))
      ? []
      : { part, role, name: clean(name), column: clean(columnOf(part)) };
  });
  const page = { ...tree, tops, dialog, secrets, clean, hide };
  return { ...page, controls: assignReferences(page, found) };
}
