import { ToolError } from '../../../sdk/index.js';
import { isDisabled, isOn, tidy } from './appearance.js';

/** Text, a box's state, or the labels of several chosen options. */
export type FieldValue = string | boolean | string[];

export interface Field {
  /**
   * An input's `type`, or `textarea`, `select`, `multiselect`, `combobox`, `checkbox`, `switch`, `radiogroup`,
   * `slider` or `number`. `radio` is a button that its label does not tell from the rest of its group.
   */
  kind: string;
  value: FieldValue;
  /** The labels that can be chosen, if they are known without opening the field. */
  options?: string[];
  /** How to write a value, such as `YYYY-MM-DD` or `0 to 10`. */
  format?: string;
  /** Other elements that belong to this field, such as a group's radio buttons. They are not fields of their own. */
  parts?: Element[];
  disabled: boolean;
  readOnly: boolean;
  required: boolean;
  invalid: boolean;
}

/** A field as it is now, and how to operate it. Each kind of field has a function that makes one. */
export interface Control<Value extends FieldValue = FieldValue> {
  field: Field;
  /** What the field will show for a value that the model gave. Throws `ToolError`, and touches nothing. */
  preview(value: unknown): Value;
  /** Acts as a visitor would. It gives true if the widget confirmed a choice that it shows in other words. */
  fill(value: Value, signal: AbortSignal): unknown;
  /** Whether what the field shows is the value in the page's own format. */
  isSame?(shown: Value, wanted: Value): boolean;
}

export function statesOf(element: Element): Pick<Field, 'disabled' | 'readOnly' | 'required' | 'invalid'> {
  const { readOnly, required, validity, willValidate } = element as Partial<HTMLInputElement>;
  return {
    disabled: isDisabled(element),
    readOnly: readOnly === true || isOn(element, 'readonly'),
    required: required === true || isOn(element, 'required'),
    // An empty field that is required says so already.
    invalid: isOn(element, 'invalid') || Boolean(willValidate && !validity?.valid && !validity?.valueMissing),
  };
}

export const quote = (value: unknown): string => JSON.stringify(value)?.slice(0, 200) ?? 'nothing';

export function asText(value: unknown): string {
  if (typeof value === 'string' || Number.isFinite(value)) return String(value);
  throw new ToolError(`This field takes one text or number, not ${quote(value)}.`);
}

export function asNumber(value: unknown): number {
  const text = asText(value).trim();
  if (!/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) || !Number.isFinite(Number(text)))
    throw new ToolError(`This field takes a number such as 12.5, not ${quote(value)}.`);
  return Number(text);
}

/** The labels for a field that takes several. Empty text clears it. */
export const asList = (value: unknown): string[] =>
  [...new Set([value].flat().map(asText).map(tidy))].filter(Boolean);

export const fold = (label: string): string => tidy(label).normalize().toLowerCase();

const choicesShown = 40;

export function noSuchOption(wanted: string, labels: string[]): ToolError {
  const distinct = [...new Set(labels)];
  // In a long list, those that contain the text come first, so that they are not cut off.
  const isLike = (label: string): number => Number(fold(label).includes(fold(wanted)));
  if (distinct.length > choicesShown) distinct.sort((a, b) => isLike(b) - isLike(a));
  const rest = distinct.length > choicesShown ? `, and ${distinct.length - choicesShown} more` : '';
  const choices = distinct.slice(0, choicesShown).map(quote).join(', ');
  return new ToolError(
    `There is no option ${quote(wanted)}. ${choices ? `The options are ${choices}${rest}.` : 'The field offers none.'}`,
  );
}

export interface Option {
  element: Element;
  label: string;
}

/** The one option with this label, where only case and spacing may differ. Throws if it is disabled or there are two. */
export function findOption(options: Option[], wanted: string): Option | undefined {
  const alike = options.filter(({ label }) => fold(label) === fold(wanted));
  const exact = alike.filter(({ label }) => label === tidy(wanted));
  const matches = exact.length ? exact : alike;
  const usable = matches.filter(({ element }) => !isDisabled(element));
  if (matches.length && !usable.length) throw new ToolError(`The option ${quote(wanted)} is disabled.`);
  if (usable.length > 1)
    throw new ToolError(
      `${usable.length} options are called ${quote(wanted)}. Ask the visitor to choose one.`,
    );
  return usable[0];
}

export const usableLabels = (options: Option[]): string[] =>
  options.filter(({ element, label }) => label && !isDisabled(element)).map(({ label }) => label);

export function requireOption(options: Option[], wanted: string): Option {
  const option = findOption(options, wanted);
  if (!option) throw noSuchOption(wanted, usableLabels(options));
  return option;
}

/** The labels of the wanted options, in the order of the list. */
export function requireLabels(options: Option[], value: unknown): string[] {
  const chosen = asList(value).map((label) => requireOption(options, label));
  return options.filter((option) => chosen.includes(option)).map(({ label }) => label);
}
