import { readFileSync } from 'node:fs';

/** The names in backticks in one column of every table under a heading of a page in docs/. */
export function documented(page, heading, column = 0) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const section = text.split(/^## /m).find((part) => part.startsWith(`${heading}\n`));
  const cells = section.match(/^\|.*/gm).map((row) => row.split('|')[column + 1]);
  return cells.flatMap((cell) => cell.match(/(?<=`)[\w-]+(?=[`(])/g) ?? []).sort();
}
