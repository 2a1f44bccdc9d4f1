import { isToolError, messageOf } from '../../../sdk/base/errors.js';
import { canonicalJson } from '../../../sdk/base/json.js';
import {
  type Change,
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
import { hasActed, markActed, watchDeparture } from './departure.js';
import { fieldLabel, formSentBy, inputOf, noteFilled } from './forms.js';
import { type Action, destinationOf, type Intent, intentOf } from './intent.js';
import { asEdit, askToLeave, unsavedForms } from './unsaved.js';

/** What was last said of each action. The gate compares that with the card, and `act` with the page. */
const described = new Map<string, string>();
const mostDescribed = 2000;
const keyOf = (action: Action): string => canonicalJson(action as never);

/** The calls of one card share a reading of the page. Each is described again from a new one just before it runs. */
let shared: { page: Snapshot; expiry: ReturnType<typeof setTimeout> } | undefined;

function snapshotFor({ before }: DescribeContext): Snapshot {
  const page = (before.length > 0 && shared?.page) || takeSnapshot();
  clearTimeout(shared?.expiry);
  const expiry = setTimeout(() => {
    shared = undefined;
  }, 50);
  shared = { page, expiry };
  return page;
}

export function describeAction(action: Action, context: DescribeContext): Description {
  const { description } = intentOf(snapshotFor(context), action, context.before);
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
function findAgain({ controls }: Snapshot, old: Control, route: string): Control | undefined {
  const same = [...controls.values()].filter(({ identity }) => identity === old.identity);
  const valueIn = ({ part }: Control): string => JSON.stringify(part.field?.value);
  const isUntouched = (control: Control): boolean =>
    control.part.element === old.part.element && valueIn(control) === valueIn(old);
  if (routeNow() !== route) return undefined;
  return same.length > 1 ? same.find(isUntouched) : same[0];
}

const routeNow = (): string => location.pathname + location.hash.split('?')[0];

/** The button to press once the fields are filled. Throws if it would send other values than the card showed, as when one field changes another. */
function buttonAfterFills(before: Snapshot, { fills }: Intent, button: Control, route: string): Control {
  const page = takeSnapshot();
  const now = findAgain(page, button, route);
  if (!now) throw new ToolError('The page has changed.');
  const approved = inputOf(before, button, new Map(fills.map(({ control, shows }) => [control.part, shows])));
  const valuesOf = (changes: Change[]): string => JSON.stringify(changes.map(({ to }) => to));
  if (valuesOf(approved) !== valuesOf(inputOf(page, now, new Map())))
    throw new ToolError('The form now holds other values than were approved. Read it, and press again.');
  if (destinationOf(now)?.href !== destinationOf(button)?.href)
    throw new ToolError('It now leads elsewhere.');
  return now;
}

/** Fills the fields and presses the button. If it stops half-way, its error says how far it came. */
async function perform(
  before: Snapshot,
  intent: Intent,
  isLeaving: () => boolean,
  signal: AbortSignal,
): Promise<void> {
  const { fills, button } = intent;
  const route = routeNow();
  const filled: string[] = [];
  let step = '';
  const assertHere = (): void => {
    if (isLeaving()) throw new ToolError('Another page is loading.');
  };
  try {
    for (const { control, value, shows } of fills) {
      step = `fill "${fieldLabel(control)}"`;
      assertHere();
      const look = (): Control | undefined => findAgain(takeSnapshot(), control, route);
      // The list of the field before may still be closing, and hide this one.
      const found = filled.length ? (look() ?? (await settle(signal).then(look))) : control;
      if (!found) throw new ToolError('The page has changed.');
      const { element } = found.part;
      mark(element);
      await asEdit(element, async () => noteFilled(element, shows, await fillField(element, value, signal)));
      filled.push(`"${fieldLabel(control)}"`);
    }
    if (!button) return;
    step = `press "${button.name}"`;
    if (filled.length) await settle(signal);
    assertHere();
    const { element } = (filled.length ? buttonAfterFills(before, intent, button, route) : button).part;
    mark(element);
    pressControl(element);
  } catch (error) {
    const done = filled.length ? `Filled in ${filled.join(', ')}. ` : '';
    const message = `${done}Could not ${step}. ${takeSnapshot().clean(messageOf(error))}${button ? ' Nothing was pressed.' : ''}`;
    // After any other error, the outcome is unknown.
    throw isToolError(error) ? new ToolError(message) : new Error(message);
  }
}

/** Checks an action against what was approved, and does it. Between the check and the first touch, nothing else runs. */
export async function act(action: Action, context: ToolContext, room: number): Promise<unknown> {
  shared = undefined;
  const before = takeSnapshot();
  const intent = intentOf(before, action);
  const { fills, button, description } = intent;
  if (described.get(keyOf(action)) !== JSON.stringify(description))
    throw new ToolError(
      'The page has changed since this was approved, so nothing was done. Call read_page again.',
    );
  const filled = fills.map(({ control }) => control.part.element);
  const question = askToLeave(button ? checkDestination(button, context, filled) : [], context);
  if (question) return question;

  const over = new AbortController();
  const signal = AbortSignal.any([context.signal, over.signal]);
  const departure = watchDeparture(signal);
  try {
    await perform(before, intent, departure.isLeaving, signal);
    markActed(context.idempotencyKey);
    const { done } = description;
    // It is done, so Stop only ends the wait for the page.
    if (await departure.settled().catch(() => false))
      return { done, page: reportChange(before, takeSnapshot(), room) };
    return { done, note: 'No new page has loaded yet. The site may be slow, or may have sent a download.' };
  } finally {
    over.abort();
  }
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
