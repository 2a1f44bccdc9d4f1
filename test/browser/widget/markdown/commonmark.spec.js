import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from '../../support/fixtures.js';
import { markupOf } from '../../support/markdown.js';

const folder = process.env.AGENT_CHAT_DATA;

function readExamples() {
  const spec = readFileSync(resolve(folder, 'commonmark/spec.txt'), 'utf8').replaceAll('→', '\t');
  return [...spec.matchAll(/^`{32} example\n(.*?)^\.\n(.*?)^`{32}$/gms)].map(([, source, html]) => ({
    source,
    html,
  }));
}

/** Runs in a blank page. Parsed documents are inert, so nothing in them runs or loads. */
function normalise({ markups, base }) {
  const address = (href) => URL.parse(href, base)?.href.replace(/%5[BD]|%60/g, decodeURIComponent);
  const children = (node) => [...node.childNodes].map(write).join('');
  const block = (name, inner) => `\0<${name}>\0${inner}\0</>\0`;
  function write(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data.replaceAll('<', '&lt;');
    if (node.nodeType !== Node.ELEMENT_NODE) return `<!${node.nodeValue}>`;
    const name = node.localName;
    if (node.matches('.code, pre')) {
      const label = node.querySelector('.bar span')?.textContent.replace(/^Code$|\s.*/, '');
      const language = label ?? node.querySelector('code')?.className.replace('language-', '');
      const code = (node.querySelector('code') ?? node).textContent.replace(/\n$/, '');
      return block(`pre ${language}`, JSON.stringify(code).replaceAll(' ', '·'));
    }
    if (node.matches('span.verbatim, span.lines')) return children(node);
    if (name === 'br') return '\n';
    if (name === 'a') {
      const href = node.getAttribute('href');
      const title = node.rel ? node.title.slice(href.length + 1) : node.title;
      return `<a ${address(href)} ${title}>${children(node)}</>`;
    }
    if (node.matches('.heading')) return block(`h${node.className.at(-1)}`, children(node));
    if (name === 'ol') return block(`ol ${node.start}`, children(node));
    return /^(p|h\d|ul|li|blockquote|hr)$/.test(name)
      ? block(name, children(node))
      : `<${name}>${children(node)}</>`;
  }
  return markups.map((markup) =>
    children(new DOMParser().parseFromString(`<body>${markup}`, 'text/html').body)
      .replace(/[ \n]*\0[ \n\0]*/g, '')
      .replace(/ *\n[ \n]*/g, '\n'),
  );
}

/** Why an example is meant to differ, judged by the example and not by what was rendered. */
function deliberate({ source, html }) {
  const tags = html.match(/<[a-z/!?][^<>\n]*/gi) ?? [];
  if (tags.some((tag) => source.includes(tag))) return 'html';
  if (html.includes('<img')) return 'images';
  if (/href="(?!https?:|mailto:)[a-z][\w+.-]*:/i.test(html)) return 'schemes';
  const text = html.replace(/<a .*?<\/a>|<code.*?<\/code>/gs, '');
  return /https?:\/\/\w|\w@\w+\.\w/.test(text) ? 'bare addresses' : undefined;
}

/** The examples in which what the specification takes for syntax is shown, by their numbers. */
const literal = {
  backslashes: [12, 24, 202, 506, 632],
  emphasis: [355, 356, 370, 376, 381, 389, 399, 402, 406, 411, 415, 416, 417, 425, 429, 458, 462],
  definitions: [207, 208, 210, 218, 317, 544, 545, 565, 570, 571],
  'no address': [
    194, 195, 200, 203, 204, 484, 485, 486, 487, 492, 495, 496, 498, 499, 500, 502, 503, 504, 522, 567,
  ],
  'line starts': [251, 265, 268, 301],
};
const literalIn = (number) => Object.keys(literal).find((reason) => literal[reason].includes(number));

function lostWords(expected, actual) {
  const words = expected.replace(/<[^>]*>/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !actual.includes(word));
}

test('the CommonMark examples render as the specification says', async ({ browser, chat, site }) => {
  test.skip(!folder, 'Set AGENT_CHAT_DATA to a folder that holds commonmark/ (see docs/performance.md).');
  const examples = readExamples();
  await chat.open();
  const rendered = await markupOf(
    chat,
    examples.map(({ source }) => [source]),
  );
  const blank = await browser.newPage();
  const [actual, expected] = await Promise.all(
    [rendered, examples.map(({ html }) => html)].map((markups) =>
      blank.evaluate(normalise, { markups, base: site.url }),
    ),
  );
  await blank.close();

  const counts = {};
  const wrong = [];
  examples.forEach((example, index) => {
    const outcome =
      actual[index] === expected[index] ? 'same' : (literalIn(index + 1) ?? deliberate(example) ?? 'wrong');
    counts[outcome] = (counts[outcome] ?? 0) + 1;
    if (outcome === 'wrong') wrong.push(index + 1);
    if (literalIn(index + 1) && lostWords(expected[index], actual[index]).length) wrong.push(index + 1);
  });
  expect({ ...counts, wrong }).toEqual({
    same: 494,
    backslashes: 5,
    emphasis: 17,
    definitions: 10,
    'no address': 20,
    'line starts': 4,
    html: 72,
    images: 22,
    schemes: 4,
    'bare addresses': 4,
    wrong: [],
  });
});
