import { type ToolContext, ToolError, type ToolQuestion } from '../../../sdk/index.js';
import {
  flatClosest,
  flatContains,
  flatParent,
  flatQuery,
  isRendered,
  readField,
} from '../controls/index.js';
import { words } from '../words.js';

// A framework keeps `defaultValue` equal to the value, so an edit can only be known by watching it happen.

/** What each edited field held before. These values are compared, and never leave this file. */
const edits = new Map<Element, { before: string; form: Element; wasSent?: boolean }>();
/** The fields that were last entered, with their values. A widget changes one with no event, when an option is clicked elsewhere. */
const entered = new Map<Element, string>();
const mostEntered = 3;

/** Fields that were found to have no form, so that it is not looked for at each key. A click may bring a Save button. */
let formless = new WeakSet<Element>();

const saveWords =
  /\b(save|submit|send|update|create|apply|confirm|publish|post|guardar|enviar|salvar|enregistrer|envoyer|valider|speichern|senden|absenden)\b|保存|提交|送信|登録|저장|제출|حفظ|إرسال/i;
const buttons = 'button, input[type=submit], input[type=button], input[type=image], [role=button]';

const stateOf = (element: Element): string => JSON.stringify(readField(element)?.value) ?? '';

function saves(button: Element): boolean {
  const { host } = button.getRootNode() as Partial<ShadowRoot>;
  const name = [button.textContent || host?.textContent, button.ariaLabel, button.getAttribute('value')].join(
    ' ',
  );
  return (
    saveWords.test(name) ||
    (host ?? button).matches('form :is([type=submit], [type=image], button:not([type]))')
  );
}

/** The form that a field is saved with. A search box, a filter and a row's checkbox have none. */
function formOf(field: Element): Element | undefined {
  if (flatClosest(field, 'search, [role=search], [type=search], [role=searchbox]')) return undefined;
  if (
    field.matches('[type=checkbox], [role=checkbox]') &&
    flatClosest(field, 'td:first-child, th:first-child, [role=row] > :first-child')
  )
    return undefined;
  const form = (field as HTMLInputElement).form ?? flatClosest(field, 'form');
  const canSave = (around: Element): boolean => flatQuery(around, buttons).some(saves);
  if (form) {
    const hasOwnButton = [...((form as HTMLFormElement).elements ?? [])].some((element) =>
      element.matches('[type=submit]'),
    );
    const dialog = flatClosest(form, 'dialog, [role=dialog]');
    return dialog ?? (hasOwnButton || form.matches('[method=post i]') || canSave(form) ? form : undefined);
  }
  for (let around = flatParent(field); around; around = flatParent(around)) {
    // A field beside a table filters it.
    if (flatQuery(around, 'table, [role=grid]').some((table) => !flatContains(table, field)))
      return undefined;
    if (canSave(around)) return around;
  }
  return undefined;
}

function noteEdit(element: Element, before: string): void {
  for (const field of edits.keys()) if (!field.isConnected) edits.delete(field);
  const known = edits.get(element);
  if (known && !known.wasSent) return;
  if (formless.has(element)) return;
  const form = formOf(element);
  if (form) edits.set(element, { before, form });
  else formless.add(element);
}

function checkEntered(): void {
  for (const [element, before] of entered) {
    const now = element.isConnected ? stateOf(element) : before;
    if (now !== before) noteEdit(element, before);
    entered.set(element, now);
  }
}

/** Runs a fill, and counts it as an edit. */
export async function asEdit(element: Element, fill: () => Promise<unknown>): Promise<void> {
  const before = stateOf(element);
  try {
    await fill();
  } finally {
    if (element.isConnected && stateOf(element) !== before) noteEdit(element, before);
  }
}

function noteSent(by: Element): void {
  checkEntered();
  // A form that clears itself once it is sent has not been edited again.
  entered.clear();
  for (const edit of edits.values())
    if (flatContains(edit.form, by) || edit.form === (by as HTMLButtonElement).form) edit.wasSent = true;
}

/** Starts to follow the visitor's edits, and the saves that end them. */
export function watchEdits(): void {
  const listen = (types: string[], handle: (path: Element[], event: Event) => void): void => {
    const listener = (event: Event): void => {
      const path = event.composedPath().filter((node) => node instanceof Element);
      if (!path.some(({ localName }) => localName === 'agent-chat' || localName === 'agent-inspector'))
        handle(path, event);
    };
    for (const type of types) addEventListener(type, listener, { capture: true, passive: true });
  };
  const fieldIn = (path: Element[]): Element | undefined => path.slice(0, 5).find(readField);

  listen(['focusin', 'pointerdown', 'keydown', 'beforeinput'], (path, { type }) => {
    // What has changed between two of the visitor's actions, as when data arrives, is not their edit.
    if (type !== 'focusin') for (const element of entered.keys()) entered.set(element, stateOf(element));
    const element = fieldIn(path);
    if (element && !entered.has(element)) entered.set(element, stateOf(element));
    if (entered.size > mostEntered) entered.delete(entered.keys().next().value as Element);
  });
  listen(['input', 'change'], (path) => {
    const element = fieldIn(path);
    if (element && entered.has(element)) checkEntered();
    else if (element && !edits.has(element)) noteEdit(element, '');
  });
  listen(['click', 'keyup'], (path, { type }) => {
    // The page's own handlers, and the render that follows them, come first.
    if (entered.size) for (const delayMs of [0, 300]) setTimeout(checkEntered, delayMs);
    if (type === 'click') formless = new WeakSet();
    const button = type === 'click' && path.find((element) => element.matches(buttons));
    if (button && saves(button)) noteSent(button);
  });
  listen(['submit'], ([form]) => form && noteSent(form));
  listen(['reset'], ([form]) => {
    for (const [field, edit] of edits) if (edit.form === form) edits.delete(field);
  });
}

/** A form that was sent and now shows an error was not saved. */
function showsError(form: Element): boolean {
  const errors = flatQuery(form, '[aria-invalid=true], :user-invalid, [role=alert]').filter(isRendered);
  return errors.some(
    (error) => !error.matches('[role=alert]') || /error|danger|invalid/i.test(error.className),
  );
}

/** The forms that hold changes which were not saved. */
export function unsavedForms(): Element[] {
  const changed = [...edits].filter(([field, { before }]) => field.isConnected && stateOf(field) !== before);
  const forms = (sent: boolean): Element[] => [
    ...new Set(changed.flatMap(([, { form, wasSent }]) => (!!wasSent === sent ? form : []))),
  ];
  return [...forms(false), ...forms(true).filter(showsError)].filter(isRendered);
}

/** The question to return before leaving these forms, or nothing once the visitor has agreed. Throws if they have not. */
export function askToLeave(forms: Element[], { ask, answers }: ToolContext): ToolQuestion | undefined {
  const { unsaved, leave, stay, stayed } = words();
  const answer = answers.at(-1);
  if (answer === undefined) return forms.length ? ask(unsaved, [stay, leave]) : undefined;
  if (answer === leave) return undefined;
  throw new ToolError(`${stayed} ${words().quote(answer)}`);
}
