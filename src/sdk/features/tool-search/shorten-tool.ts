import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { describeTools } from '../../kernel/turn/prompt/describe-tools.js';
import { estimateTokens, startOf } from '../../kernel/turn/prompt/shorten.js';
import { alternativesOf } from '../../tools/normalise-schema.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { listIn, mapParts, pick } from '../../tools/schema-keywords.js';

// One generated tool can be longer than twenty others. Only its description for the model is shortened: calls and plans
// are checked against the whole of its schemas.

/** In tokens. The page's own tools get more, since their words were written for a model. */
const roomFor = ({ definition }: RegisteredTool): number => (definition.origin ? 500 : 1500);

/** What each try keeps: characters of the description and of each argument's, then levels and fields of the schemas. */
const tries = [
  { words: 600, argumentWords: 200, argumentDepth: 6, resultDepth: 3, fields: 40 },
  { words: 300, argumentWords: 100, argumentDepth: 6, resultDepth: 2, fields: 30 },
  { words: 300, argumentWords: 80, argumentDepth: 4, resultDepth: 1, fields: 30 },
  { words: 200, argumentWords: 50, argumentDepth: 4, resultDepth: 1, fields: 15 },
  { words: 200, argumentWords: 0, argumentDepth: 3, resultDepth: 1, fields: 15 },
  { words: 200, argumentWords: 0, argumentDepth: 1, resultDepth: 0, fields: 0 },
];
type Try = (typeof tries)[number];

/** A longer list of choices is left to the error that a wrong one gets. */
const mostChoices = 30;

export const costOf = (tools: RegisteredTool[]): number => estimateTokens(describeTools(tools));

const known = new WeakMap<RegisteredTool, RegisteredTool>();

/** The tool itself if it fits, or else a copy to describe in its place. Every argument is kept. */
export function shortenTool(tool: RegisteredTool): RegisteredTool {
  let short = known.get(tool);
  if (short) return short;
  short = tool;
  // Writing out a huge result type only to measure it would be the slowest step of a request.
  let isTooLong = estimateTokens(tool.output?.json ?? {}) > 4 * roomFor(tool);
  for (const kept of tries) {
    if (!isTooLong && costOf([short]) <= roomFor(tool)) break;
    isTooLong = false;
    const { definition, input, output } = tool;
    short = {
      ...tool,
      definition: { ...definition, description: cut(definition.description.trim(), kept.words) },
      input: { ...input, json: shortenArguments(input.json, kept.argumentDepth, kept) as JsonObject },
      output: output && { ...output, json: outline(output.json, kept.resultDepth, kept) },
    };
  }
  known.set(tool, short);
  return short;
}

/** Ends at a sentence where it can. A link keeps only its words. */
function cut(whole: string, length: number): string {
  const text = whole.replace(/\]\(https?:[^\s()]{1,300}\)/g, ']');
  if (text.length <= length) return text;
  const start = startOf(text, length);
  const end = Math.max(start.lastIndexOf('. ') + 1, start.lastIndexOf('\n'));
  return `${end > length / 3 ? start.slice(0, end).trimEnd() : start}…`;
}

/** `depth` counts fields and items, so each side of a union keeps its arguments. */
function shortenArguments(schema: Json, depth: number, kept: Try): Json {
  if (!isObject(schema)) return schema;
  // A condition that lost some of its parts would say something else.
  const rest = pick(schema, (keyword) => !/^(description|examples?|\$defs|not|if|then|else)$/.test(keyword));
  const { description } = schema;
  if (listIn(rest.enum).length > mostChoices) delete rest.enum;
  const types = [...new Set(alternativesOf(schema).flatMap(({ type }) => type ?? []))];
  const short =
    depth > 0 && !schema.$ref
      ? mapParts(rest, (part, keyword) => shortenArguments(part, depth - Number(!/Of$/.test(keyword)), kept))
      : { ...pick(rest, (keyword) => /^(enum|format|default)$/.test(keyword)), ...anyOfType(types) };
  const words = kept.argumentWords && description && cut(String(description), kept.argumentWords);
  return words ? { ...short, description: words } : short;
}

/** Providers refuse a list with no `items`. */
function anyOfType([type, ...others]: Json[]): JsonObject {
  if (!type) return {};
  const types = [type, ...others];
  return { type: others.length ? types : type, ...(types.includes('array') && { items: {} }) };
}

const isLink = ([name]: [string, Json]): number => Number(/(ur[il]|href|links?)$/i.test(name));

/** A result's fields and their types. Links are the first to be left out, and `…` stands for them. */
function outline(schema: Json | undefined, depth: number, kept: Try): JsonObject {
  const sides = alternativesOf(schema).slice(0, 4);
  const anyOf = sides.map(({ type, items, properties, required = [], enum: choices }): JsonObject => {
    if (items && depth >= 0) return { type: 'array', items: outline(items, depth - 0.1, kept) };
    if (!isObject(properties) || depth <= 0)
      return { ...(type && { type }), ...(choices && listIn(choices).length <= 6 && { enum: choices }) };
    const all = Object.entries(properties);
    const chosen = all.length > kept.fields ? [...all].sort((a, b) => isLink(a) - isLink(b)) : all;
    // A wrapper such as `{ total, items }` is of no use without what it wraps.
    const inner = depth - (all.length <= 4 ? 0.4 : 1);
    const fields = chosen.slice(0, kept.fields).map(([name, field]) => [name, outline(field, inner, kept)]);
    if (fields.length < all.length) fields.push(['…', {}]);
    return { type: 'object', properties: Object.fromEntries(fields), required };
  });
  return anyOf.length === 1 ? (anyOf[0] as JsonObject) : { anyOf };
}
