import { referenced } from '../controls/index.js';
import { textOf } from './names.js';
import { namesSecret } from './privacy.js';
import { below, closest, isControl, isPart, isPicture, isPressable, type Part } from './visible-tree.js';

/** Past this, a repeated element is a section of the page and not an item of a list. */
const longestItem = 400;

export const isCell = ({ role }: Part): boolean => role === 'cell' || role === 'columnheader';
export const isMessage = ({ role }: Part): boolean => role === 'alert' || role === 'status';
const isDeclaredRow = ({ role }: Part): boolean =>
  role === 'row' || role === 'listitem' || role === 'treeitem';
const isContainer = ({ role }: Part): boolean =>
  /^(form|dialog|table|menu|tooltip|navigation|tablist)$/.test(role);

export const cellsOf = (row: Part): Part[] => below(row, isCell, ({ role }) => role === 'table');
export const rowsOf = (table: Part): Part[] =>
  below(
    table,
    ({ role }) => role === 'row',
    ({ role }) => role === 'table',
  );

export const isHeaderRow = once((row) => {
  const cells = row.role === 'row' ? cellsOf(row) : [];
  const isHeader = ({ role }: Part): boolean => role === 'columnheader';
  return row.element.matches('thead > *') || (cells.length > 0 && cells.every(isHeader));
});

/** Remembers a function's answer for each part. Parts last for one reading of the page. */
function once<Answer>(find: (part: Part) => Answer): (part: Part) => Answer {
  const answers = new WeakMap<Part, Answer>();
  return (part) => {
    if (!answers.has(part)) answers.set(part, find(part));
    return answers.get(part) as Answer;
  };
}

const shapeOf = ({ element }: Part): string => `${element.localName}.${element.classList[0] ?? ''}`;

const shapesIn = once(({ children }) => {
  const counts = new Map<string, number>();
  const shown = children.filter(isPart).filter((child) => child.isBlock && textOf(child));
  for (const shape of shown.map(shapeOf)) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  return counts;
});

/** An item of a list that is made of plain elements: it is like its siblings, and has both text and a control. */
function isRepeatedItem(part: Part): boolean {
  const { parent, element } = part;
  if (!parent || !part.isBlock || isControl(part) || (part.role && part.role !== 'article')) return false;
  const isNamedShape = element.classList.length > 0 || !element.matches('div, p, section');
  if ((shapesIn(parent).get(shapeOf(part)) ?? 0) < (isNamedShape ? 2 : 3)) return false;
  if (closest(part, ({ role }) => role === 'form' || role === 'row')) return false;
  if (!below(part, isPressable).length) return false;
  if (below(part, (inner) => isContainer(inner) || inner.element.matches('h1, main') || isRow(inner)).length)
    return false;
  const text = textOf(part, (inner) => isControl(inner) || isMessage(inner) || inner.serves);
  return text !== '' && text.length <= longestItem;
}

export const isRow: (part: Part) => boolean = once((part) => isDeclaredRow(part) || isRepeatedItem(part));
export const isTableRow = ({ role }: Part): boolean => role === 'row';

/** The row or list item that a part is in. A dialog that is drawn inside a row still belongs to it. */
export const rowOf = (part?: Part): Part | undefined =>
  closest(part, (outer) => isRow(outer) && !isHeaderRow(outer));

/** The heading of each cell's column. */
export const columnsOf = once((table) => {
  const names: string[] = [];
  const headers = rowsOf(table).filter(isHeaderRow);
  // A cell that spans rows pushes aside those below it.
  const filledUntil: number[] = [];
  headers.forEach((header, line) => {
    let at = 0;
    for (const cell of cellsOf(header)) {
      while ((filledUntil[at] ?? 0) > line) at++;
      const { colSpan = 1, rowSpan = 1 } = cell.element as Partial<HTMLTableCellElement>;
      const name = textOf(cell, isPicture);
      for (const end = at + colSpan; at < end; at++) {
        names[at] = name || (names[at] ?? '');
        filledUntil[at] = line + rowSpan;
      }
    }
  });
  return names;
});

/** A table with a fixed header is often two: one of headings, and then one of rows. */
export const headerTableOf = once((table): Part => {
  if (columnsOf(table).length) return table;
  const around = table.parent?.parent;
  const tables = around && around.children.length < 20 ? below(around, ({ role }) => role === 'table') : [];
  const before = tables[tables.indexOf(table) - 1];
  return before && rowsOf(before).every(isHeaderRow) ? before : table;
});

const spannedCells = once((table) => {
  const placed = new Map<Part, (Part | undefined)[]>();
  const above: { cell: Part; until: number }[] = [];
  rowsOf(table).forEach((row, line) => {
    const cells: (Part | undefined)[] = [];
    const fillFromAbove = (): void => {
      while (Number(above[cells.length]?.until) > line) cells.push(above[cells.length]?.cell);
    };
    for (const cell of cellsOf(row)) {
      fillFromAbove();
      const { colSpan = 1, rowSpan = 1 } = cell.element as Partial<HTMLTableCellElement>;
      above[cells.length] = { cell, until: line + rowSpan };
      cells.push(cell, ...Array<undefined>(Math.min(colSpan, 50) - 1));
    }
    fillFromAbove();
    placed.set(row, cells);
  });
  return placed;
});

/** A row's cells, each under its column, whatever they span. */
export const placedCells = once((row) => {
  const table = closest(row, ({ role }) => role === 'table');
  const columns = table ? columnsOf(headerTableOf(table)) : [];
  const cells = (table && spannedCells(table).get(row)) || cellsOf(row);
  return cells.map((cell, at) => {
    const column = columns[at] ?? '';
    return { cell, column, isSecret: namesSecret(column) };
  });
});

/** Errors and popups come and go while a row stays the same. */
const isPassing = (part: Part): boolean =>
  part.serves === 'error' || /^(alert|tooltip|menu|listbox|dialog)$/.test(part.role);

function rowText(row: Part, skip: (part: Part) => unknown): string {
  const isApart = (part: Part): unknown => isPassing(part) || isRow(part) || skip(part);
  const cells = isTableRow(row) ? placedCells(row) : [];
  if (!cells.length) return textOf(row, isApart);
  return cells
    .map(({ cell, isSecret }) => (cell && !isSecret ? textOf(cell, isApart) : ''))
    .filter(Boolean)
    .join(' · ');
}

/** All that a row says, without the rows inside it. */
export const rowWords = once((row) => rowText(row, () => false));

/** What a card calls a row: its text, without its buttons. */
export const rowLabel = once((row) => {
  const [last, ...others] = isTableRow(row) ? cellsOf(row).reverse() : [];
  const isAction = (part: Part): boolean =>
    isPressable(part) && others.length > 0 && !!closest(part, (outer) => outer === last);
  const isAside = (part: Part): boolean =>
    part.role === 'button' || part.serves === 'label' || isAction(part);
  return rowText(row, isAside);
});

/** The checkbox or radio button with which a row starts. */
export const selectorOf = once((row): Part | undefined => {
  const [first = row] = isTableRow(row) ? cellsOf(row) : [];
  const [box] = below(first, isControl, (part) => isRow(part) || isContainer(part));
  return box && /^(checkbox|radio)$/.test(box.field?.kind ?? box.role) ? box : undefined;
});

export const isChecked = ({ element }: Part): boolean => element.matches(':checked, [aria-checked=true]');

export function isSelected(row: Part): boolean {
  const box = selectorOf(row);
  return row.element.matches('[aria-selected=true]') || (!!box && isChecked(box));
}

/** The row that each open menu or confirmation belongs to. Libraries draw those at the end of the page. */
export function popupOwners(parts: Map<Element, Part>): Map<Part, Part> {
  const owners = new Map<Part, Part>();
  const all = [...parts.values()];
  const openers = all.filter(
    (part) =>
      part.element.matches('[aria-expanded=true], [aria-controls], [aria-describedby]') &&
      !part.field &&
      rowOf(part),
  );
  const named = (part: Part, attribute: string): Part[] =>
    referenced(part.element, attribute).flatMap((element) => parts.get(element) ?? []);
  const shared = new Set<Part>();
  for (const opener of openers.filter(({ element }) => !element.matches('[aria-expanded=false]')))
    for (const popup of [...named(opener, 'aria-controls'), ...named(opener, 'aria-describedby')]) {
      if (owners.has(popup)) shared.add(popup);
      owners.set(popup, rowOf(opener) as Part);
    }
  for (const popup of shared) owners.delete(popup);
  const [expanded, ...others] = openers.filter(({ element }) =>
    element.matches('[aria-expanded=true][aria-haspopup]'),
  );
  const isFloating = ({ element }: Part): boolean =>
    /fixed|absolute/.test(getComputedStyle(element).position);
  for (const menu of all.filter(
    (part) => part.role === 'menu' && !owners.has(part) && closest(part, isFloating),
  )) {
    const row = rowOf(named(menu, 'aria-labelledby')[0] ?? (others.length ? undefined : expanded));
    if (row) owners.set(menu, row);
  }
  return owners;
}
