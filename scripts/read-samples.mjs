import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseFragment } from 'parse5';

/** The README and every page under docs/. */
export const manualPages = [
  'README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .map((file) => join('docs', file)),
];

/** A sample marked `js plan` is a plan's script, which a test runs. */
const fenced = /^[ >]*(`{3,})(js plan|\w*).*\r?\n([\s\S]*?)^[ >]*\1\s*?$/gm;
const otherNames = { javascript: 'js', mjs: 'js', typescript: 'ts' };

const linesIn = (text) => text.split('\n').length;

function elementsOf(node) {
  const children = (node.content ?? node).childNodes ?? [];
  return children.filter(({ tagName }) => tagName).flatMap((child) => [child, ...elementsOf(child)]);
}

/** The scripts of a piece of markup, and its other tags as samples of the language `tag`. */
function readMarkup({ language, code, line }) {
  return elementsOf(parseFragment(code, { sourceCodeLocationInfo: true })).flatMap((element) => {
    const attributes = Object.fromEntries(element.attrs.map(({ name, value }) => [name, value]));
    const lineOf = (node) => line + (node.sourceCodeLocation?.startLine ?? 1) - 1;
    if (element.tagName !== 'script') {
      // A Vue template's attributes are directives and expressions.
      if (language === 'vue') return [];
      return { language: 'tag', tag: element.tagName, attributes, line: lineOf(element) };
    }
    const isData = /json|importmap/.test(attributes.type ?? '');
    return element.childNodes.map((text) => ({
      language: isData ? 'json' : (attributes.lang ?? 'js'),
      code: text.value,
      line: lineOf(text),
    }));
  });
}

/** Each sample of a Markdown page, with its language and the line on which it starts. */
export function readSamples(markdown) {
  return [...markdown.matchAll(fenced)].flatMap(({ 2: name, 3: code, index }) => {
    const line = linesIn(markdown.slice(0, index)) + 1;
    const sample = { language: otherNames[name] ?? name, code, line };
    return name === 'html' || name === 'vue' ? readMarkup(sample) : sample;
  });
}
