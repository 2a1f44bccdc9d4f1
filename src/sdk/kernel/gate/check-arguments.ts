import { isObject, type Json, type JsonObject } from '../../base/json.js';
import type { Intent } from '../../features/rules/intent.js';
import type { Finding } from '../../features/rules/rule.js';
import { whichTools } from '../../features/tool-search/search-kind.js';
import type { CompiledSchema, Issue } from '../../tools/compile-schema.js';
import { describeIssues, startsWith } from '../../tools/json-schema.js';
import { fieldOf, leavesOut, listedKeys, valueAt, visitParts } from '../../tools/schema-parts.js';
import { error } from './findings.js';

/** A tool's call or a built-in's, with only as much of its schema as a check needs. */
type Planned<Input> = Omit<Intent, 'tool'> & { tool: { name: string; input: Input } };
type Listed = Planned<Pick<CompiledSchema, 'json'>>;

export function noSuchTool(name: string, tools: { name: string }[]): string {
  return `there is no tool "${name}" (tools: ${whichTools(tools.map((tool) => tool.name))})`;
}

interface UnknownKeys {
  /** The path of the object that has them. */
  at: string[];
  keys: string[];
  known: string[];
}

/** `parsed` is what a zod schema made of the arguments. It shows the keys that the chosen side of a union dropped. */
function unknownKeys({ tool, args }: Listed, parsed?: unknown): UnknownKeys[] {
  const found: UnknownKeys[] = [];
  visitParts(args, tool.input.json, (value, fits, path) => {
    if (!isObject(value) || !fits.length) return;
    const kept = valueAt(parsed, path);
    const lacking = (key: string): JsonObject[] => fits.filter((plain) => leavesOut(plain, key));
    const keys = Object.keys(value).filter(
      (key) =>
        !fits.some((plain) => fieldOf(plain, key)) ||
        (isObject(kept) && !Object.hasOwn(kept, key) && lacking(key).length),
    );
    if (keys.length)
      found.push({ at: [...path], keys, known: lacking(keys[0] as string).flatMap(listedKeys) });
  });
  return found;
}

/** JSON Schema lets an unlisted key pass and zod strips it. Either way the tool would ignore what the model meant by it. */
export function checkArgumentNames(intent: Listed, parsed?: unknown): Finding[] {
  // The items of a list tend to share one mistake.
  const distinct = new Map<string, string>();
  for (const { at, keys, known } of unknownKeys(intent, parsed)) {
    const names = keys
      .map((key) => [...at, key].join('.'))
      .join(', ')
      .slice(0, 200);
    const takes = at.length ? `${at.join('.').slice(0, 200)} takes` : 'arguments';
    const list = [...new Set(known)].join(', ') || 'none';
    const mistake = `${keys} ${list}`;
    if (!distinct.has(mistake)) distinct.set(mistake, `${names} (${takes}: ${list})`);
  }
  if (!distinct.size) return [];
  const message = `${intent.tool.name} has no argument ${[...distinct.values()].slice(0, 5).join(', nor ')}.`;
  return [error('unknown_argument', message, intent.step)];
}

/** Checks a planned call against its tool's schema, leaving to the gate the arguments that are not known yet. */
export async function checkArguments(intent: Planned<CompiledSchema>): Promise<Finding[]> {
  const { tool, args, step } = intent;
  const { issues } = await tool.input.check(structuredClone(args)).catch(() => ({ issues: [] as Issue[] }));
  const unknown = unknownKeys(intent);
  const isUnknown = ({ path }: Issue): boolean =>
    unknown.some(({ at, keys }) => startsWith(path, at) && keys.includes(path[at.length] ?? ''));
  const certain = issues.filter((issue) => isCertain(issue, intent) && !isUnknown(issue));
  const isMissing = ({ path }: Issue): boolean => valueAt(args, path) === undefined;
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

/** Whether an issue stands, whatever the script computes for the arguments in `open`. */
function isCertain({ path, message }: Issue, { tool, open = [] }: Listed): boolean {
  const { properties, $defs, ...root } = tool.input.json;
  // An argument that is not computed yet may decide which branch of the schema applies to the others.
  const branchesAt = (at: string[]): boolean =>
    hasBranches(root) || (at[0] === path[0] && hasBranches(Object(properties)[at[0] ?? '']));
  return !open.some(
    (at) => branchesAt(at) || startsWith(path, at) || (startsWith(at, path) && !isAboutType.test(message)),
  );
}
