import { AgentError } from '../errors.js';
import { isObject, type Json, mapValues } from '../json.js';
import { shapeOfValue } from '../tools/shape.js';

/** Anything that looks meant as a reference, so that a malformed one is an error and never literal text. */
const candidates = /\{\{\s*([A-Za-z_][^{}]*)\}\}/g;
const rootPattern = /^[A-Za-z_][\w-]*/;
const segmentPattern = /\.([^.[\]|+*()]+)|\[(-?\d+|\*)\]|\["([^"]*)"\]|\['([^']*)'\]/gy;

export const everyItem = Symbol('*');
type Segment = string | number | typeof everyItem;

export interface Reference {
  text: string;
  /** A step's id, or `item`. */
  root: string;
  /** Absent if the reference is malformed. */
  path?: Segment[];
  /** Where it stands in the value that holds it. */
  at: string[];
}

export function referencesIn(value: Json | undefined, at: string[] = []): Reference[] {
  if (typeof value === 'string') {
    return [...value.matchAll(candidates)].map(([text, inner = '']) => ({
      text,
      at,
      ...parse(inner.trim()),
    }));
  }
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => referencesIn(item, [...at, key]));
}

/** The reference that a value consists of. It keeps its result's type, as one inside text does not. */
export function wholeReference(value: Json | undefined): Reference | undefined {
  return typeof value === 'string'
    ? referencesIn(value).find(({ text }) => text === value.trim())
    : undefined;
}

function parse(inner: string): Pick<Reference, 'root' | 'path'> {
  const root = rootPattern.exec(inner)?.[0] ?? '';
  const matches = [...inner.slice(root.length).matchAll(segmentPattern)];
  if (root + matches.map(([text]) => text).join('') !== inner) return { root };
  const path = matches.map(([, key, index, doubleQuoted, singleQuoted]): Segment => {
    if (index) return index === '*' ? everyItem : Number(index);
    return key ?? doubleQuoted ?? singleQuoted ?? '';
  });
  return { root, path };
}

export type Results = ReadonlyMap<string, Json>;

/** The results, with the item of a `forEach` if there is one. */
export function withItem(results: Results, item: Json | undefined): Results {
  return item === undefined ? results : new Map([...results, ['item', item]]);
}

/** Replaces references once: braces inside a result are data. Throws if one does not resolve. */
export function expand(value: Json, results: Results): Json {
  if (Array.isArray(value)) return value.map((item) => expand(item, results));
  if (isObject(value)) return mapValues(value, (item) => expand(item, results));
  if (typeof value !== 'string') return value;
  const whole = wholeReference(value);
  return whole ? resolve(whole.text, results) : expandText(value, results);
}

export function expandText(
  text: string,
  results: Results,
  write: (value: Json) => string = JSON.stringify,
): string {
  return text.replace(candidates, (reference) => {
    const value = resolve(reference, results);
    return typeof value === 'string' ? value : write(value);
  });
}

function resolve(text: string, results: Results): Json {
  const { root, path } = parse(text.slice(2, -2).trim());
  const start = results.get(root);
  const value = start === undefined || !path ? undefined : follow(start, path);
  if (value !== undefined) return value;
  const shape = start === undefined ? 'has no result' : `is ${shapeOfValue(start).slice(0, 1000)}`;
  throw new AgentError('unresolved_reference', `${text} does not resolve: ${root} ${shape}.`);
}

function follow(value: Json | undefined, [segment, ...rest]: Segment[]): Json | undefined {
  if (segment === undefined) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  if (segment === everyItem) {
    if (!Array.isArray(value)) return undefined;
    const items = value.map((item) => follow(item, rest));
    if (items.includes(undefined)) return undefined;
    return (rest.includes(everyItem) ? items.flat() : items) as Json[];
  }
  if (typeof segment === 'number' && Array.isArray(value)) return follow(value.at(segment), rest);
  return Object.hasOwn(value, segment) ? follow(Reflect.get(value, segment), rest) : undefined;
}
