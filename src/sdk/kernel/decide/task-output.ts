import { messageOf } from '../../base/errors.js';
import { type Json, type JsonObject, parseExactJson } from '../../base/json.js';
import { compileJsonSchema, describeIssues } from '../../tools/json-schema.js';

/** What a child run gives: its text, or with a schema the data in that text. */
export function readTaskOutput(text: string, schema?: JsonObject): { value: Json } | { problem: string } {
  if (!schema) return { value: text };
  const body = (/```(?:json)?([\s\S]*?)```/.exec(text)?.[1] ?? text).trim();
  const parsed = parseExactJson(text) ?? parseExactJson(body);
  const word = body.replace(/^[\s"'*]+|[\s"'*.。]+$/g, '').toLowerCase();
  const picked = [schema.enum]
    .flat()
    .find((option) => typeof option === 'string' && option.toLowerCase() === word);
  const value = picked ?? (schema.type === 'string' && typeof parsed !== 'string' ? body : parsed);
  if (value === undefined) return { problem: 'The output is not JSON.' };
  try {
    const issues = compileJsonSchema(schema)(value);
    return issues.length
      ? { problem: `The output does not fit its schema: ${describeIssues(issues)}.` }
      : { value };
  } catch (error) {
    return { problem: `The output could not be checked: ${messageOf(error)}.` };
  }
}
