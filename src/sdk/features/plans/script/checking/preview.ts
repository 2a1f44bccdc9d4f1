import { type Comment, type Token, tokenizer, tokTypes } from 'acorn';
import { maxSourceLength, unescapings, withoutFence } from './parse.js';
import { Titles } from './titles.js';
import { toolFinder } from './tool-names.js';

type Word = Token & { value?: unknown };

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
export function previewSites(
  partialSource: string,
  names: readonly string[],
): { name: string; title?: string }[] {
  const text = withoutFence(partialSource.slice(0, maxSourceLength));
  const source = unescapings(text).at(-1) ?? text;
  const { tokens, comments } = scan(source);
  const titles = new Titles(source, comments);
  const findTool = toolFinder(names);
  const steps: { name: string; title?: string }[] = [];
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
