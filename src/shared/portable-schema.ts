import { isObject, type Json, type JsonObject, keysOfPointer } from '../sdk/base/json.js';
import { pick } from './repair-request.js';

const keptKeywords =
  'description minimum maximum minItems maxItems minLength maxLength pattern nullable'.split(' ');
/** Some providers refuse these, so the model is told of them in the description. */
const describedKeywords = [
  'format',
  'default',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'uniqueItems',
];
const maxReferenceDepth = 16;

interface Options {
  /** How many characters inlined references may add. They can double a schema at every level. Default: three times its size. */
  maxGrowth?: number;
  /** For an unknown provider: leaves out `nullable`, which is not JSON Schema, and adds nothing to descriptions. */
  isPlain?: boolean;
}

/**
 * A copy of a JSON Schema in the keywords that every provider takes, or nothing if it nests too deeply to copy.
 * The copy may allow more than the original, so arguments are still validated against the original.
 */
export function portableSchema(
  root: JsonObject,
  { maxGrowth, isPlain }: Options = {},
): JsonObject | undefined {
  let room = maxGrowth ?? 3 * JSON.stringify(root).length;
  // Each level of nesting copies the properties below it, which could keep the process busy for a minute.
  let copiesLeft = room / 3;
  const sizes = new Map<JsonObject, number>();

  /** `trail` holds the schemas that are being inlined. One that does not fit, or holds itself, keeps only its type. */
  function inline(reference: string, trail: JsonObject[]): JsonObject {
    const target = keysOfPointer(reference).reduce<unknown>((node, key) => Object(node)[key], root);
    if (!/^#(\/|$)/.test(reference) || !isObject(target)) return {};
    const size = sizes.get(target) ?? JSON.stringify(target).length;
    sizes.set(target, size);
    if (size > room || trail.includes(target) || trail.length > maxReferenceDepth) {
      return convert({ type: typeof target.type === 'string' ? target.type.slice(0, 7) : 'object' }, trail);
    }
    room -= size;
    return convert(target, [...trail, target]);
  }

  function convert(schema: Json | undefined, trail: JsonObject[]): JsonObject {
    if (!isObject(schema)) return {};
    const inner = (value: Json | undefined) => convert(value, trail);
    const result = { ...pick(schema, keptKeywords), ...typeOf(schema) };
    const notes = pick(schema, describedKeywords);

    const values = schema.const === undefined ? schema.enum : [schema.const];
    if (Array.isArray(values)) {
      const real = values.filter((value) => value !== null);
      const isText = real.length > 0 && real.every((value) => typeof value === 'string');
      if (isText)
        Object.assign(
          result,
          { type: 'string', enum: real },
          real.length < values.length && { nullable: true },
        );
      else if (isPlain) result.enum = real;
      else notes.enum = values;
    }
    if (isObject(schema.properties)) {
      const entries = Object.entries(schema.properties).filter(([, value]) => value !== false);
      result.properties = Object.fromEntries(entries.map(([name, value]) => [name, inner(value)]));
    }
    if (Array.isArray(schema.required)) result.required = schema.required;
    if (result.type === 'array' || schema.items) {
      const tuple = schema.prefixItems ?? schema.items;
      result.items = Array.isArray(tuple) ? { anyOf: tuple.map(inner) } : inner(schema.items);
    }

    const bases = Array.isArray(schema.allOf) ? schema.allOf.map(inner) : [];
    if (typeof schema.$ref === 'string') bases.push(inline(schema.$ref, trail));
    const branches = schema.anyOf ?? schema.oneOf;
    if (Array.isArray(branches)) {
      const real = branches.filter((branch) => Object(branch).type !== 'null').map(inner);
      if (real.length < branches.length) result.nullable = true;
      if (real.length > 1) result.anyOf = real;
      else bases.push(...real);
    }
    if (copiesLeft < 0) return {};
    const whole = mergeSchemas([...bases, result]);
    copiesLeft -= Object.keys(whole.properties ?? {}).length;
    if (isPlain) delete whole.nullable;
    else if (Object.keys(notes).length) {
      const texts = [whole.description, JSON.stringify(notes)];
      whole.description = texts.filter((text) => typeof text === 'string').join(' ');
    }
    return whole;
  }

  const copy = convert(root, [root]);
  return copiesLeft < 0 ? undefined : copy;
}

function typeOf({ type }: JsonObject): JsonObject {
  if (!Array.isArray(type)) return type === undefined ? {} : { type };
  const types = type.filter((name) => name !== 'null');
  const anyOf = types.map((name) => ({ type: name, ...(name === 'array' && { items: {} }) }));
  return {
    ...(types.length > 1 ? { anyOf } : { type: types[0] as Json }),
    ...(types.length < type.length && { nullable: true }),
  };
}

/** One schema with the keywords and properties of all. Gemini refuses a required name that is not among the properties. */
export function mergeSchemas(schemas: JsonObject[]): JsonObject {
  const { required: _, ...whole }: JsonObject = Object.fromEntries(schemas.flatMap(Object.entries));
  const properties = Object.fromEntries(
    schemas.flatMap((schema) => Object.entries<Json>(Object(schema.properties))),
  );
  const names = new Set(schemas.flatMap((schema) => schema.required ?? []));
  const required = [...names].filter((name) => typeof name === 'string' && Object.hasOwn(properties, name));
  return { ...whole, ...('properties' in whole && { properties }), ...(required.length > 0 && { required }) };
}
