import { isOn, isRendered, textOf } from './appearance.js';
import { frameOf, isPlaceholder, textsIn } from './chips.js';
import { fold, type Option } from './field.js';
import { flatQuery, referenced } from './flat-tree.js';
import { isPartial, isSelected, optionsIn } from './listbox.js';

const lists = '[role=listbox], [role=tree]';
const typeable = 'input:read-write:not([aria-readonly=true])';

/** Several choices may be shown in any order, and as one text with commas. */
export function isSameChoice(shown: string | string[], wanted: string | string[]): boolean {
  const joined = (value: string | string[]): string => fold([value].flat().join());
  const sorted = (value: string | string[]): string => joined(value).split(/ ?, ?/).sort().join();
  return Array.isArray(wanted) ? sorted(shown) === sorted(wanted) : joined(shown) === joined(wanted);
}

/**
 * A live view of a `combobox`, a button that opens a `listbox`, or a `listbox` that is always open.
 * It keeps no part, since a widget makes and replaces them as it goes.
 */
export class Chooser {
  readonly input?: HTMLInputElement;
  readonly isList: boolean;
  #otherLists?: Element[];

  constructor(readonly element: Element) {
    this.input = element instanceof HTMLInputElement ? element : undefined;
    this.isList = element.role === 'listbox';
  }

  /** Call before opening. If the widget does not name its list, that is the one which appears from now on. */
  expectList(): void {
    this.#otherLists ??= flatQuery(document, lists).filter(isRendered);
  }

  get #popups(): Element[] {
    return [...referenced(this.element, 'aria-controls'), ...referenced(this.element, 'aria-owns')];
  }

  get list(): Element | undefined {
    if (this.isList) return this.element;
    const [named] = this.#popups.flatMap((popup) => (popup.matches(lists) ? popup : flatQuery(popup, lists)));
    const others = this.#otherLists;
    if (named || !others) return named;
    return flatQuery(document, lists).find((list) => isRendered(list) && !others.includes(list));
  }

  get options(): Option[] {
    const { list } = this;
    return list ? optionsIn(list) : [];
  }

  get isOpen(): boolean {
    const { element } = this;
    return element.hasAttribute('aria-expanded') ? isOn(element, 'expanded') : isRendered(this.list ?? null);
  }

  get isMultiple(): boolean {
    return this.list?.getAttribute('aria-multiselectable') === 'true';
  }

  /** Where to type a filter: the field itself, or a box in its popup. */
  get searchBox(): HTMLInputElement | undefined {
    const box = this.element.matches(typeable)
      ? this.element
      : this.#popups.flatMap((popup) => flatQuery(popup, typeable))[0];
    return box as HTMLInputElement | undefined;
  }

  /** Whether `options` is all that the field offers, which it is not in a filtered or a virtual list. */
  get hasAllOptions(): boolean {
    const { list, options } = this;
    if (!list || !options.length || this.searchBox || isPartial(list)) return false;
    return options.every(({ element }) => element.role === 'option');
  }

  get #texts(): Element[] {
    return this.input ? textsIn(frameOf(this.input), this.input) : [];
  }

  /** What shows the choice beside an input: one value, or a chip for each. */
  get chips(): Element[] {
    return this.#texts.filter((text) => !isPlaceholder(text));
  }

  get placeholders(): Element[] {
    return this.#texts.filter(isPlaceholder);
  }

  /** The labels of the options that say they are selected. In some single lists that means only highlighted. */
  get marked(): string[] {
    return this.options.filter(isSelected).map(({ label }) => label);
  }

  /** The labels of what is chosen, apart from any text that has been typed. */
  get picked(): string[] {
    const { element, input } = this;
    if (this.isList || (this.isMultiple && this.hasAllOptions)) return this.marked;
    return (input ? this.chips : textsIn(element, element)).map((chip) => textOf(chip, `${lists}, button`));
  }

  /** What a visitor takes to be the field's value. */
  get shown(): string[] {
    const { input, picked } = this;
    const isTextFirst = !picked.length || (input === this.searchBox && !this.isOpen);
    return input?.value && isTextFirst && !(this.isMultiple && this.hasAllOptions) ? [input.value] : picked;
  }

  /** How many choices a last chip such as "+2" stands for. */
  get foldedCount(): number {
    return Number(/^\+ ?(\d{1,3})\D*$/.exec(this.picked.at(-1) ?? '')?.[1] ?? 0);
  }
}
