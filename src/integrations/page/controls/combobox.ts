import { ToolError } from '../../../sdk/index.js';
import { isOn, isRendered, textOf } from './appearance.js';
import { chipsIn, frameOf } from './combobox-value.js';
import {
  asList,
  type Control,
  findOption,
  fold,
  noSuchOption,
  type Option,
  quote,
  requireLabels,
  statesOf,
  usableLabels,
} from './field.js';
import { flatClosest, flatQuery, focusedElement, referenced } from './flat-tree.js';
import { blur, commit, focus, pick, pressKey, replaceText } from './gestures.js';
import { isPartial, isSelected, optionsIn, scrollTo } from './listbox.js';
import { isLoading, waitFor } from './settle.js';

const lists = '[role=listbox], [role=tree]';
const searchMs = 2000;
const loadingMs = 8000;

const has = (labels: string[], label: string): boolean => labels.some((each) => fold(each) === fold(label));

/** Several choices may be shown in any order, and as one text with commas. */
function isSame(shown: string | string[], wanted: string | string[]): boolean {
  const sorted = (value: string | string[]): string =>
    fold([value].flat().join(',')).split(/ ?, ?/).sort().join();
  return Array.isArray(wanted)
    ? sorted(shown) === sorted(wanted)
    : fold([shown].flat().join()) === fold(wanted);
}

/** A `combobox`, a button that opens a `listbox`, or a `listbox` that is always open. */
class Chooser {
  readonly input?: HTMLInputElement;
  readonly isList: boolean;
  /** The lists that were open before this one, for a widget that does not name its own. */
  #others?: Element[];

  constructor(readonly element: Element) {
    this.input = element instanceof HTMLInputElement ? element : undefined;
    this.isList = element.role === 'listbox';
  }

  get popups(): Element[] {
    return [...referenced(this.element, 'aria-controls'), ...referenced(this.element, 'aria-owns')];
  }

  get list(): Element | undefined {
    if (this.isList) return this.element;
    const named = this.popups.flatMap((popup) => (popup.matches(lists) ? popup : flatQuery(popup, lists)));
    const others = this.#others;
    return (
      named[0] ??
      (others && flatQuery(document, lists).find((list) => isRendered(list) && !others.includes(list)))
    );
  }

  get options(): Option[] {
    const { list } = this;
    return list ? optionsIn(list) : [];
  }

  get isOpen(): boolean {
    return this.element.hasAttribute('aria-expanded')
      ? isOn(this.element, 'expanded')
      : isRendered(this.list ?? null);
  }

  get isMultiple(): boolean {
    return this.list?.getAttribute('aria-multiselectable') === 'true';
  }

  /** Where to type a filter: the field itself, or a box in its popup. */
  get searchBox(): HTMLInputElement | undefined {
    const boxes = [this.element, ...this.popups.flatMap((popup) => flatQuery(popup, 'input:read-write'))];
    return boxes.find((box) => box.matches('input:read-write')) as HTMLInputElement | undefined;
  }

  get chips(): Element[] {
    return this.input ? chipsIn(frameOf(this.input), this.input) : [];
  }

  /** The labels of what is chosen, as the field shows them. */
  get chosen(): string[] {
    const { element, input, list } = this;
    if (
      list &&
      (this.isList ||
        (this.isMultiple &&
          !this.searchBox &&
          !isPartial(list) &&
          optionsIn(list).length &&
          !this.chips.length))
    )
      return this.options.filter(isSelected).map(({ label }) => label);
    const shown = input ? this.chips : chipsIn(element, element);
    const texts = shown.map((chip) => textOf(chip, `${lists}, button`));
    return (
      input?.value && (!texts.length || !this.isOpen) && !input.readOnly
        ? [input.value]
        : texts.length
          ? texts
          : [input?.value ?? '']
    ).filter(Boolean);
  }

  async open(signal: AbortSignal): Promise<void> {
    if (this.isList || this.isOpen) return;
    this.#others ??= flatQuery(document, lists).filter(isRendered);
    pick(this.element);
    if (await waitFor(() => this.isOpen, 200, signal)) return;
    focus(this.element);
    pressKey(this.element, 'ArrowDown');
    await waitFor(() => this.isOpen, 200, signal);
  }

  /** Takes no signal, since a popup is closed after Stop too. */
  async close(): Promise<void> {
    if (this.isList) return;
    const isClosed = (): boolean => !this.isOpen;
    // Escape comes last for a text box, since it may clear the text, or close a dialog around the field.
    if (this.input && !(await waitFor(isClosed, 0))) blur();
    if (!(await waitFor(isClosed, 200))) {
      const focused = focusedElement();
      pressKey(
        focused && focused !== document.body && !flatClosest(focused, 'agent-chat') ? focused : this.element,
        'Escape',
      );
    }
    if (!(await waitFor(isClosed, 200))) pick(this.element);
    // While it fades, a popup may still hold the focus and hide the page.
    await waitFor(() => !isRendered(this.list ?? null), document.hidden ? 0 : 600);
  }

  /** Waits for options that come from a server, for longer while the field says that it is loading. */
  async #await<T>(check: () => T, timeoutMs: number, signal: AbortSignal): Promise<T | undefined> {
    const isBusy = (): boolean => isOn(this.element, 'busy') || isLoading(document);
    return (
      (await waitFor(check, timeoutMs, signal)) ??
      (await waitFor(() => check() || !isBusy(), loadingMs, signal).then(check))
    );
  }

  /** Looks in the open list, then filters it, then scrolls through it. `seen` collects the labels on offer. */
  async find(label: string, seen: Set<string>, signal: AbortSignal): Promise<Option | undefined> {
    const look = (): Option | undefined => {
      const { options } = this;
      for (const each of usableLabels(options)) seen.add(each);
      return findOption(options, label);
    };
    const scroll = async (): Promise<Option | undefined> => {
      const { list } = this;
      return list && isPartial(list) ? scrollTo(list, label, seen, signal) : undefined;
    };
    await this.open(signal);
    await this.#await(() => this.options.length, this.searchBox ? 200 : searchMs, signal);
    const box = this.searchBox;
    const hadOptions = this.options.length > 0;
    if (look() || !box) return look() ?? scroll();
    focus(box);
    replaceText(box, label);
    const filtered = (await this.#await(look, searchMs, signal)) ?? (await scroll());
    if (filtered || this.options.length) return filtered;
    // The filter may match something other than the label, or only a part of it.
    replaceText(box, hadOptions ? '' : label.slice(0, 3));
    return (await this.#await(look, hadOptions ? 300 : searchMs, signal)) ?? scroll();
  }

  async toggle(option: Option, signal: AbortSignal): Promise<void> {
    const state = (): string => JSON.stringify([this.chosen, this.isOpen]);
    const before = state();
    pick(option.element);
    await waitFor(() => state() !== before, 500, signal);
  }

  /** The options' own state is surer than the field's text, which may be shortened or joined. */
  get selected(): string[] {
    const marked = this.options.filter(isSelected).map(({ label }) => label);
    const { list } = this;
    if (!this.input && list && this.isMultiple && !isPartial(list)) return marked;
    const typed = this.searchBox?.value;
    return [...this.chosen.filter((label) => label !== typed), ...(this.isMultiple ? marked : [])];
  }

  async add(labels: string[], signal: AbortSignal): Promise<void> {
    for (const label of labels) {
      if (!this.input) await this.open(signal);
      if (has(this.selected, label)) continue;
      const seen = new Set<string>();
      const option = await this.find(label, seen, signal);
      if (option) await this.toggle(option, signal);
      else if (labels.length > 1 || !(await this.keepsText(label, [...seen], signal)))
        throw noSuchOption(label, [...seen]);
    }
  }

  /** Tries the text as it is, for a field that only suggests. Where it is part of a suggestion, that was probably meant. */
  async keepsText(text: string, suggestions: string[], signal: AbortSignal): Promise<boolean> {
    const { input } = this;
    if (!input || input.readOnly) return false;
    const isSearch = flatClosest(input, '[type=search], [enterkeyhint=search], [role=search], search');
    if (!isSearch && suggestions.some((label) => fold(label).includes(fold(text)))) return false;
    replaceText(input, text);
    commit(input);
    await this.close();
    blur();
    return !(await waitFor(() => input.value !== text || isOn(input, 'invalid'), 300, signal));
  }

  /** Takes away every choice but the wanted ones. It may take some of those too. */
  async keepOnly(wanted: string[], signal: AbortSignal): Promise<void> {
    const extras = (): string[] => [...new Set(this.selected)].filter((label) => !has(wanted, label));
    for (const label of extras()) {
      await this.open(signal);
      await waitFor(() => this.options.length, 200, signal);
      const { list } = this;
      const option =
        findOption(this.options, label) ??
        (list && isPartial(list) ? await scrollTo(list, label, new Set(), signal) : undefined);
      if (option) await this.toggle(option, signal);
    }
    // A list may leave out what is chosen. Backspace removes the last chip.
    while (this.input && this.chips.length && extras().length) {
      const count = this.chips.length;
      focus(this.input);
      pressKey(this.input, 'Backspace');
      if (!(await waitFor(() => this.chips.length < count, 500, signal))) break;
    }
  }

  async clear(signal: AbortSignal): Promise<void> {
    if (this.input?.value && !this.input.readOnly) {
      focus(this.input);
      replaceText(this.input, '');
      commit(this.input);
      return;
    }
    await this.open(signal);
    await waitFor(() => this.options.length, 200, signal);
    const blank = this.options.find(({ element }) => !textOf(element));
    await (blank ? this.toggle(blank, signal) : this.keepOnly([], signal));
  }

  async fill(wanted: string[], signal: AbortSignal): Promise<boolean> {
    try {
      if (!wanted.length) await this.clear(signal);
      // Adding comes first, since only then does a field show whether it takes several.
      await this.add(wanted, signal);
      if (wanted.length && (this.isMultiple || this.chips.length > 1)) {
        await this.keepOnly(wanted, signal);
        await this.add(wanted, signal);
      }
      await this.close();
      if (!wanted.length || isSame(this.chosen, wanted)) return false;
      await this.open(signal);
      const marked = (): string[] => this.options.filter(isSelected).map(({ label }) => label);
      return Boolean(await waitFor(() => isSame(marked(), wanted), 300, signal));
    } finally {
      await this.close();
    }
  }
}

export function combobox(element: Element): Control<string | string[]> {
  const chooser = new Chooser(element);
  const { list, options, chosen, isMultiple } = chooser;
  // What a filtered or virtual list holds now is not all that it offers, nor is what a closed popup has left behind.
  const isComplete =
    list &&
    options.length > 0 &&
    !chooser.searchBox &&
    !isPartial(list) &&
    (chooser.isList ||
      (options.every(({ element }) => element.hasAttribute('aria-selected')) && !chooser.chips.length));
  return {
    field: {
      kind: isMultiple || chosen.length > 1 ? 'multiselect' : chooser.searchBox ? 'combobox' : 'select',
      value: isMultiple || chosen.length > 1 ? chosen : (chosen[0] ?? ''),
      options: isComplete ? usableLabels(options) : undefined,
      parts: chooser.isList ? options.map((option) => option.element) : chooser.chips,
      ...statesOf(element),
      // An input is read-only where one chooses without typing.
      readOnly: isOn(element, 'readonly'),
    },
    preview(value) {
      const labels = isComplete ? requireLabels(options, value) : asList(value);
      if (isComplete && !isMultiple && labels.length > 1)
        throw new ToolError(`This field takes one option, not ${quote(value)}.`);
      return isMultiple || labels.length > 1 ? labels : (labels[0] ?? '');
    },
    fill: (value, signal) => chooser.fill(asList(value), signal),
    isSame,
  };
}
