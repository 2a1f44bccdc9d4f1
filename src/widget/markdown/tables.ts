import { mask } from './literals.js';

const headAndRule = /^.+\n {0,3}(?=.*\|)\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$/my;
const pipes = /\\.|\|/g;
/** Where a pipe is likelier to be part of a cell than its end, the likeliest first. */
const withinCell = [/(`+)[^`]+\1/g, /\[[^[\]]*\]|\([^()]*\)|"[^"]*"/g, /(?<=\S)\|(?=\S)| \|\| /g];

/** The offsets of the pipes that stand between two cells. */
function dividers(row: string): number[] {
  const [start, end] = [row.search(/\S/), row.trimEnd().length - 1];
  return [...row.matchAll(pipes)].flatMap(({ 0: found, index }) =>
    found === '|' && index > start && index < end ? index : [],
  );
}

/** Masks pipes until the row has no more cells than `width`. Failing all else, the last cell takes what is over. */
function fitRow(given: string, width: number, isHeader = false): string {
  let row = given;
  for (const pattern of withinCell) {
    if (dividers(row).length < width) return row;
    const joined = row.replace(pattern, (found) => mask(found, /(?<!\\)\|/g));
    if (dividers(joined).length >= width - 1) row = joined;
  }
  const cut = dividers(row)[width - 1];
  if (isHeader || cut === undefined) return row;
  return row.slice(0, cut) + mask(row.slice(cut).trimEnd(), /(?<!\\)\|(?!$)/g);
}

/**
 * If `source` starts with a table, gives it with rows of one width, line for line. GFM drops the cells
 * of a long row, and sees no table at all where the header and the rule differ.
 */
export function evenTable(source: string): string | undefined {
  headAndRule.lastIndex = 0;
  if (!headAndRule.test(source)) return undefined;
  const [first = '', rule = '', ...rows] = (source.split('\n\n', 1)[0] ?? '').split('\n');
  const aligns = rule.match(/:?-+:?/g) ?? [];
  const header = fitRow(first, aligns.length, true).trimEnd();
  const named = dividers(header).length + 1;
  const width = Math.max(named, aligns.length);
  return [
    named < width ? header.replace(/\|?$/, '|') + ' |'.repeat(width - named) : header,
    `|${Array.from({ length: width }, (_, column) => aligns[column] ?? '-').join('|')}|`,
    ...rows.map((row) => fitRow(row, width)),
  ].join('\n');
}
