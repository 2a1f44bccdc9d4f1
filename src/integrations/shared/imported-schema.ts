import { isObject, mayBeRounded } from '../../sdk/base/json.js';

const maxSchemaCharacters = 20_000;

const holdsData = /^(const|enum|default|examples|required|dependentRequired)$/;
const namesSchemas = /^(properties|\$defs|definitions|dependentSchemas|dependencies)$/;

/** Someone else's JSON Schema, made safe to check against here. Throws if it is no object or is too long. */
export function importedSchema(schema: unknown, field: string): Record<string, unknown> {
  if (!isObject(schema) || '~standard' in schema) throw new Error(`its ${field} is not a JSON Schema object`);
  if (JSON.stringify(schema).length > maxSchemaCharacters)
    throw new Error(`its ${field} is over ${maxSchemaCharacters} characters`);
  // The source fills in such a default itself, with all its digits.
  const exact = JSON.stringify(schema, (key, value) =>
    key === 'default' && mayBeRounded(value) ? undefined : value,
  );
  return withoutPatterns(JSON.parse(exact)) as Record<string, unknown>;
}

const hasPattern = (part: unknown): boolean => /"pattern(Properties)?":/.test(JSON.stringify(part) ?? '');

/**
 * A stranger's regular expression can freeze the page, or be in a dialect that JavaScript refuses. The model
 * is told of it, and the source checks it. What is left must accept all that the original did.
 */
function withoutPatterns(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withoutPatterns);
  if (!isObject(schema) || !hasPattern(schema)) return schema;
  const { pattern, patternProperties, ...kept }: Record<string, unknown> = schema;
  if (pattern) kept.description = `${kept.description ?? ''} Must match /${pattern}/.`.trim();
  const dropped = [
    patternProperties && ['additionalProperties', 'unevaluatedProperties'],
    hasPattern(kept.not) && ['not'],
    hasPattern(kept.if) && ['if', 'then', 'else'],
    hasPattern(kept.oneOf) && ['oneOf'],
  ].flat();
  if (hasPattern(kept.oneOf)) kept.anyOf ??= kept.oneOf;
  const mapValues = (record: object, change: (value: unknown, key: string) => unknown): object =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
  for (const keyword of dropped) if (typeof keyword === 'string') delete kept[keyword];
  // What was dropped may have listed keys, which must not now count as unknown.
  if (patternProperties || (schema.if && !kept.if)) kept.additionalProperties ??= true;
  return mapValues(kept, (value, keyword) => {
    if (holdsData.test(keyword)) return value;
    return namesSchemas.test(keyword) && isObject(value)
      ? mapValues(value, withoutPatterns)
      : withoutPatterns(value);
  });
}
