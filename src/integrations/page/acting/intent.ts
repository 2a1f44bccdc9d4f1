import { messageOf } from '../../../sdk/base/errors.js';
import { type Change, type DescribeContext, ToolError } from '../../../sdk/index.js';
import { type FieldValue, isDisabled, previewValue } from '../controls/index.js';
import { cut, nameOf, textOf } from '../reading/names.js';
import { hasCardNumber, shownAddress } from '../reading/privacy.js';
import { type Control, findControl } from '../reading/references.js';
import { isMessage, isTableRow, rowOf, selectorOf } from '../reading/rows.js';
import type { Snapshot } from '../reading/snapshot.js';
import { below, closest, isControl, isPicture, isToggle, type Part } from '../reading/visible-tree.js';
import { words } from '../words.js';
import { cardValue, fieldLabel, fieldsFor, formSentBy, inputOf, type Pending, valueAfter } from './forms.js';

/** The arguments of `fill_form`. Those of `press` are the same with no fields. */
export interface Action {
  fields: { ref: string; value: unknown }[];
  press?: string;
}

/** What an action would do to the page as it is now. */
export interface Intent {
  fills: { control: Control; value: unknown; shows: FieldValue }[];
  button?: Control;
  /** What the visitor approves. */
  description: { summary: string; changes: Change[]; done: string };
}

export const actionOf = (args: Action | { ref: string }): Action =>
  'fields' in args ? args : { fields: [], press: args.ref };

/** Where a press leads, if it is on a link or sends a form. */
export function destinationOf({ part }: Control): URL | undefined {
  const link = closest(part, ({ element }) => element.matches('a[href], area[href]'))?.element;
  const form = formSentBy(part.element);
  const address = form
    ? (part.element.getAttribute('formaction') ??
      form.getAttribute('action') ??
      (form.matches('[method=post i]') && location.pathname))
    : link?.getAttribute('href');
  const url = typeof address === 'string' && URL.parse(address, document.baseURI);
  return url && url.protocol !== 'javascript:' ? url : undefined;
}

function fillsOf(page: Snapshot, { fields }: Action): Intent['fills'] {
  const fills = fields.map(({ ref, value }) => {
    const control = findControl(page, ref);
    try {
      if (hasCardNumber(String(value))) throw new ToolError('Only the user can enter a card number.');
      return { control, value, shows: previewValue(control.part.element, value) };
    } catch (error) {
      throw new ToolError(`Cannot fill "${fieldLabel(control)}". ${page.clean(messageOf(error))}`);
    }
  });
  if (new Set(fills.map(({ control }) => control)).size < fills.length)
    throw new ToolError('A field is listed twice. Give each one value.');
  return fills;
}

const toggled = (part: Part, pending: Pending): boolean =>
  part.field?.kind === 'radio' || valueAfter(part, pending) !== true;

/** What the earlier writes of a batch will have filled in or ticked. One that cannot run stops this one anyway. */
function pendingAfter(page: Snapshot, before: DescribeContext['before']): Pending {
  const pending: Pending = new Map();
  for (const { args } of before.filter(({ tool }) => tool === 'fill_form' || tool === 'press')) {
    try {
      const action = actionOf(args as never);
      for (const { control, shows } of fillsOf(page, action)) pending.set(control.part, shows);
      if (!action.press) continue;
      const button = findControl(page, action.press);
      const { part } = button;
      // A form that is sent twice in one batch is, as a rule, one that adds something and then clears itself.
      if (formSentBy(part.element)) for (const field of fieldsFor(page, button)) pending.delete(field.part);
      if (isToggle(part)) pending.set(part, toggled(part, pending));
    } catch {}
  }
  return pending;
}

/** A dialog that asks a question is named by all that it says, since "Are you sure?" is the same for every record. */
function dialogWords(page: Snapshot, part: Part): string {
  const dialog = closest(part, ({ role }) => role === 'dialog' || role === 'tooltip');
  if (!dialog) return '';
  const isQuestion = !below(dialog, (inner) => inner.field || inner.role === 'table').length;
  const text = isQuestion
    ? textOf(dialog, (inner) => isControl(inner) || isMessage(inner) || isPicture(inner))
    : '';
  return cut(page.clean(text || nameOf(page, dialog)), 300);
}

/** The heading that a control comes under, in case the page shows another record at the same address. */
function headingAbove(page: Snapshot, control: Part): string {
  let heading: Part | undefined;
  for (const part of page.parts.values()) {
    if (part === control) break;
    if (part.role === 'heading' && part.sight === 'seen' && !rowOf(part)) heading = part;
  }
  // A count, as in "Basket (2)", changes with each press of a batch.
  return heading ? cut(page.clean(textOf(heading)).replace(/ ?\(\d+\)$/, ''), 100) : '';
}

function nameButton(page: Snapshot, button: Control): { target: string; place: string } {
  const { quote, row: theRow, unnamed } = words();
  const { part, name, place } = button;
  const row = rowOf(part);
  if (isTableRow(part)) return { target: theRow(quote(place)), place: '' };
  const called = row && selectorOf(row) === part && !name ? words().select : name;
  return {
    target: called ? quote(cut(called, 100)) : unnamed,
    place: [dialogWords(page, part), place].filter(Boolean).join(' · '),
  };
}

/** A batch's table has one column for each name, so a second field of the same name would not be seen. */
function numbered(changes: Change[]): Change[] {
  const counts = new Map<string, number>();
  return changes.map((change) => {
    const count = (counts.get(change.field) ?? 0) + 1;
    counts.set(change.field, count);
    return count > 1 ? { ...change, field: `${change.field} (${count})` } : change;
  });
}

/** Works out an action on the page as it will be after `before`. Throws `ToolError` if it cannot be done. */
export function intentOf(page: Snapshot, action: Action, before: DescribeContext['before'] = []): Intent {
  const say = words();
  const pending = pendingAfter(page, before);
  const fills = fillsOf(page, action);
  const changes: Change[] = fills.map(({ control, shows }) => ({
    field: fieldLabel(control),
    from: cardValue(page, valueAfter(control.part, pending)),
    // The visitor must see all that the agent writes, even what looks like a token.
    to: typeof shows === 'string' ? shows || undefined : cardValue(page, shows),
  }));
  const names = fills.map(({ control }) => say.quote(fieldLabel(control)));
  const isLong = names.length > 3 || (names.length > 1 && names.join().length > 100);
  const filled = isLong ? say.fields(names.length) : say.list(names);
  if (!action.press)
    return {
      fills,
      description: { summary: say.fill(filled), changes: numbered(changes), done: say.filled(filled) },
    };

  const button = findControl(page, action.press);
  const { field, element } = button.part;
  if (field && !isToggle(button.part))
    throw new ToolError(`"${fieldLabel(button)}" is a field. Set it with fill_form.`);
  // A form's button is often disabled until something is filled in.
  if (isDisabled(element) && !fills.length && !before.length)
    throw new ToolError(`"${button.name}" is disabled.`);
  for (const { control, shows } of fills) pending.set(control.part, shows);
  if (field) {
    const from = valueAfter(button.part, pending);
    changes.push({
      field: button.name || say.selected,
      from: cardValue(page, from),
      to: cardValue(page, toggled(button.part, pending)),
    });
  }
  changes.push(
    ...inputOf(
      page,
      button,
      pending,
      fills.map(({ control }) => control.part),
    ),
  );
  const destination = destinationOf(button);
  if (destination && destination.origin !== location.origin)
    changes.push({ field: say.address, to: page.clean(shownAddress(destination)) });

  const { target, place } = nameButton(page, button);
  const at = (where: string): string => (where ? say.at(target, say.quote(where)) : target);
  const isPlain = button.role === 'button' && !button.row;
  const asked = at(place || (isPlain ? headingAbove(page, button.part) : ''));
  const pressed = at(place && button.place);
  const description = fills.length
    ? {
        summary: say.fillAndPress(filled, asked),
        changes: numbered(changes),
        done: say.filledAndPressed(filled, pressed),
      }
    : { summary: say.press(asked), changes: numbered(changes), done: say.pressed(pressed) };
  return { fills, button, description };
}
