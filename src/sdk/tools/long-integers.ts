import { isUnsafeInteger, type Json, type JsonObject, mayBeRounded } from '../base/json.js';
import { typesAmong, visitParts } from './schema-parts.js';

// An integer past 2^53 is read as a string of its digits, since a number would round it.

/** The paths of such strings where the schema takes a number and no string. */
export function digitsForNumbers(whole: Json, schema: JsonObject): string[][] {
  const paths: string[][] = [];
  visitParts(whole, schema, (value, alternatives, path) => {
    const types = typeof value === 'string' && isUnsafeInteger(value) ? typesAmong(alternatives) : undefined;
    if (types?.includes('number') && !types.includes('string')) paths.push([...path]);
  });
  return paths;
}

/** The path of the first number that may have been rounded before it came here. */
export function findRounded(value: Json): string[] | undefined {
  if (typeof value !== 'object' || !value) return mayBeRounded(value) ? [] : undefined;
  for (const [key, item] of Object.entries(value)) {
    const path = findRounded(item);
    if (path) return [key, ...path];
  }
  return undefined;
}
