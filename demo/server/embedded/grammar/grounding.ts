// A small model fills every argument with something. These rules leave it only what was said.
import { type Conversation, currentExchange } from '../chat/conversation.js';
import type { Schema } from '../chat/request.js';
import { isName, stemsOf } from './shortlist.js';

const numberWords = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const calendarWords =
  /\b(january|february|march|april|may|june|july|august|september|october|november|december|(?<!-)20\d\d)\b/i;
const quotationsNamesAndCodes =
  /["“]([^"”]+)["”]|\b[A-Za-z]+-?\d[\w-]*|(?<=\w,? )[A-Z][\w-]+(?: [A-Z][\w-]+)*/g;
const mostEarlierValues = 40;

/** Whether the text refers to something that came before it. */
export const pointsBack = (text: string) =>
  /\b(there|it|its|they|them|their|that|those|these|each|same|he|him|his|she|her|hers)\b/i.test(text);

/** Text values of earlier results, in fields called `field` or `name`. */
function earlierValues({ entries }: Conversation, field: string): string[] {
  const values = new Set<string>();
  const collect = (key: string, value: unknown) => {
    if (typeof value === 'string' && (key === field || (key === 'name' && field !== 'id'))) values.add(value);
    return value;
  };
  for (const entry of entries) if (entry.role === 'tool') JSON.stringify(entry.result, collect);
  return [...values].slice(-mostEarlierValues);
}

/** The options with the largest share of their words in the clause, if that is at least half. */
function modesIn(clause: string, options: unknown[]): unknown[] {
  const said = stemsOf(clause);
  const shares = options.map((option) => {
    const stems = [...stemsOf(String(option))];
    return stems.filter((stem) => said.has(stem)).length / (stems.length || 1);
  });
  return options.filter((_, index) => shares[index] === Math.max(0.5, ...shares));
}

/** The values that an argument may take in a step for `clause`, or `undefined` if any will do. */
export function groundedValues(
  name: string,
  schema: Schema,
  clause: string,
  conversation: Conversation,
): unknown[] | undefined {
  const { request } = currentExchange(conversation);
  const lower = request.toLowerCase();
  const earlier = pointsBack(clause) ? earlierValues(conversation, name) : [];

  if (schema.enum?.every(isName)) {
    return schema.enum
      .map(String)
      .filter((value) => lower.includes(value.toLowerCase()) || earlier.includes(value));
  }
  if (schema.enum) {
    const modes = modesIn(clause, schema.enum);
    // An order can be asked for in many words, and unlike a filter it hides nothing.
    return modes.length === 0 && /^(sort|order)/.test(name) ? undefined : modes;
  }
  if (schema.type === 'integer' || schema.type === 'number') {
    const { minimum = -Infinity, maximum = Infinity } = schema;
    return (clause.toLowerCase().match(/[a-z]+|\d+(\.\d+)?/g) ?? [])
      .map((word) => (numberWords.includes(word) ? numberWords.indexOf(word) : Number(word)))
      .filter((number) => number >= minimum && number <= maximum);
  }
  if (schema.type !== 'string') return undefined;

  if (schema.format === 'date' || name === 'month') {
    if (calendarWords.test(request)) return undefined;
    // The status block gives the ranges that have names, such as "Last month: … to …".
    return [...conversation.setting.matchAll(/(\w+ \w+): ([\d-]{10}) to ([\d-]{10})/g)]
      .filter(([, label = '']) => lower.includes(label.toLowerCase()))
      .map(([, , from = '', to]) =>
        name === 'month' ? from.slice(0, 7) : /^(to|end|until)/.test(name) ? to : from,
      );
  }

  // A name that some tool lists as an option belongs to that argument, not to a free one.
  const options = conversation.tools.flatMap(({ parameters }) =>
    Object.values(parameters?.properties ?? {}).flatMap((part) => part.enum ?? []),
  );
  const said = [...request.matchAll(quotationsNamesAndCodes)].map(([whole, quoted]) => quoted ?? whole);
  return [...said, ...earlier].filter((value) => !options.includes(value) && !calendarWords.test(value));
}
