import { type FieldValue, isDisabled } from '../controls/index.js';
import { altOf, cut, nameOf, textOf } from './names.js';
import { shownAddress } from './privacy.js';
import type { Control } from './references.js';
import {
  columnsOf,
  headerTableOf,
  isHeaderRow,
  isMessage,
  isRow,
  isSelected,
  isTableRow,
  placedCells,
  rowsOf,
  selectorOf,
} from './rows.js';
import { errorsOf, type Snapshot } from './snapshot.js';
import { below, isControl, isPart, isPicture, type Part } from './visible-tree.js';

export interface Row {
  cells: string[];
  selected?: true;
  /** The reference of each of its controls, by name. */
  controls?: Record<string, string>;
}

export interface Table {
  name: string;
  columns: string[];
  /** How many rows the page shows, of which `rows` may be only some. */
  rowCount: number;
  rows: Row[];
}

/** All that the visitor sees. Each line starts with a reference or a word of ours, never with the page's text. */
export interface Outline {
  lines: string[];
  tables: Table[];
}

const longestLine = 1000;
const longestValue = 2000;
const optionsShown = 25;

const quoted = (text: string, length = 200): string => JSON.stringify(cut(text, length));

function statesOf({ element, field }: Part): string[] {
  if (field) {
    const { disabled, readOnly, required, invalid } = field;
    return Object.entries({ disabled, 'read-only': readOnly, required, invalid }).flatMap(([state, holds]) =>
      holds ? state : [],
    );
  }
  const states = {
    selected: '[aria-selected=true]',
    checked: '[aria-checked=true], :checked',
    pressed: '[aria-pressed=true]',
    current: '[aria-current]:not([aria-current=false])',
    expanded: '[aria-expanded=true], details[open] > summary',
    collapsed: '[aria-expanded=false], details:not([open]) > summary',
  };
  const held = Object.entries(states).flatMap(([state, selector]) =>
    element.matches(selector) ? state : [],
  );
  return isDisabled(element) ? [...held, 'disabled'] : held;
}

export const shownValue = (page: Snapshot, value: FieldValue): FieldValue =>
  typeof value === 'string' ? page.hide(value) : Array.isArray(value) ? value.map(page.clean) : value;

function errorOf(page: Snapshot, part: Part): string {
  const shown = errorsOf(page, part)
    .map((error) => textOf(error))
    .join(' ');
  const native =
    part.field?.invalid && !page.secrets.has(part) && (part.element as HTMLInputElement).validationMessage;
  const error = page.clean(shown || native || '');
  return error && `error: ${quoted(error)}`;
}

function controlLine(page: Snapshot, { part, ref, role, name, column, isAmbiguous }: Control): string {
  const { field, element } = part;
  const words = [`[${ref}]`, role, quoted(name), column && column !== name ? `in ${quoted(column)}` : ''];
  if (field) {
    const value = shownValue(page, field.value);
    words.push(
      '=',
      typeof value === 'string' ? quoted(value, longestValue) : cut(JSON.stringify(value), longestValue),
    );
    if (field.format) words.push(`(${cut(page.clean(field.format), 60)})`);
  }
  const href =
    element instanceof HTMLAnchorElement && /^https?:/.test(element.href) && URL.parse(element.href);
  if (href && element.getAttribute('href') !== '#') words.push(cut(page.clean(shownAddress(href)), 120));
  words.push(...statesOf(part), isAmbiguous ? 'ambiguous' : '', errorOf(page, part));
  if (field?.options?.length) {
    const more = field.options.length - optionsShown;
    const options = field.options.slice(0, optionsShown).map((option) => quoted(page.clean(option), 80));
    words.push(`options: ${options.join(', ')}${more > 0 ? ` and ${more} more` : ''}`);
  }
  return words.filter(Boolean).join(' ');
}

function controlsIn(page: Snapshot, part: Part): Control[] {
  return below(part, (inner) => page.controls.has(inner)).flatMap((inner) => [
    page.controls.get(inner) as Control,
    ...controlsIn(page, inner),
  ]);
}

function readRow(page: Snapshot, row: Part): Row {
  const cells = placedCells(row).map(({ cell, isSecret }) => {
    if (!cell) return '';
    if (isSecret) return '(hidden)';
    const fields = controlsIn(page, cell).filter(({ part }) => part.field && part !== selectorOf(row));
    const values = fields.map(({ part }) =>
      [shownValue(page, part.field?.value ?? ''), errorOf(page, part)].flat(),
    );
    const text =
      textOf(cell, ({ role, serves }) => role === 'button' || serves) || (values.length ? '' : textOf(cell));
    return cut([page.clean(text), ...values.flat()].filter((said) => said !== '').join(' '), longestLine);
  });
  const controls = new Map<string, string>();
  const own = page.controls.get(row);
  if (own) controls.set('row', own.ref);
  for (const { part, name, column, role, ref } of controlsIn(page, row)) {
    const isOff = part.field ? part.field.disabled : isDisabled(part.element);
    const called =
      (part === selectorOf(row) ? 'select' : cut(name || column || role, 60)) + (isOff ? ' (disabled)' : '');
    let key = called;
    for (let count = 2; controls.has(key); count++) key = `${called} ${count}`;
    controls.set(key, ref);
  }
  return {
    cells,
    ...(isSelected(row) && { selected: true }),
    ...(controls.size > 0 && { controls: Object.fromEntries(controls) }),
  };
}

/** A table that holds headings, forms or other tables lays out the page, and is read as the rest of it is. */
const holdsData = (table: Part): boolean =>
  columnsOf(headerTableOf(table)).length > 0 ||
  !below(table, ({ role, field }) => /^(table|form|heading)$/.test(role) || typeof field?.value === 'string')
    .length;

export function outlineOf(page: Snapshot): Outline {
  const messages: string[] = [];
  const lines: string[] = [];
  const tables: Table[] = [];
  let text = '';
  let indent = '';
  let heading = '';

  const flush = (): void => {
    const said = page.clean(text);
    text = '';
    if (!/[\p{L}\p{N}\p{S}]/u.test(said)) return;
    for (const [piece] of said.matchAll(new RegExp(`.{1,${longestLine}}(?: |$)|.{${longestLine}}`, 'gu')))
      lines.push(`${indent}text: ${piece.trim()}`);
  };
  const add = (line: string): void => {
    flush();
    lines.push(indent + line);
  };
  const inside = (read: () => void): void => {
    const outer = indent;
    indent = `${outer} `.slice(0, 8);
    read();
    flush();
    indent = outer;
  };
  const addControls = (part: Part): void => {
    for (const control of controlsIn(page, part)) add(controlLine(page, control));
  };

  function addTable(table: Part): void {
    const all = rowsOf(table).filter(({ sight }) => sight === 'seen');
    const rows = all.filter((row) => !isHeaderRow(row)).map((row) => readRow(page, row));
    const shown = rows.filter(({ cells, controls }) => controls || cells.some(Boolean));
    const columns = columnsOf(headerTableOf(table)).map((column) => cut(page.clean(column), 80));
    const name = cut(page.clean(nameOf(page, table)) || heading, 80);
    const selected = shown.filter((row) => row.selected).length;
    const total = Number(table.element.getAttribute('aria-rowcount')) - (all.length - rows.length);
    const counts = `${shown.length} rows${total > rows.length ? ` drawn of ${total}` : ''}${selected ? `, ${selected} selected` : ''}`;
    add(`table ${quoted(name)}: ${counts}${shown.length ? `, in tables[${tables.length}]` : ''}`);
    if (shown.length) tables.push({ name, columns, rowCount: shown.length, rows: shown });
    inside(() => {
      for (const row of all.filter(isHeaderRow)) {
        addControls(row);
        for (const { cell, column } of placedCells(row)) {
          const order = cell?.element.getAttribute('aria-sort');
          if (order === 'ascending' || order === 'descending')
            add(`sorted by ${quoted(page.clean(column))}, ${order}`);
        }
      }
      // A grid may hold its own toolbar and paging.
      const isOutsideRows = (part: Part): boolean => !isTableRow(part) && !below(part, isTableRow).length;
      for (const part of below(table, isOutsideRows, isTableRow))
        if (!part.element.matches('caption')) visit(part);
    });
  }

  function visit(part: Part): void {
    if (part.sight === 'covered' || part.serves === 'field' || part.serves === 'error') return;
    const { role, element } = part;
    const control = page.controls.get(part);
    const children = (): void => {
      for (const child of part.children)
        if (isPart(child)) visit(child);
        else if (part.sight === 'seen' && !isInLabel) text += child;
    };
    if (page.secrets.has(part)) {
      const line = `private field ${quoted(page.clean(page.secrets.get(part) ?? ''))}: only the user can fill it`;
      if (part.sight === 'seen') add(`${line} ${errorOf(page, part)}`.trim());
    } else if (control && !isTableRow(part)) {
      flush();
      // A label that is not tied to its field comes just before it.
      if (
        part.field &&
        lines
          .at(-1)
          ?.trim()
          .replace(/ ?[*:]+$/, '') === `text: ${control.name}`
      )
        lines.pop();
      add(controlLine(page, control));
      const isLong = !part.field && control.name.length > 200;
      // What is cut from a long name is given as text.
      inside(() => (isLong ? children() : addControls(part)));
    } else if (part.sight === 'spoken') addControls(part);
    else if (role === 'table' && holdsData(part)) addTable(part);
    else if (role === 'heading') {
      heading = page.clean(textOf(part));
      const level = /^h(\d)$/.exec(element.localName)?.[1] ?? element.getAttribute('aria-level');
      if (heading) add(`${'#'.repeat(Math.min(Number(level) || 2, 6))} ${cut(heading, longestLine)}`);
      addControls(part);
    } else if (
      isMessage(part) &&
      !below(part, (inner) => inner.role === 'table' || inner.field).length &&
      textOf(part).length <= longestLine
    ) {
      const said = page.clean(textOf(part, ({ role, serves }) => role === 'button' || serves === 'error'));
      // A message at the end of a long page must not be cut off.
      if (said && role === 'alert' && messages.length < 5 && !controlsIn(page, part).length)
        messages.push(`alert: ${said}`);
      else if (said) add(`${role}: ${said}`);
      addControls(part);
    } else if (role === 'progressbar') {
      const value = element.getAttribute('aria-valuenow') ?? element.getAttribute('value');
      add(value === null ? 'loading' : `progress: ${Number(value)}`);
    } else if (role === 'frame') add('frame: its content cannot be read');
    else if (/^(dialog|form|menu|tablist|navigation|listbox|tooltip)$/.test(role)) {
      const name = page.clean(nameOf(page, part));
      add(
        [role, name && quoted(name), part === page.dialog && '(the page behind it is out of reach)']
          .filter(Boolean)
          .join(' '),
      );
      const count = lines.length;
      inside(children);
      if (lines.length === count && role !== 'dialog') lines.pop();
    } else if (isRow(part) && controlsIn(page, part).length && textOf(part, isControl)) {
      add(control ? controlLine(page, control) : 'item');
      inside(children);
    } else {
      const wasInLabel = isInLabel;
      isInLabel ||= part.serves === 'label';

      if (isPicture(part) && !isInLabel) text += ` ${altOf(part)} `;
      const breaksLine =
        part.isBlock && !isPicture(part) && !getComputedStyle(element).display.startsWith('inline');
      if (breaksLine) flush();
      else if (part.isBlock) text += ' ';
      children();
      if (breaksLine) flush();
      else if (part.isBlock) text += ' ';
      isInLabel = wasInLabel;
    }
  }

  let isInLabel = false;
  for (const top of page.tops) visit(top);
  flush();
  return { lines: [...messages, ...lines], tables };
}
