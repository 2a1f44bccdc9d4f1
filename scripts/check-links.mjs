// Fails if a Markdown file links to a file or a heading that does not exist.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lexer, walkTokens } from 'marked';
import { manualPages } from './read-samples.mjs';

function tokensIn(page, type) {
  const found = [];
  walkTokens(lexer(readFileSync(page, 'utf8')), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

/** The anchor that GitHub gives a heading. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\d _-]/gu, '')
    .replaceAll(' ', '-');

function exists(from, href) {
  const [path, anchor] = href.split('#');
  const file = path ? join(dirname(from), path) : from;
  return existsSync(file) && (!anchor || tokensIn(file, 'heading').map(anchorOf).includes(anchor));
}

const dead = [...manualPages, 'CHANGELOG.md', 'CONTRIBUTING.md'].flatMap((page) =>
  tokensIn(page, 'link')
    .filter(({ href }) => !/^\w+:/.test(href) && !exists(page, href))
    .map(({ href }) => `${page}: ${href}`),
);

for (const link of dead) console.error(`Dead link in ${link}`);
process.exitCode = dead.length ? 1 : 0;
