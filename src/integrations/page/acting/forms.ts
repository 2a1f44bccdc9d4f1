import type { Change } from '../../../sdk/index.js';
import type { FieldValue } from '../controls/index.js';
import { cut } from '../reading/names.js';
import { shownValue } from '../reading/outline.js';
import type { Control } from '../reading/references.js';
import { isHeaderRow, isRow, isSelected, isTableRow, rowLabel, rowOf, selectorOf } from '../reading/rows.js';
import type { Snapshot } from '../reading/snapshot.js';
import { below, closest, type Part } from '../reading/visible-tree.js';
import { words } from '../words.js';

/** The values that fields are about to have, once the writes that come first have run. */
export type Pending = Map<Part, FieldValue>;

/** The form that pressing an element sends, if it is a submit button. */
export function formSentBy(element: Element): HTMLFormElement | undefined {
  const { type, form } = element as HTMLInputElement;
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  // A web component's button sends the form around its host.
  if (!form && host?.matches('[type=submit]')) return host.closest('form') ?? undefined;
  return ((type === 'submit' || type === 'image') && form) || undefined;
}

const isInside = (part: Part, around: Part): boolean => !!closest(part, (outer) => outer === around);
const formAround = (part: Part): Part | undefined =>
  closest(part, ({ role }) => /^(form|search|dialog|menu|tooltip)$/.test(role));

const isPaging = ({ element, role }: Part): boolean =>
  role === 'navigation' || element.matches('[class*=pagination i]');

function isSelector({ part }: Control): boolean {
  const row = closest(part, isTableRow);
  return !!row && selectorOf(row) === part;
}

/** Links, tabs and fields do the same whatever a form holds. */
const takesInput = ({ role, part }: Control): boolean =>
  (!part.field && /^(button|menuitem|clickable)$/.test(role)) ||
  part.element.matches('a:is([href="#"], [href^="javascript:" i]):not([role=tab])');

/** The fields whose values a press may send: those of its form or its row, or else the nearest that are in no form. */
export function fieldsFor(page: Snapshot, button: Control): Control[] {
  if (!takesInput(button) || below(button.part, ({ field }) => field).length) return [];
  const fields = [...page.controls.values()].filter((control) => control.part.field && !isSelector(control));
  const within = (around: Part): Control[] => fields.filter(({ part }) => isInside(part, around));
  const sent = formSentBy(button.part.element);
  const form = sent ? page.parts.get(sent) : formAround(button.part);
  if (sent)
    return fields.filter(
      ({ part }) => (part.element as HTMLInputElement).form === sent || (form && isInside(part, form)),
    );
  const { row } = button;
  if (row && (row.role || within(row).length)) return within(row);
  if (form) return within(form);
  const loose = fields.filter(
    ({ part }) =>
      !closest(part, isPaging) &&
      !formAround(part) &&
      !closest(part, isTableRow) &&
      part.field?.kind !== 'search',
  );
  const holders = new Set<Part>();
  for (const { part } of loose) closest(part, (outer) => holders.has(outer) || !holders.add(outer));
  const around = closest(button.part, (outer) => holders.has(outer));
  return around ? loose.filter(({ part }) => isInside(part, around)) : [];
}

/** What a card calls a field. */
export function fieldLabel(control: Control): string {
  const name = cut(control.name, 100) || (isSelector(control) ? words().select : words().field);
  return control.place ? `${control.place} › ${name}` : name;
}

/** A value as a card shows it. Undefined if it is empty. */
export function cardValue(page: Snapshot, value: FieldValue | undefined): string | undefined {
  if (typeof value === 'boolean') return value ? words().yes : words().no;
  return [shownValue(page, value ?? '')].flat().join(', ') || undefined;
}

/** A page may rewrite what it is given, as a mask does. The card of a later press was made with the value as given. */
const rewritten = new WeakMap<Element, { given: FieldValue; shown: string }>();

export function noteFilled(element: Element, given: FieldValue, shown: FieldValue): void {
  rewritten.set(element, { given, shown: JSON.stringify(shown) });
}

export function valueAfter(part: Part, pending: Pending): FieldValue | undefined {
  const filled = rewritten.get(part.element);
  const value = part.field?.value;
  return pending.get(part) ?? (filled && filled.shown === JSON.stringify(value) ? filled.given : value);
}

/** What a press would send: its form's values and, unless it is in a row, the selected rows. */
export function inputOf(page: Snapshot, button: Control, pending: Pending, except: Part[] = []): Change[] {
  const values = fieldsFor(page, button).flatMap((control) => {
    const to = cardValue(page, valueAfter(control.part, pending));
    return to === undefined || except.includes(control.part) ? [] : { field: fieldLabel(control), to };
  });
  if (!takesInput(button) || closest(button.part, (part) => isTableRow(part) && !isHeaderRow(part)))
    return values;
  return [...values, ...selectedRows(page, button, pending)];
}

function selectedRows(page: Snapshot, button: Control, pending: Pending): Change[] {
  const isInFront = closest(button.part, ({ role }) => /^(dialog|menu|tooltip)$/.test(role));
  const rows = [...page.parts.values()].filter((part) => {
    if (!(isTableRow(part) || part.role === 'listitem') || isHeaderRow(part) || !isRow(part)) return false;
    if (part.sight !== 'seen' && !(isInFront && part.sight === 'covered')) return false;
    const box = selectorOf(part);
    // A list's checkboxes are fields like any other, where the press has them in its form or is in the list itself.
    if (!isTableRow(part) && (rowOf(button.part)?.parent === part.parent || formAround(part))) return false;
    return box && pending.has(box) ? pending.get(box) : isSelected(part);
  });
  // Sorted, so that a re-sort does not change what was approved.
  const labels = rows.map((row) => cut(page.clean(rowLabel(row)), 200)).sort();
  return labels.length
    ? [{ field: `${words().selected} (${labels.length})`, to: labels.length > 1 ? labels : labels[0] }]
    : [];
}
