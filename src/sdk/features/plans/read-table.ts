import Papa from 'papaparse';
import { AgentError } from '../../errors.js';
import { isObject, type Json, parseExactJson } from '../../json.js';

/** The rows of an attached CSV, TSV or JSON file, each as an object under the table's headings. */
export function readTable({ name, text }: { name: string; text: string }): Json[] {
  const refuse = (cause: string): AgentError =>
    new AgentError('invalid_table', `${name} cannot be read as a table: ${cause}.`);
  const json = parseExactJson(text.trim());
  if (Array.isArray(json) && json.every(isObject)) return json;
  if (typeof json === 'object') throw refuse('it is JSON, but not a list of objects');

  // Excel may start a file by naming its separator.
  const [hint = '', named] = /^\ufeff?"?sep=(.)"?\r?\n/i.exec(text) ?? [];
  const body = text.slice(hint.length).replace(/\r\n?/g, '\n');
  const parse = (source: string, delimiter?: string) =>
    Papa.parse<string[]>(source, { delimiter, skipEmptyLines: 'greedy' });
  // A title above the table would mislead the guess of the separator, so that is made from the end.
  const delimiter =
    named ?? parse(body.trimEnd().split('\n').slice(1).slice(-10).join('\n') || body).meta.delimiter;
  const { data, errors } = parse(body, delimiter);
  if (errors[0]) throw refuse(`${errors[0].message.toLowerCase()}, in row ${Number(errors[0].row) + 1}`);

  const lines = data.map((cells) => cells.map((cell) => cell.trim()));
  const width = (cells: string[]): number => cells.findLastIndex(Boolean) + 1;
  const [headings = [], ...rows] = lines.slice(
    Math.max(
      0,
      lines.findIndex((cells) => cells.filter(Boolean).length > 1),
    ),
  );
  headings.length = width(headings);
  const seen = new Set<string>();
  const repeated = headings.find((heading, at) => seen.add(heading).size <= at);
  if (repeated !== undefined) throw refuse(`two columns have the heading ${JSON.stringify(repeated)}`);
  const uneven = rows.find((cells) => width(cells) > headings.length || cells.length < headings.length);
  if (uneven)
    throw refuse(
      `it has ${headings.length} headings, but ${uneven.length} cells in the row ${JSON.stringify(uneven.join(delimiter).slice(0, 100))}`,
    );

  const columns = headings.map((_, at) =>
    typed(
      rows.map((cells) => cells[at] ?? ''),
      delimiter,
    ),
  );
  return (endsInTotal(columns) ? rows.slice(0, -1) : rows).map((_, row) =>
    Object.fromEntries(headings.map((heading, at) => [heading, columns[at]?.[row] ?? null])),
  );
}

/** A last row that says it is a total, and is one. As a row it would double every sum. */
function endsInTotal(columns: Json[][]): boolean {
  const addsUp = (cells: Json[]): boolean => {
    const total = cells.at(-1);
    const sum = cells.slice(0, -1).reduce((sum: number, cell) => sum + Number(cell), 0);
    return typeof total === 'number' && total !== 0 && Math.abs(sum - total) < 1;
  };
  return columns.some((cells) => totalLabel.test(String(cells.at(-1)))) && columns.some(addsUp);
}

const totalLabel = /^(grand )?(total[es]?|sum|summe|gesamt|合计|总计|合計)[:：]?$/i;
const noValue = /^(-|–|—|n\/?a|nan|null|#[A-Z/0]+[!?]?)?$/i;
const withPoint = /^-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+(E[+-]\d\d)?)?$/;
const withComma = /^-?(0|[1-9]\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+(E[+-]\d\d)?)?$/;

/** Takes off what a spreadsheet's number formats put on: a currency sign, spaces in thousands, and other ways to show a minus. */
const unformatted = (cell: string): string =>
  cell
    .replace(/(?<=\d)[\u00a0\u202f'’](?=\d{3})/g, '')
    .normalize('NFKC')
    .replace(/ ?\p{Sc} ?/u, '')
    .replace(/^\((.+)\)$|^(.+)-$|^−(.+)$/, '-$1$2$3');

/**
 * A column is numbers if every cell is one, in at most one currency, and none would lose a digit, as `007` would.
 * Its cells with no value are then null.
 */
function typed(cells: string[], delimiter: string): Json[] {
  const bare = cells.map((cell) => (noValue.test(cell) ? '' : unformatted(cell)));
  const filled = bare.filter(Boolean);
  const fits = (form: RegExp): boolean =>
    filled.every((cell) => form.test(cell) && cell.replace(/\D/g, '').length < 16);
  // "1,234" fits both forms. Spreadsheets separate by semicolons just where the comma is the decimal mark.
  const form = (delimiter === ';' ? [withComma, withPoint] : [withPoint, withComma]).find(fits);
  if (!form || !filled.length || new Set(cells.join().match(/\p{Sc}/gu)).size > 1) return cells;
  const plain = (cell: string): string =>
    form === withPoint ? cell.replaceAll(',', '') : cell.replaceAll('.', '').replace(',', '.');
  return bare.map((cell) => (cell ? Number(plain(cell)) : null));
}
