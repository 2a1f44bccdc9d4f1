import { messageOf } from '../errors.js';
import type { Json } from '../json.js';

export const maxResultCharacters = 5_000_000;
const maxDepth = 64;

export interface Converted {
  value: Json;
  /** The first thing that JSON could not hold. A placeholder stands in its place. */
  problem?: string;
  tooLarge?: boolean;
}

/** Copies anything into plain JSON. It never throws: by now the tool's effect has happened. */
export function toJson(source: unknown): Converted {
  const ancestors = new Set<unknown>();
  let problem: string | undefined;
  let room = maxResultCharacters;

  const placeholder = (what: string, path: string, text = `[${what}]`): string => {
    problem ??= `${path} is ${what}`;
    return text;
  };

  function convert(read: () => unknown, path: string): Json | undefined {
    if (room < 0) return undefined;
    try {
      const raw = read() as { toJSON?: unknown } | undefined;
      const value: unknown = typeof raw?.toJSON === 'function' ? raw.toJSON() : raw;
      room -= typeof value === 'string' ? value.length + 3 : 4;
      if (value == null || typeof value === 'string' || typeof value === 'boolean') return value;
      if (typeof value === 'number' && Number.isFinite(value)) return value + 0;
      if (typeof value === 'number') return placeholder('not a finite number', path, String(value));
      if (typeof value === 'bigint') return placeholder('a bigint', path, String(value));
      if (typeof value !== 'object') return placeholder(`a ${typeof value}`, path);
      if (ancestors.has(value)) return placeholder('a circular reference', path);
      if (ancestors.size >= maxDepth) return placeholder('nested too deeply', path);
      ancestors.add(value);
      try {
        return convertObject(value, path);
      } finally {
        ancestors.delete(value);
      }
    } catch (error) {
      return placeholder(`unreadable (${messageOf(error)})`, path);
    }
  }

  function convertObject(object: object, path: string): Json {
    if (Array.isArray(object) || object instanceof Set || object instanceof Map) {
      const items: Json[] = [];
      for (const item of object) {
        if (room < 0) break;
        items.push(convert(() => item, `${path}[${items.length}]`) ?? null);
      }
      return items;
    }
    if (object instanceof Error) return placeholder(`an Error (${messageOf(object)})`, path);
    const kind = Object.prototype.toString.call(object).slice(8, -1);
    if (kind !== 'Object') return placeholder(`an instance of ${kind}`, path);
    const entries = Object.keys(object).map((key) => {
      room -= key.length + 3;
      return [key, convert(() => Reflect.get(object, key), `${path}.${key}`)];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  const value = convert(() => source, 'result') ?? null;
  return room < 0 ? { value: '[too large to keep]', tooLarge: true } : { value, problem };
}
