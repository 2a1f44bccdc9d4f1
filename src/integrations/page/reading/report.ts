import { cut } from './names.js';
import { type Outline, outlineOf, type Row, type Table } from './outline.js';
import { shownAddress } from './privacy.js';
import type { Snapshot } from './snapshot.js';

/** What the model, or a script, is told of the page. */
export interface Report {
  url: string;
  title: string;
  outline: string[];
  tables: Table[];
  /** Says what is left out, and how to read it. */
  note?: string;
  /** The `from` that reads on. */
  next?: number;
}

/** A line, or a row with the position of its table. Lines come first, so that a long table hides no button. */
type Entry = string | { row: Row; table: number };

const entriesOf = ({ lines, tables }: Outline): Entry[] => [
  ...lines,
  ...tables.flatMap(({ rows }, table) => rows.map((row) => ({ row, table }))),
];

const written = (entry: Entry): string => JSON.stringify(typeof entry === 'string' ? entry : entry.row);

/** As many entries as fit in `room` characters, and at least one. */
function takeWhatFits(page: Snapshot, { tables }: Outline, entries: Entry[], room: number): [Report, number] {
  const report: Report = {
    url: cut(page.clean(shownAddress(new URL(location.href))), 500),
    title: document.querySelector(':is(html, body, title)[data-agent-private]')
      ? ''
      : cut(page.clean(document.title), 200),
    outline: [],
    tables: [],
  };
  let count = 0;
  let left = room - JSON.stringify(report).length;
  for (const entry of entries) {
    // Tables keep their positions, by which the outline names them.
    const opened =
      typeof entry === 'string'
        ? []
        : tables.slice(report.tables.length, entry.table + 1).map((table) => ({ ...table, rows: [] }));
    left -= written(entry).length + JSON.stringify(opened).length;
    if (left < 0 && count) break;
    count++;
    report.tables.push(...opened);
    if (typeof entry === 'string') report.outline.push(entry);
    else report.tables[entry.table]?.rows.push(entry.row);
  }
  return [report, count];
}

/** The lines and rows that hold the text. A line that is found brings those indented under it, or else its item. */
function search(entries: Entry[], text: string): Entry[] {
  const wanted = text.trim().toLowerCase();
  const has = (said: string): boolean => said.toLowerCase().includes(wanted);
  const depthOf = (entry?: Entry): number => (typeof entry === 'string' ? entry.search(/\S/) : -1);
  const found: Entry[] = [];
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[at] as Entry;
    if (typeof entry !== 'string') {
      if ([...entry.row.cells, ...Object.keys(entry.row.controls ?? {})].some(has)) found.push(entry);
    } else if (has(entry) || entry.trim() === 'item') {
      let end = at + 1;
      while (depthOf(entries[end]) > depthOf(entry)) end++;
      const block = entries.slice(at, end) as string[];
      if (block.some(has)) for (const line of block) found.push(line);
      at = end - 1;
    }
  }
  return found;
}

export function reportPage(page: Snapshot, room: number, { find = '', from = 0 } = {}): Report {
  const outline = outlineOf(page);
  const entries = find.trim() ? search(entriesOf(outline), find) : entriesOf(outline);
  const [report, count] = takeWhatFits(page, outline, entries.slice(from), room);
  const next = from + count;
  if (next < entries.length) {
    const note = `Cut: ${entries.length - next} more lines and rows. Call read_page with from: ${next}, or with find.`;
    return { ...report, note, next };
  }
  return find.trim() && !entries.length ? { ...report, note: 'Nothing on the page has that text.' } : report;
}

/** The page after a write: all of it if it fits, or else what is new since `before`. */
export function reportChange(before: Snapshot, page: Snapshot, room: number): Report {
  const outline = outlineOf(page);
  const entries = entriesOf(outline);
  const [whole, count] = takeWhatFits(page, outline, entries, room);
  if (count === entries.length) return whole;
  const known = new Set(entriesOf(outlineOf(before)).map(written));
  const changed = entries.filter((entry) => !known.has(written(entry)));
  const [report, shown] = takeWhatFits(page, outline, changed, room);
  const what = shown < changed.length ? 'Cut: this is only some of what is new' : 'This is only what is new';
  return { ...report, note: `${what} on the page. Call read_page for the rest.` };
}
