import { type Comment, type Token, tokenizer, tokTypes } from 'acorn';
import { parse } from 'partial-json';
import type { StreamingReply } from '../../api/session-state.js';
import { isObject, type Json } from '../../base/json.js';
import type { WireCall } from '../../model/assemble-calls.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { askModel, askUser, builtInTitles } from './read-steps.js';
import { toolFinder } from './script/checking/normalise.js';
import { Titles } from './script/checking/titles.js';
import { maxSourceLength, unescapings, withoutFence } from './script/read-script.js';

/** Each streamed delta parses the plan from its start, so the preview stops following a very long one. */
const maxCharacters = 20_000;

/** Reads the titles out of a plan that is still being written. It is lenient, and so only for display. */
export function previewPlan(
  call: WireCall,
  tools: RegisteredTool[],
  before: StreamingReply['plan'],
): StreamingReply['plan'] {
  if (call.arguments.length > maxCharacters) return before;
  let draft: Json;
  try {
    draft = parse(call.arguments || '{}');
  } catch {
    return before;
  }
  const { goal, script } = isObject(draft) ? draft : { goal: '', script: '' };
  const names = [...tools.map(({ name }) => name), askModel, askUser];
  const sites = previewSites([script ?? ''].flat().join('\n'), names);
  const plan = {
    goal: typeof goal === 'string' ? goal.slice(0, 200) : '',
    steps: sites.map(({ name, title }) => ({
      title: title ?? tools.find((tool) => tool.name === name)?.title ?? builtInTitles[name] ?? '',
    })),
  };
  return JSON.stringify(plan) === JSON.stringify(before) ? before : plan;
}

type Word = Token & { value?: unknown };
type PreviewStep = { name: string; title?: string };

function scan(source: string): { tokens: Word[]; comments: Comment[] } {
  const tokens: Word[] = [];
  const comments: Comment[] = [];
  try {
    for (const token of tokenizer(source, { ecmaVersion: 2025, onComment: comments })) tokens.push(token);
  } catch {
    // The text ends in the middle of a string or a comment, so the tokens before that are all there is.
  }
  return { tokens, comments };
}

/** Reads `a.b['c']` from a token on, and gives it as `a.b.c` with the index of the token after it. */
function dottedNameAt(tokens: Word[], start: number): [string, number] {
  let name = String(tokens[start]?.value);
  let index = start + 1;
  for (;;) {
    const [mark, key] = [tokens[index]?.type, tokens[index + 1]];
    if (key && mark === tokTypes.dot) index += 2;
    else if (key?.type === tokTypes.string && mark === tokTypes.bracketL) index += 3;
    else return [name, index];
    name += `.${key.value}`;
  }
}

/**
 * The steps of a script that is still arriving, in the order that they are written. It only reads tokens, and
 * never throws. A last comment whose call has not arrived is a step with no name.
 */
export function previewSites(partialSource: string, names: readonly string[]): PreviewStep[] {
  const text = withoutFence(partialSource.slice(0, maxSourceLength));
  const source = unescapings(text).at(-1) ?? text;
  const { tokens, comments } = scan(source);
  const titles = new Titles(source, comments);
  const findTool = toolFinder(names);
  const steps: PreviewStep[] = [];
  const variables = new Set<unknown>();
  let lastPosition = -1;

  for (const [index, { type, start, value }] of tokens.entries()) {
    const before = tokens[index - 1];
    if (type !== tokTypes.name || before?.type === tokTypes.dot || before?.type === tokTypes.questionDot)
      continue;
    if (/^(const|let|var|function)$/.test(String(before?.value))) {
      variables.add(value);
      continue;
    }
    const [written, end] = dottedNameAt(tokens, index);
    const isCalled = tokens[end]?.type === tokTypes.parenL;
    const isCallback =
      !variables.has(value) &&
      /^(map|flatMap|forEach)$/.test(String(tokens[index - 2]?.value)) &&
      tokens[end]?.type === tokTypes.parenR;
    const name = (isCalled || isCallback) && findTool(written);
    if (!name) continue;
    const title = titles.take(start);
    steps.push({ name, ...(title && { title }) });
    lastPosition = start;
  }

  const lastComment = comments.at(-1)?.start ?? -1;
  const titlesResult = tokens.some(({ type, start }) => type === tokTypes._return && start > lastComment);
  const title = !titlesResult && titles.takeLast(lastPosition);
  return title ? [...steps, { name: '', title }] : steps;
}
