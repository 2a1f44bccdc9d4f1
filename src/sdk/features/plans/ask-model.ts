import { AgentError } from '../../base/errors.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { estimateTokens } from '../../kernel/turn/prompt/shorten.js';
import type { Answer } from './script/contract.js';

/**
 * The outcome of an `askModel`, which never sees its data cut short. Data of more than `tokens` goes in parts, a call
 * for each. Their answers are joined if they are lists of any length; otherwise one more call combines them.
 * `ask` gives the outcome of one call, or else what has to run for it.
 */
export function answerInParts<Wanted>(
  args: JsonObject,
  tokens: number,
  ask: (args: JsonObject, pathSuffix: string) => Answer | Wanted[],
): Answer | Wanted[] {
  const { data = null, schema, tools: _, ...rest } = args;
  const parts = split(data, tokens);
  if (parts.length === 1) return ask(args, '');

  const outcomes = parts.map((part, at) =>
    ask({ ...args, data: part, part: [at + 1, parts.length] }, `#${at}`),
  );
  const wanted = outcomes.flatMap((outcome) => (Array.isArray(outcome) ? outcome : []));
  if (wanted.length) return wanted;
  const answers = outcomes as Answer[];
  const failure = answers.find(({ kind }) => kind === 'failure');
  if (failure) return failure;
  const values = answers.map((answer) => (answer.kind === 'value' ? answer.value : null));
  if (isObject(schema) && schema.type === 'array' && !schema.maxItems && !schema.uniqueItems)
    return { ...(answers[0] as Answer), kind: 'value', value: values.flat() };
  if (estimateTokens(values) > tokens) throw tooLarge('the answers for its parts');
  return ask({ ...rest, ...(schema && { schema }), data: values, tools: [], combines: true }, '#all');
}

function tooLarge(what: string): AgentError {
  return new AgentError(
    'data_too_large',
    `askModel cannot read ${what} at once. Give it a list of smaller items, or only the fields that it needs.`,
  );
}

/** A list is cut between items, and a text between lines or else words. An object is cut at its one large field. */
function split(data: Json, tokens: number): Json[] {
  if (estimateTokens(data) <= tokens) return [data];
  if (Array.isArray(data)) return pack(data, tokens);
  if (typeof data === 'string') {
    const pieces = data
      .split(/(?<=\n)/)
      .flatMap((line) =>
        estimateTokens(line) > tokens ? (line.match(/[^\s。]{1,200}[\s。]?|[\s。]/gu) ?? []) : line,
      );
    return pack(pieces, tokens).map((part) => part.join(''));
  }
  const [key = '', largest = null] =
    Object.entries(data as JsonObject).sort(([, a], [, b]) => estimateTokens(b) - estimateTokens(a))[0] ?? [];
  const room = tokens - estimateTokens({ ...(data as JsonObject), [key]: null });
  if (!isObject(data) || room < tokens / 2) throw tooLarge('this data');
  return split(largest, room).map((part) => ({ ...data, [key]: part }));
}

function pack<Item extends Json>(items: Item[], tokens: number): Item[][] {
  const parts: Item[][] = [];
  let left = -1;
  for (const item of items) {
    const size = estimateTokens(item) + 1;
    if (size > tokens) throw tooLarge('one item of this list');
    if (size > left) {
      parts.push([]);
      left = tokens;
    }
    parts.at(-1)?.push(item);
    left -= size;
  }
  return parts;
}
