import { compileSchema, defaultMakers, type Side } from '../../sdk/tools/compile-schema.js';
import type { StandardSchema } from '../../sdk/tools/definition.js';
import { allParts } from '../../sdk/tools/schema-keywords.js';

export const isStandardSchema = (value: unknown): value is StandardSchema => '~standard' in Object(value);

const texts = new WeakMap<StandardSchema, string>();

/** Whether two schemas from a library such as zod declare the same. Their own checks and transforms may differ. */
export function isSameSchema(one: unknown, other: unknown, side: Side): boolean {
  if (!isStandardSchema(one) || !isStandardSchema(other)) return false;
  try {
    return textOf(one, side) === textOf(other, side);
  } catch {
    // Registering the new schema says what is wrong with it.
    return false;
  }
}

function textOf(schema: StandardSchema, side: Side): string {
  const known = texts.get(schema);
  if (known) return known;
  const { json, transforms } = compileSchema(schema, side);
  // A default that looks like a date is left out of the JSON, but may come from state. A random one is no declaration.
  const defaults = [...allParts(json)].map((part) => {
    const [first, second] = [1, 2].map(() => JSON.stringify(defaultMakers.get(part)?.()));
    return first === second ? first : null;
  });
  const text = JSON.stringify([json, transforms, defaults]);
  texts.set(schema, text);
  return text;
}
