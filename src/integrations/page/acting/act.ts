import { messageOf } from '../../../sdk/base/errors.js';
import { canonicalJson } from '../../../sdk/base/json.js';
import {
  type DescribeContext,
  type Description,
  type Reconciliation,
  type ToolContext,
  ToolError,
} from '../../../sdk/index.js';
import { fillField, flatContains, mark, pressControl, settle } from '../controls/index.js';
import type { Control } from '../reading/references.js';
import { reportChange, reportPage } from '../reading/report.js';
import { type Snapshot, takeSnapshot } from '../reading/snapshot.js';
import type { Part } from '../reading/visible-tree.js';
import { hasActed, markActed, watchDeparture } from './departure.js';
import { fieldLabel, formSentBy, inputOf, type Pending } from './forms.js';
import { type Action, destinationOf, type Intent, intentOf } from './intent.js';
import { asEdit, askToLeave, unsavedForms } from './unsaved.js';

/** What was last said of each action. The gate compares that with the card, and `act` with the page. */
const described = new Map<string, string>();
const mostDescribed = 2000;
const keyOf = (action: Action): string => canonicalJson(action as never);

export function describeAction(action: Action, { before }: DescribeContext): Description {
  const { description } = intentOf(takeSnapshot(), action, before);
  described.delete(keyOf(action));
  described.set(keyOf(action), JSON.stringify(description));
  if (described.size > mostDescribed) described.delete(described.keys().next().value as string);
  return description;
}

/** Throws unless the agent may go where a press leads. Gives the forms whose changes would be lost on the way. */
function checkDestination(button: Control, { navigate }: ToolContext, filled: Element[]): Element[] {
  const url = destinationOf(button);
  const { element } = button.part;
  if (!url || (element.hasAttribute('download') && url.origin === location.origin)) return [];
  try {
    navigate(url.href);
  } catch (error) {
    throw new ToolError(messageOf(error));
  }
  const sent = formSentBy(element);
  const staysHere =
    url.href.includes('#') &&
    url.href.split('#')[0] === location.href.split('#')[0] &&
    !/^#!?\/|=/.test(url.hash);
  if (staysHere || element.matches('[target=_blank]')) return [];
  // A form's own tabs and its own button keep its changes.
  const keeps = (form: Element): boolean =>
    sent || button.role === 'tab' ? form === sent || flatContains(form, element) : false;
  return [...unsavedForms(), ...(sent || button.role === 'tab' ? [] : filled)].filter((form) => !keeps(form));
}

/** The control again after a fill, which may have re-rendered it, or changed the query or the values that its reference is bound to. */
function findAgain({ controls }: Snapshot, old: Control, path: string): Control {
  const same = [...controls.values()].filter(({ identity }) => identity === old.identity);
  const found = same.length > 1 ? same.find(({ part }) => part.element === old.part.element) : same[0];
  if (!found || (found.isAmbiguous && !old.isAmbiguous && !old.part.field) || routeNow() !== path)
    throw new ToolError('The page has changed.');
  return found;
}

const routeNow = (): string => location.pathname + location.hash.split('?')[0];

/** Throws if the form holds other values than the card showed, as when one field has changed another. */
function checkForm(
  before: Snapshot,
  { fills, button }: Intent,
  page: Snapshot,
  now: Control,
  shown: Map<Control, unknown>,
): void {
  const pending: Pending = new Map(fills.map(({ control }) => [control.part, shown.get(control) as never]));
  const valuesOf = (snapshot: Snapshot, control: Control, ahead: Map<Part, never> | Pending): string =>
    JSON.stringify(inputOf(snapshot, control, ahead).map(({ to }) => to));
  if (valuesOf(before, button as Control, pending) !== valuesOf(page, now, new Map()))
    throw new ToolError('The form now holds other values than were approved. Read it, and press again.');
}

/** Fills the fields and presses the button. From the check until the first of them, nothing is awaited. */
export async function act(action: Action, context: ToolContext, room: number): Promise<unknown> {
  const before = takeSnapshot();
  const intent = intentOf(before, action);
  const { fills, button, description } = intent;
  if (described.get(keyOf(action)) !== JSON.stringify(description))
    throw new ToolError(
      'The page has changed since this was approved, so nothing was done. Call read_page again.',
    );
  const lost = button
    ? checkDestination(
        button,
        context,
        fills.map(({ control }) => control.part.element),
      )
    : [];
  const question = askToLeave(lost, context);
  if (question) return question;

  const over = new AbortController();
  const signal = AbortSignal.any([context.signal, over.signal]);
  const departure = watchDeparture(signal);
  const path = routeNow();
  const shown = new Map<Control, unknown>();
  let step = '';
  try {
    for (const { control, value } of fills) {
      step = `fill "${fieldLabel(control)}"`;
      if (departure.isLeaving()) throw new ToolError('Another page is loading.');
      const { element } = (shown.size ? findAgain(takeSnapshot(), control, path) : control).part;
      mark(element);
      await asEdit(element, async () => shown.set(control, await fillField(element, value, signal)));
    }
    if (button) {
      step = `press "${button.name}"`;
      let target = button;
      if (fills.length) {
        await settle(signal);
        if (departure.isLeaving()) throw new ToolError('Another page is loading.');
        const page = takeSnapshot();
        target = findAgain(page, button, path);
        checkForm(before, intent, page, target, shown);
        if (destinationOf(target)?.href !== destinationOf(button)?.href)
          throw new ToolError('It now leads elsewhere.');
      }
      mark(target.part.element);
      pressControl(target.part.element);
    }
  } catch (error) {
    over.abort();
    if (context.signal.aborted) throw error;
    const filled = [...shown.keys()].map((control) => `"${fieldLabel(control)}"`).join(', ');
    const rest = button && !step.startsWith('press') ? ' Nothing was pressed.' : '';
    throw new ToolError(
      `${filled && `Filled in ${filled}. `}Could not ${step}. ${takeSnapshot().clean(messageOf(error))}${rest}`,
    );
  }
  markActed(context.idempotencyKey);

  // It is done, so Stop only ends the wait for the page.
  const isHere = await departure.settled().catch(() => false);
  over.abort();
  if (!isHere)
    return {
      done: description.done,
      note: 'The page has not finished loading. It may have sent a download.',
    };
  return { done: description.done, page: reportChange(before, takeSnapshot(), room) };
}

/** After a page load, a write is known to be done only by its marker. */
export async function reconcileAction(
  action: Action,
  { idempotencyKey, signal }: ToolContext,
  room: number,
): Promise<Reconciliation> {
  if (!hasActed(idempotencyKey)) return { status: 'unknown' };
  await settle(signal);
  const done = `${action.press ? 'Pressed' : 'Filled in'}, and then this page loaded`;
  return { status: 'done', result: { done, page: reportPage(takeSnapshot(), room) } };
}
