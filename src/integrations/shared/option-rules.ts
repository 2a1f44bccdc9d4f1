import {
  anything,
  callable,
  checkValues,
  type Expectation,
  type Fields,
} from '../../sdk/base/expectations.js';
import { isObject } from '../../sdk/base/json.js';
import type { AgentError } from '../../sdk/index.js';

/** A rule for each option, so that none can be added to the type and left unchecked. */
export type OptionRules<Options> = Record<keyof Options, Expectation>;

export const wholeNumber = (most: number): Expectation => [
  (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most,
  `a whole number from 1 to ${most}`,
];

export const checkedElsewhere = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, anything])) as Record<Name, Expectation>;

export const rules = {
  text: [(value) => typeof value === 'string', 'text'],
  flag: [(value) => typeof value === 'boolean', 'true or false'],
  callback: callable,
  /** Up to a day, so that a few times as much still fits a timer. */
  milliseconds: wholeNumber(86_400_000),
  headers: [(value) => isObject(value) || typeof value === 'function', 'an object or a function'],
  credentials: [
    (value) => ['omit', 'same-origin', 'include'].includes(value as string),
    '"omit", "same-origin" or "include"',
  ],
  filter: [(value) => Array.isArray(value) || typeof value === 'function', 'a list of names or a function'],
  url: [
    (value) => !!webUrl(value),
    'an http or https address, which may be relative only in a page. Use headers for a user name or password',
  ],
} satisfies Record<string, Expectation>;

/**
 * The first fault of the options called `path`, in words that never repeat a value. A misspelt option is
 * one: a filter that is ignored lets every tool through.
 */
export function problemWith(path: string, given: unknown, known: Fields): string | undefined {
  const takes = `It takes: ${Object.keys(known).join(', ')}.`;
  if (!isObject(given)) return `${path} must be an object. ${takes}`;
  const stray = Object.keys(given).find((name) => !Object.hasOwn(known, name));
  if (stray !== undefined) return `${path} has no option "${stray}". ${takes}`;
  // Wherever `url` is an option, it is required, unless a `document` can take its place.
  const required = 'document' in known ? {} : { url: given.url ?? '' };
  const problem = checkValues(required, known) ?? checkValues(given, known);
  return problem && `${path}.${problem}.`;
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

type OnError = (error: AgentError) => void;

/** Reports to the site owner's `onError`, or else to the console. An error that `onError` throws is only logged. */
export async function notifyOwner(onError: OnError | undefined, error: AgentError): Promise<void> {
  try {
    if (onError) await onError(error);
    else console.warn(`agent-chat: ${error.message}`);
  } catch (thrown) {
    console.error('agent-chat: onError threw.', thrown);
  }
}
