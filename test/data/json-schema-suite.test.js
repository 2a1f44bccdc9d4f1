import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compileJsonSchema } from '../../src/sdk/tools/json-schema.ts';
import { dataPath, readData, withData } from './data-folder.js';

// The suite's values are mostly not objects, so they cannot be a tool's arguments. This is the function
// that checks those.
function outcomeOf(schema, { data, valid }) {
  let findIssues;
  try {
    findIssues = compileJsonSchema(schema);
  } catch {
    return 'schemaRefused';
  }
  if (!findIssues(data).length === valid) return 'passed';
  return valid ? 'wronglyRejected' : 'wronglyAccepted';
}

withData('json-schema-test-suite', () => {
  test.each([
    [
      'draft2020-12',
      'https://json-schema.org/draft/2020-12/schema',
      {
        passed: 1202,
        schemaRefused: {
          defs: 2,
          dynamicRef: 42,
          ref: 2,
          refRemote: 31,
          unevaluatedItems: 2,
          unevaluatedProperties: 2,
        },
        wronglyRejected: { format: 15, vocabulary: 1 },
        wronglyAccepted: {},
      },
    ],
    [
      'draft7',
      'http://json-schema.org/draft-07/schema#',
      {
        passed: 900,
        schemaRefused: { definitions: 2, ref: 2, refRemote: 23 },
        wronglyRejected: {},
        wronglyAccepted: {},
      },
    ],
  ])('%s holds its figures', (draft, $schema, figures) => {
    const folder = ['json-schema-test-suite', 'tests', draft];
    const found = { passed: 0, schemaRefused: {}, wronglyRejected: {}, wronglyAccepted: {} };
    for (const file of readdirSync(dataPath(...folder)).filter((name) => name.endsWith('.json'))) {
      const name = file.replace('.json', '');
      for (const { schema, tests } of readData(...folder, file)) {
        const whole = { $schema, ...(typeof schema === 'boolean' ? { allOf: [schema] } : schema) };
        for (const outcome of tests.map((each) => outcomeOf(whole, each))) {
          if (outcome === 'passed') found.passed++;
          else found[outcome][name] = (found[outcome][name] ?? 0) + 1;
        }
      }
    }
    expect(found).toEqual(figures);
  });
});
