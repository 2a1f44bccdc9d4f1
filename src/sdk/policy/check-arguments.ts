import type { Json } from '../json.js';
import type { CompiledSchema } from '../tools/compile-schema.js';
import { describeIssues, type Issue, startsWith } from '../tools/json-schema.js';
import { keysOf } from '../tools/schema-parts.js';
import { error } from './findings.js';
import type { Intent } from './intent.js';
import type { Finding } from './rule.js';

/** A tool's call or a built-in's, with only as much of its schema as a check needs. */
type Planned<Input> = Omit<Intent, 'tool'> & { tool: { name: string; input: Input } };
type Listed = Planned<Pick<CompiledSchema, 'json'>>;

export function noSuchTool(name: string, tools: { name: string }[]): string {
  return `there is no tool "${name}" (tools: ${tools.map((tool) => tool.name).join(', ') || 'none'})`;
}

function unknownKeys({ tool, args }: Listed): string[] {
  const known = keysOf(tool.input.json);
  return known ? Object.keys(args ?? {}).filter((key) => !known.includes(key)) : [];
}

/** JSON Schema lets an unlisted argument pass, but the tool would ignore what the model meant by it. */
export function checkArgumentNames(intent: Listed): Finding[] {
  const { tool, step } = intent;
  const unknown = unknownKeys(intent).join(', ').slice(0, 200);
  if (!unknown) return [];
  const known = keysOf(tool.input.json)?.join(', ') || 'none';
  return [error('unknown_argument', `${tool.name} has no argument ${unknown} (arguments: ${known}).`, step)];
}

/** Checks a planned call against its tool's schema, leaving to the gate the arguments that are not known yet. */
export async function checkArguments(intent: Planned<CompiledSchema>): Promise<Finding[]> {
  const { tool, args, step } = intent;
  const { issues } = await tool.input.check(structuredClone(args)).catch(() => ({ issues: [] as Issue[] }));
  const unknown = unknownKeys(intent);
  const certain = issues.filter(
    (issue) => isCertain(issue, intent) && !unknown.includes(issue.path[0] ?? ''),
  );
  const isMissing = ({ path }: Issue): boolean =>
    path.reduce<Json | undefined>((value, key) => Object(value)[key], args) === undefined;
  const report = (code: string, issues: Issue[]): Finding[] =>
    issues.length
      ? [error(code, `Invalid arguments for ${tool.name} (${describeIssues(issues)}).`, step)]
      : [];
  return [
    ...checkArgumentNames(intent),
    ...report('missing_argument', certain.filter(isMissing)),
    ...report(
      'invalid_argument',
      certain.filter((issue) => !isMissing(issue)),
    ),
  ];
}

const hasBranches = (schema: Json | undefined): boolean =>
  /"(anyOf|oneOf|if|\$ref)":/.test(JSON.stringify(schema ?? {}));
const isAboutType = /^Instance type|^Invalid input(: expected \w+, received| \(.*invalid_type)/;

function isCertain({ path, message }: Issue, { tool, open = [] }: Listed): boolean {
  const { properties, $defs, definitions, ...root } = tool.input.json;
  // An unknown argument may decide which branch applies, and so what is wrong beside it.
  const branchesAt = (at: string[]): boolean =>
    hasBranches(root) || (at[0] === path[0] && hasBranches(Object(properties)[at[0] ?? '']));
  return !open.some(
    (at) => branchesAt(at) || startsWith(path, at) || (startsWith(at, path) && !isAboutType.test(message)),
  );
}
