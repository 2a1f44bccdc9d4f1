import { isOn, isRendered, textOf } from './appearance.js';
import { frameOf } from './chips.js';
import { type Chooser, isSameChoice } from './chooser.js';
import { findOption, fold, noSuchOption, type Option, requireLabels, usableLabels } from './field.js';
import { flatClosest, flatQuery, focusedElement } from './flat-tree.js';
import { blur, commit, focus, pick, pressKey, replaceText } from './gestures.js';
import { isPartial, scrollTo } from './listbox.js';
import { isLoading, waitFor } from './settle.js';

/** The time that a widget has to react, a server to answer a search, and one that says it is loading. */
const reactMs = 250;
const searchMs = 2000;
const loadingMs = 8000;

const has = (labels: string[], label: string): boolean => labels.some((each) => fold(each) === fold(label));

async function open(chooser: Chooser, signal: AbortSignal): Promise<void> {
  if (chooser.isList || chooser.isOpen) return;
  chooser.expectList();
  pick(chooser.element);
  if (!(await waitFor(() => chooser.isOpen, reactMs, signal))) {
    focus(chooser.element);
    pressKey(chooser.element, 'ArrowDown');
  }
  await awaitOptions(() => chooser.options.length, chooser.searchBox ? reactMs : searchMs, signal);
}

/** Takes no signal, since a popup is closed after Stop too. */
async function close(chooser: Chooser): Promise<void> {
  if (chooser.isList) return;
  const { element, input } = chooser;
  const closesWithin = (timeoutMs: number) => waitFor(() => !chooser.isOpen, timeoutMs);
  // Leaving comes before Escape, which may clear the text or close a dialog around the field.
  if (input && !(await closesWithin(0))) blur();
  if (!(await closesWithin(reactMs))) {
    const focused = focusedElement();
    const isInPopup = focused && focused !== document.body && !flatClosest(focused, 'agent-chat');
    pressKey(isInPopup ? focused : (chooser.list ?? element), 'Escape');
  }
  if (!(await closesWithin(reactMs))) pick(element);
  // While it fades, a popup may still hold the focus and hide the page.
  await waitFor(() => !isRendered(chooser.list ?? null), document.hidden ? 0 : 600);
}

async function awaitOptions<T>(check: () => T, timeoutMs: number, signal: AbortSignal): Promise<T> {
  if (!(await waitFor(check, timeoutMs, signal)))
    await waitFor(() => check() || !isLoading(), loadingMs, signal);
  return check();
}

async function scrollFor(
  { list }: Chooser,
  label: string,
  seen: Set<string>,
  signal: AbortSignal,
): Promise<Option | undefined> {
  return list && isPartial(list) ? scrollTo(list, label, seen, signal) : undefined;
}

/** Looks in the open list, then filters it, then scrolls through it. `seen` collects the labels on offer. */
async function find(
  chooser: Chooser,
  label: string,
  seen: Set<string>,
  signal: AbortSignal,
): Promise<Option | undefined> {
  const look = (): Option | undefined => {
    const { options } = chooser;
    for (const each of usableLabels(options)) seen.add(each);
    return findOption(options, label);
  };
  await open(chooser, signal);
  const box = chooser.searchBox;
  if (look() || !box) return look() ?? scrollFor(chooser, label, seen, signal);
  const filter = async (text: string, timeoutMs: number): Promise<Option | undefined> => {
    focus(box);
    replaceText(box, text);
    return (await awaitOptions(look, timeoutMs, signal)) ?? scrollFor(chooser, label, seen, signal);
  };
  const hadOptions = seen.size > 0;
  const option = await filter(label, searchMs);
  if (option) return option;
  // A filter may match an id and not the label, or only a part of it, as in "Ada Lovelace (ada@example.com)".
  const [firstWord = label] = label.split(/[\s,]/);
  const byWord =
    firstWord !== label && !chooser.options.length ? await filter(firstWord, searchMs) : undefined;
  return byWord ?? (hadOptions ? filter('', reactMs) : undefined);
}

/** Does something that should change the choice, and tells whether it did. */
async function change(chooser: Chooser, act: () => void, signal: AbortSignal): Promise<boolean> {
  const state = (): string => JSON.stringify([chooser.shown, chooser.isOpen]);
  const before = state();
  act();
  return Boolean(await waitFor(() => state() !== before, 2 * reactMs, signal));
}

/** A tree's row also holds its expander, so there it is the label that is clicked. */
function toggle(chooser: Chooser, { element, label }: Option, signal: AbortSignal): Promise<boolean> {
  const parts = element.role === 'treeitem' ? flatQuery(element, '*') : [];
  return change(chooser, () => pick(parts.findLast((part) => textOf(part) === label) ?? element), signal);
}

/** Enters text that is no option, and tells whether the field keeps it, as one that only suggests does. */
async function keepsText(
  chooser: Chooser,
  text: string,
  seen: string[],
  signal: AbortSignal,
): Promise<boolean> {
  const { input } = chooser;
  if (!input || input !== chooser.searchBox) return false;
  // Outside a search, part of an option is a mistake, and a hidden input holds an id that only an option sets.
  const needsOption =
    seen.some((label) => fold(label).includes(fold(text))) ||
    input.parentElement?.querySelector(':scope:not(form) > input[type=hidden]');
  if (needsOption && !flatClosest(input, '[type=search], [enterkeyhint=search], [role=search], search'))
    return false;
  focus(input);
  replaceText(input, text);
  commit(input);
  await close(chooser);
  blur();
  return !(await waitFor(() => input.value !== text || isOn(input, 'invalid'), reactMs, signal));
}

async function add(chooser: Chooser, labels: string[], signal: AbortSignal): Promise<void> {
  for (const label of labels) {
    await open(chooser, signal);
    if (has(chooser.picked, label) || (chooser.isMultiple && has(chooser.marked, label))) continue;
    const seen = new Set<string>();
    const option = await find(chooser, label, seen, signal);
    if (option) await toggle(chooser, option, signal);
    else if (labels.length > 1 || !(await keepsText(chooser, label, [...seen], signal)))
      throw noSuchOption(label, [...seen]);
  }
}

/** Takes away every choice but the wanted ones. It may take some of those too. */
async function keepOnly(chooser: Chooser, wanted: string[], signal: AbortSignal): Promise<void> {
  const extras = (): string[] => chooser.picked.filter((label) => !has(wanted, label));
  for (const label of chooser.foldedCount ? [] : extras()) {
    await open(chooser, signal);
    const option = findOption(chooser.options, label) ?? (await scrollFor(chooser, label, new Set(), signal));
    if (option) await toggle(chooser, option, signal);
  }
  // A list may leave out what is chosen. Backspace removes the last chip.
  const { input } = chooser;
  const backspace = (): void => pressKey(chooser.element, 'Backspace');
  while (input && extras().length) {
    focus(input);
    if (!(await change(chooser, backspace, signal))) break;
  }
}

async function clear(chooser: Chooser, signal: AbortSignal): Promise<void> {
  const { input } = chooser;
  if (input?.value && input === chooser.searchBox) {
    focus(input);
    replaceText(input, '');
    commit(input);
    return;
  }
  await open(chooser, signal);
  const blank = chooser.options.find(({ element }) => !textOf(element));
  await (blank ? toggle(chooser, blank, signal) : keepOnly(chooser, [], signal));
  const [button] =
    input && chooser.shown.length ? flatQuery(frameOf(input), 'button[aria-label^=clear i]') : [];
  if (button) await change(chooser, () => pick(button), signal);
}

/** For a field that shows its choice in other words than the option's. */
async function confirms(chooser: Chooser, wanted: string[], signal: AbortSignal): Promise<boolean> {
  const chips = chooser.picked.slice(0, -1);
  if (chooser.foldedCount && chips.every((chip) => has(wanted, chip)))
    return chips.length + chooser.foldedCount === wanted.length;
  await open(chooser, signal);
  return isSameChoice(chooser.marked, wanted);
}

/** Makes these labels the whole choice. True if the widget then shows other words, but confirms the choice. */
export async function choose(chooser: Chooser, wanted: string[], signal: AbortSignal): Promise<boolean> {
  try {
    if (!wanted.length) {
      await clear(chooser, signal);
      return false;
    }
    await open(chooser, signal);
    if (chooser.hasAllOptions) requireLabels(chooser.options, wanted);
    // Adding comes first, since only then does a field show whether it takes several.
    await add(chooser, wanted, signal);
    if (chooser.isMultiple || chooser.chips.length > 1) {
      await keepOnly(chooser, chooser.foldedCount ? [] : wanted, signal);
      if (!isSameChoice(chooser.picked, wanted)) await add(chooser, wanted, signal);
    }
    await close(chooser);
    return !isSameChoice(chooser.shown, wanted) && (await confirms(chooser, wanted, signal));
  } finally {
    await close(chooser);
  }
}
