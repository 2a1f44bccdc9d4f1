import { isObject } from '../../sdk/base/json.js';
import type { AgentError } from '../../sdk/index.js';

/** What one option must be, in words and as a test. */
export interface OptionRule {
  words: string;
  holds(value: unknown): unknown;
  isRequired?: boolean;
}

/** A rule for each option, so that none can be added to the type and left unchecked. */
export type OptionRules<Options> = Record<keyof Options, OptionRule>;

export const mustBe = (words: string, holds: OptionRule['holds']): OptionRule => ({ words, holds });

export const wholeNumber = (most: number): OptionRule =>
  mustBe(
    `a whole number from 1 to ${most}`,
    (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most,
  );

const isFunction = (value: unknown): boolean => typeof value === 'function';

export const rules = {
  text: mustBe('text', (value) => typeof value === 'string'),
  flag: mustBe('true or false', (value) => typeof value === 'boolean'),
  callback: mustBe('a function', isFunction),
  /** Up to a day, so that a few times as much still fits a timer. */
  milliseconds: wholeNumber(86_400_000),
  headers: mustBe('an object or a function', (value) => isObject(value) || isFunction(value)),
  filter: mustBe('a list of names or a function', (value) => Array.isArray(value) || isFunction(value)),
  url: {
    words:
      'an http or https address, which may be relative only in a page. Use headers for a user name or password',
    holds: (value) => webUrl(value),
    isRequired: true,
  },
  checkedElsewhere: mustBe('anything', () => true),
} satisfies Record<string, OptionRule>;

/**
 * The first fault of the options called `path`, in words that never repeat a value. A misspelt option is
 * one: a filter that is ignored lets every tool through.
 */
export function problemWith(
  path: string,
  given: unknown,
  known: Record<string, OptionRule>,
): string | undefined {
  const takes = `It takes: ${Object.keys(known).join(', ')}.`;
  if (!isObject(given)) return `${path} must be an object. ${takes}`;
  const stray = Object.keys(given).find((name) => !Object.hasOwn(known, name));
  if (stray !== undefined) return `${path} has no option "${stray}". ${takes}`;
  for (const [name, { words, holds, isRequired }] of Object.entries(known)) {
    if ((given[name] !== undefined || isRequired) && !holds(given[name]))
      return `${path}.${name} must be ${words}.`;
  }
  return undefined;
}

/** An http or https address with no credentials in it, or nothing. By default it is relative to the page. */
export function webUrl(
  address: unknown,
  base: string | undefined = globalThis.document?.baseURI ?? globalThis.location?.href,
): URL | undefined {
  if (!address || !(typeof address === 'string' || address instanceof URL)) return undefined;
  try {
    const url = new URL(address, base);
    return /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Reports to the site owner's `onError`, or else to the console. An error that `onError` throws is only logged. */
export async function notifyOwner(
  onError: ((error: AgentError) => void) | undefined,
  error: AgentError,
): Promise<void> {
  try {
    if (onError) await onError(error);
    else console.warn(`agent-chat: ${error.message}`);
  } catch (thrown) {
    console.error('agent-chat: onError threw.', thrown);
  }
}
