// A small model fills every optional argument with something. These rules leave it only what was said.
import { type Conversation, currentExchange } from './conversation.js';
import type { ChatTool, Schema } from './request.js';

const numberWords = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const monthNames =
  /\b(january|february|march|april|may|june|july|august|september|october|november|december|\d{4})\b/i;
const mostNames = 40;

interface Mentions {
  request: string;
  /** Capitalised phrases, quotations and codes in the request. */
  names: string[];
  numbers: number[];
  /** The ends of the ranges in the status block that the request calls by name, such as "last month". */
  ranges: [from: string, to: string][];
  /** Text values of earlier results, by the name of their field. */
  seen: Map<string, Set<string>>;
}

export function mentionsIn(conversation: Conversation): Mentions {
  const { request } = currentExchange(conversation);
  const lower = request.toLowerCase();
  const words = lower.split(/[^a-z\d]+/);
  const names = request.matchAll(
    /["“]([^"”]+)["”]|(?<=\w,? )[A-Z][\w-]+(?: [A-Z][\w-]+)*|\b[\w-]*\d-[\w-]+|\b[A-Za-z]+-?\d[\w-]*/g,
  );
  const ranges = conversation.setting.matchAll(/(\w+ \w+): ([\d-]{10}) to ([\d-]{10})/g);

  const seen = new Map<string, Set<string>>();
  const collect = (key: string, value: unknown) => {
    if (typeof value === 'string') seen.set(key, (seen.get(key) ?? new Set<string>()).add(value));
    return value;
  };
  for (const entry of conversation.entries) if (entry.role === 'tool') JSON.stringify(entry.result, collect);

  return {
    request,
    names: [...names].map(([whole, quoted]) => quoted ?? whole),
    numbers: words
      .map((word) => (/^\d+$/.test(word) ? Number(word) : numberWords.indexOf(word)))
      .filter((n) => n >= 0),
    ranges: [...ranges]
      .filter(([, name = '']) => lower.includes(name.toLowerCase()))
      .map(([, , from = '', to = '']) => [from, to]),
    seen,
  };
}

/** The values that an optional argument may take, or `undefined` where any that fits its schema will do. */
export function groundedValues(
  name: string,
  schema: Schema,
  tools: ChatTool[],
  mentions: Mentions,
): unknown[] | undefined {
  const { request, names, numbers, ranges, seen } = mentions;
  const earlier = [...(seen.get(name) ?? []), ...(seen.get('name') ?? [])].slice(-mostNames);
  if (schema.enum) {
    // Lower-case options are modes that the model should choose among. Capitalised ones are names.
    if (!schema.enum.every((value) => /^[A-Z]/.test(String(value)))) return undefined;
    const said = (value: string) =>
      request.toLowerCase().includes(value.toLowerCase()) || earlier.includes(value);
    return schema.enum.filter((value) => said(String(value)));
  }
  if (schema.type === 'integer' || schema.type === 'number') {
    const { minimum = -Infinity, maximum = Infinity } = schema;
    return numbers.filter((number) => number >= minimum && number <= maximum);
  }
  if (schema.type !== 'string') return undefined;
  if (/^(date|month)$/.test(schema.format ?? name)) {
    if (monthNames.test(request)) return undefined;
    return ranges.map(([from, to]) =>
      name === 'month' ? from.slice(0, 7) : /to|end|until/i.test(name) ? to : from,
    );
  }
  // A name that some tool lists as an option belongs to that argument, not to a free one.
  const options = tools.flatMap((tool) =>
    Object.values(tool.parameters?.properties ?? {}).flatMap((part) => part.enum ?? []),
  );
  return [...names, ...earlier].filter((value) => !options.includes(value) && !monthNames.test(value));
}
