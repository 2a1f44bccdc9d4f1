import { ToolError } from '../../../sdk/index.js';
import { cut, nameOf, textOf } from './names.js';
import { isMessage, isRow, isTableRow, popupOwners, rowLabel, rowOf, rowWords } from './rows.js';

import { below, closest, isControl, isPart, type Part, type VisibleTree } from './visible-tree.js';

// A reference is a hash of what a control is and where it stands. Nothing is stored, so it means the same after a
// re-render or a reload, and it means nothing once the control's address, role, name or row has changed.

/** Something that can be filled or pressed. */
export interface Control {
  part: Part;
  role: string;
  name: string;
  column: string;
  ref: string;
  /** The row, item or section that tells it from others of its name. */
  row?: Part;
  /** What a card calls that. */
  place: string;
  /** What it is bound to, apart from the address and from the values of fields, which a fill changes. */
  identity: string;
  /** Another control looks exactly the same, so neither can be used. */
  isAmbiguous?: boolean;
}

/** The page once its secrets are known. */
export interface Page extends VisibleTree {
  /** The names of the fields that are neither read nor filled. */
  secrets: Map<Part, string>;
  /** Makes the page's text fit to show. All text passes through it, or through `hide`. */
  clean(text: string): string;
  /** The same for a field's value, which keeps its lines. */
  hide(text: string): string;
}

type Found = Pick<Control, 'part' | 'role' | 'name' | 'column'>;
/** `looks` is what a visitor can tell it by. `bond` is what else must stay the same. */
type Draft = Found &
  Pick<Control, 'row' | 'place'> & { looks: string; values: string; sentAs?: string; bond: string };

const longestPlace = 200;

/** Two 32-bit hashes, as one number of 53 bits. It needs no secure context, as `crypto.subtle` would. */
export function digest(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ low, 0x85ebca6b) ^ (high >>> 15);
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(36).padStart(11, '0');
}

function lookalikes(drafts: Draft[], keyOf: (draft: Draft) => string): Draft[][] {
  const groups = new Map<string, Draft[]>();
  for (const draft of drafts) {
    const key = keyOf(draft);
    if (!groups.get(key)?.push(draft)) groups.set(key, [draft]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Links to one page do the same, unless they are in rows, where a script may act for each. */
const leadToOnePage = (group: Draft[]): boolean =>
  group.every(
    ({ part, row }) => !row?.role && part.element.matches('a[href*="/"]:not([href^="javascript:" i])'),
  );

/** Gives each of several controls of one name the largest part of the page that holds it and none of the others. */
function tellApart(page: Page, group: Draft[]): void {
  const held = new Map<Part | string | undefined, number>();
  for (const { part } of group)
    for (let at: Part | undefined = part; at; at = at.parent) held.set(at, (held.get(at) ?? 0) + 1);
  const positions = new Map<Part, number>();
  const isPassing = (part: Part): unknown => isMessage(part) || part.serves === 'error';
  for (const draft of group) {
    const own = closest(draft.part, ({ parent }) => held.get(parent) !== 1) as Part;
    if (draft.row && (draft.row === own || !closest(draft.row, (part) => part === own) || own === draft.part))
      continue;
    const text = textOf(own, (part) => isControl(part) || isPassing(part) || part.serves);
    if (text || below(own, (part) => part.field && part !== draft.part).length || !own.parent) {
      draft.looks += digest(textOf(own, isPassing));
      const [heading] = draft.part.field
        ? below(own, (part) => part.role === 'heading' || part.element.matches('legend'))
        : [];
      draft.place ||= page.clean(heading ? textOf(heading) : text);
      draft.row ??= own;
      continue;
    }
    // A flat list has no element for each item. Its text may come before or after the control, so both are bound.
    const { children } = own.parent;
    if (!positions.has(own))
      children.forEach((child, at) => void (isPart(child) && positions.set(child, at)));
    const beside = (step: number): string => {
      const run: (Part | string)[] = [];
      for (
        let at = Number(positions.get(own)) + step;
        at in children && !held.has(children[at]);
        at += step
      ) {
        const child = children[at] as Part | string;
        run.push(child, ' ');
        if (isPart(child) && child.role === 'heading') break;
      }
      return textOf(
        { ...own, children: step < 0 ? run.reverse() : run },
        (part) => isControl(part) || isPassing(part),
      );
    };
    draft.looks += digest(beside(-1));
    draft.bond += beside(1);
    draft.place ||= page.clean(beside(-1));
  }
}

export function assignReferences(page: Page, found: Found[]): Map<Part, Control> {
  const rowKeys = new Map<Part | undefined, string>([[undefined, '']]);
  const keyOfRow = (row?: Part): string => {
    if (row && !rowKeys.has(row))
      rowKeys.set(row, digest(keyOfRow(rowOf(row.parent)) + page.clean(rowWords(row))));
    return rowKeys.get(row) as string;
  };
  const rowValues = new Map<Part, string>();
  const valuesIn = (row: Part): string => {
    if (!rowValues.has(row)) {
      const fields = below(row, ({ field }) => field, isRow).filter((part) => !page.secrets.has(part));
      const values = fields.map(({ field }) => field?.value).filter((value) => typeof value !== 'boolean');
      rowValues.set(row, page.clean(values.flat().filter(Boolean).join(' · ')));
    }
    return rowValues.get(row) as string;
  };
  const groupNames = new Map<Part, string>();
  const nameAround = (part: Part, role: string): string => {
    const around = closest(part.parent, (outer) => outer.role === role);
    if (around && !groupNames.has(around)) groupNames.set(around, page.clean(nameOf(page, around)));
    return (around && groupNames.get(around)) ?? '';
  };

  const owners = popupOwners(page.parts);
  const drafts = found.map((control): Draft => {
    const { part, role, name, column } = control;
    const row = rowOf(part);
    const owner = (!part.field && owners.get(closest(part, (outer) => owners.has(outer)) as Part)) || row;
    const label = owner ? page.clean(rowLabel(owner)) : part.field ? '' : column;
    const looks = [
      role,
      name,
      column,
      part.element.getAttribute('href'),
      nameAround(part, 'dialog'),
      keyOfRow(owner),
    ];
    const values = row && !label && !part.field ? valuesIn(row) : '';
    return {
      ...control,
      row,
      place: label === name ? '' : label,
      looks: JSON.stringify(looks),
      values,
      bond: '',
    };
  });

  // A control in no row is told from those of its name in plain items too, since it may be an item that was not recognised.
  const plain = drafts.filter(({ row }) => !row?.role);
  const namesakes = lookalikes(plain, ({ role, name, part }) =>
    JSON.stringify([role, name, part.element.getAttribute('href')]),
  );
  const told = new Set(namesakes.flat());
  const twins = lookalikes(
    drafts.filter((draft) => !told.has(draft)),
    ({ looks }) => looks,
  );
  for (const group of twins) tellApart(page, group);
  for (const group of namesakes) {
    const inRows = group.filter(({ row }) => row).map((draft) => ({ ...draft }));
    tellApart(page, [...inRows, ...group.filter(({ row }) => !row)]);
  }
  for (const draft of lookalikes(drafts, ({ looks }) => looks).flat())
    if (draft.row) draft.values = valuesIn(draft.row);
  // Blank rows of a form differ in nothing but the names under which they are sent.
  for (const draft of lookalikes(drafts, ({ looks, values }) => looks + values).flat())
    if (typeof draft.part.field?.value === 'string' && !(draft.row && isTableRow(draft.row) && draft.place))
      draft.sentAs = draft.part.element.getAttribute('name') ?? '';
  const ambiguous = new Set(
    lookalikes(drafts, ({ looks, values, sentAs }) => looks + values + sentAs)
      .filter((group) => !leadToOnePage(group))
      .flat(),
  );

  return new Map(
    drafts.map((draft) => {
      const { looks, values, sentAs, bond, place, ...control } = draft;
      const isAmbiguous = ambiguous.has(draft);
      // An ambiguous control has a reference of its own, which is no use even once its twin has gone.
      const ref = `e${digest(JSON.stringify([location.href, looks, values, sentAs, bond, isAmbiguous])).slice(-6)}`;
      const shown = cut([place, values].filter(Boolean).join(' · '), longestPlace);
      return [draft.part, { ...control, ref, isAmbiguous, place: shown, identity: looks + bond }];
    }),
  );
}

/** The control that a reference means now. A whole line of the outline will do for its reference. */
export function findControl({ controls }: { controls: Map<Part, Control> }, given: string): Control {
  const ref = /^\s*\[?(e[\da-z]{6})\b/.exec(given)?.[1];
  if (!ref) throw new ToolError('That is not a reference. Call read_page, and use one such as e1a2b3c.');
  const [control, ...others] = [...controls.values()].filter((control) => control.ref === ref);
  if (!control)
    throw new ToolError(
      `${ref} is not on the page now: the page or its row has changed. Call read_page again.`,
    );
  if (control.isAmbiguous || others.some(({ identity }) => identity !== control.identity))
    throw new ToolError(
      `Several controls look exactly like ${ref}, so none was used. Ask the user to do this one.`,
    );
  return control;
}
