import { validate } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normaliseSchema } from '../../../../src/sdk/tools/normalise-schema.ts';

// The validator is given each schema as it was drawn and as it is normalised. Few values are objects, so no tool could take them.

const key = fc.constantFrom('a', 'b', 'xa');
const plainValue = fc.constantFrom(null, 0, 1, 2.5, '', 'a', 'ab', true);
const { value, schema } = fc.letrec((tie) => {
  const part = tie('schema');
  const parts = fc.array(part, { minLength: 1, maxLength: 3 });
  const type = fc.constantFrom('null', 'string', 'number', 'integer', 'object', 'array');
  const reference = fc.record({ $ref: fc.constantFrom('#/$defs/one', '#/$defs/two') });
  const inside = fc.oneof(part, reference, fc.record({ anyOf: fc.tuple(reference, part) }));
  const size = fc.nat(2);
  const leaves = {
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    enum: fc.array(plainValue, { minLength: 1, maxLength: 4 }),
    const: plainValue,
    minimum: size,
    maximum: size,
    maxLength: size,
    minItems: size,
    pattern: fc.constantFrom('^a', 'b$'),
    required: fc.uniqueArray(key, { maxLength: 2 }),
    description: fc.constant('Words'),
  };
  const nested = {
    properties: fc.dictionary(key, inside, { maxKeys: 2, noNullPrototype: true }),
    patternProperties: fc.record({ '^x': part }),
    additionalProperties: inside,
    unevaluatedProperties: part,
    items: inside,
    prefixItems: parts,
    unevaluatedItems: part,
    contains: part,
    allOf: parts,
    anyOf: parts,
    oneOf: parts,
    not: part,
    if: part,
    else: part,
  };
  const someOf = (table) =>
    fc
      .array(fc.oneof(...Object.entries(table).map(([name, drawn]) => fc.tuple(fc.constant(name), drawn))), {
        maxLength: 3,
      })
      .map(Object.fromEntries);
  return {
    schema: fc.oneof(
      { maxDepth: 3, depthIdentifier: 'schema' },
      { weight: 4, arbitrary: someOf(leaves) },
      { weight: 1, arbitrary: fc.boolean() },
      { weight: 6, arbitrary: someOf({ type: leaves.type, required: leaves.required, ...nested }) },
    ),
    value: fc.oneof(
      { maxDepth: 3 },
      plainValue,
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    ),
  };
});

const allows = (schema, value) => validate(value, structuredClone(schema), '2020-12').valid;

test('a normalised schema allows just what its source does', () => {
  const values = fc.sample(value, { seed: 1, numRuns: 40 });
  const joined = fc.constantFrom('allOf', 'anyOf', 'oneOf');
  const verdicts = new Set();
  fc.assert(
    fc.property(schema, schema, joined, (one, two, keyword) => {
      const source = { [keyword]: [{ $ref: '#/$defs/one' }, { $ref: '#/$defs/two' }], $defs: { one, two } };
      const normal = normaliseSchema(source);
      const expected = values.map((value) => allows(source, value));
      expect(values.map((value) => allows(normal, value))).toEqual(expected);
      verdicts.add(String(expected));
    }),
    { seed: 1, numRuns: 400 },
  );
  expect(verdicts.size).toBeGreaterThan(50);
});
