import { type Comment, Parser, type Position, type Program } from 'acorn';
import { describeCallSites } from './checking/call-sites.js';
import { findProblems } from './checking/find-problems.js';
import { markCallSites, normaliseScript } from './checking/normalise.js';
import { analyseScopes } from './checking/scopes.js';
import { Titles } from './checking/titles.js';
import type { Data, Problem, Script } from './contract.js';
import { setInputs } from './inputs.js';
import { childrenOf, lineOf, type Node } from './syntax-tree.js';

export const maxSourceLength = 100_000;
/** Everything that reads the tree recurses. This depth stays well inside any engine's stack. */
const maxNesting = 200;

interface Parsed {
  /** Without its fence and double escapes. Positions and lines refer to this. */
  source: string;
  program: Program;
  comments: Comment[];
}

/** Small models write `await` in functions that lack `async`. */
class ScriptParser extends Parser {
  get canAwait(): boolean {
    return true;
  }
}

/** The code inside a Markdown fence, whose end may not have arrived yet. */
export function withoutFence(text: string): string {
  const opening = /^\s*```(?:[\w-]*[ \t]*(?:\r?\n|\\n|$)|(?:javascript|js)\b)?/.exec(text);
  return opening ? text.slice(opening[0].length).trimEnd().replace(/`{3}$/, '') : text;
}

const escapes: Record<string, string> = { '\\n': '\n', '\\r': '', '\\t': '\t', '\\"': '"', '\\\\': '\\' };

/**
 * Models sometimes escape a script twice, which leaves one line with `\n` in it. Gives its possible originals, the
 * likeliest first.
 */
export function unescapings(text: string): string[] {
  if (text.trim().includes('\n') || !text.includes('\\n')) return [];
  const unescaped = (found: string): string => escapes[found] ?? found;
  const outsideStrings = /\/\/.*?(?=\\[rn]|$)|(["'`])(?:\\.|(?!\1)[^\\])*\1?|\\./g;
  return [text.replace(/\\./g, unescaped), text.replace(outsideStrings, unescaped)];
}

const tooDeep = (line?: number): Problem => ({
  code: 'malformed_plan',
  message: 'The script is nested too deeply. Write it as simple statements, one after another.',
  line,
});

function findTooDeep(node: Node, depth = 0): Node | undefined {
  if (depth > maxNesting) return node;
  for (const child of childrenOf(node)) {
    const found = findTooDeep(child, depth + 1);
    if (found) return found;
  }
  return undefined;
}

function parseExactly(source: string): Parsed | Problem {
  const comments: Comment[] = [];
  try {
    const program = ScriptParser.parse(source, {
      ecmaVersion: 2025,
      allowReturnOutsideFunction: true,
      allowImportExportEverywhere: true,
      locations: true,
      onComment: comments,
    });
    const deepest = findTooDeep(program);
    return deepest ? tooDeep(lineOf(deepest)) : { source, program, comments };
  } catch (cause) {
    const { message, pos = 0, loc } = cause as Error & { pos?: number; loc?: Position };
    if (!loc || message.includes('stack space')) return tooDeep(loc?.line);
    const near = source.slice(pos - Math.min(loc.column, 60), pos + 40).split('\n')[0];
    const advice = source.slice(pos).trim()
      ? `in: ${near?.trim()}\nWrite plain JavaScript, with no types or prose.`
      : 'at the end. Close every bracket and quote.';
    return {
      code: 'syntax_error',
      message: `${message.replace(/ \(\d+:\d+\)$/, '')} ${advice}`,
      line: loc.line,
    };
  }
}

/** Parses a script as a model sent it, which may be inside a Markdown fence or escaped twice. */
function parse(text: string): Parsed | Problem {
  if (text.length > maxSourceLength) {
    return {
      code: 'malformed_plan',
      message: `The script has ${text.length} characters, and may have ${maxSourceLength}. Get data from tools instead of writing it out.`,
    };
  }
  const source = withoutFence(text);
  const asWritten = parseExactly(source);
  const swallowsCode = ({ type, value }: Comment): boolean => type === 'Line' && value.includes('\\n');
  if ('program' in asWritten && !asWritten.comments.some(swallowsCode)) return asWritten;
  const readings = unescapings(source).map(parseExactly);
  return readings.find((reading) => 'program' in reading) ?? readings[0] ?? asWritten;
}

/**
 * Parses and checks a script without running it. `names` are the tools that it may call. Reading it again with
 * only the names that it calls gives the same call sites, which is how a stored plan is resumed. `inputs` take the
 * place of its leading constants' values.
 */
export function readScript(
  text: string,
  names: readonly string[],
  inputs: readonly { name: string; value: Data }[] = [],
  /** What the problem of an unknown tool says of the known ones. */
  known = names.join(', ') || 'none',
): { script: Script } | { problems: Problem[] } {
  const parsed = parse(text);
  if (!('program' in parsed)) return { problems: [parsed] };
  const { source, program, comments } = parsed;
  normaliseScript(program);
  const scopes = analyseScopes(program);
  const tools = markCallSites(scopes, names);
  const problems = findProblems(scopes, tools, names);
  const unknownTool = problems.find(({ code }) => code === 'unknown_tool');
  if (unknownTool) unknownTool.message += ` The tools are: ${known}. Compute anything else in JavaScript.`;
  if (problems.length) return { problems };
  setInputs(program, inputs);
  return {
    script: { source, program, sites: describeCallSites(scopes, tools, new Titles(source, comments)) },
  };
}
