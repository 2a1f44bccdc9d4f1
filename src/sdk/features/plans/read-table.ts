import Papa from 'papaparse';
import { AgentError } from '../../errors.js';
import { isObject, type Json, parseJson } from '../../json.js';

/** The rows of an attached CSV, TSV or JSON file, each as an object under the table's headings. */
export function readTable({ name, text }: { name: string; text: string }): Json[] {
  const refuse = (cause: string): AgentError =>
    new AgentError('invalid_table', `${name} cannot be read as a table: ${cause}.`);
  const json = parseJson(text.trim());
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
  const repeated = headings.find((heading, at) => headings.indexOf(heading) < at);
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
  return rows.map((_, row) =>
    Object.fromEntries(headings.map((heading, at) => [heading, columns[at]?.[row] ?? null])),
  );
}

const withPoint = /^-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/;
const withComma = /^-?(0|[1-9]\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$/;

/** A column is numbers if every cell is one and none would lose a digit, as `007` would. Its empty cells are then null. */
function typed(cells: string[], delimiter: string): Json[] {
  const filled = cells.filter(Boolean);
  const fits = (form: RegExp): boolean =>
    filled.every((cell) => form.test(cell) && cell.replace(/\D/g, '').length < 16);
  // "1,234" fits both forms. Spreadsheets separate by semicolons just where the comma is the decimal mark.
  const form = (delimiter === ';' ? [withComma, withPoint] : [withPoint, withComma]).find(fits);
  if (!form || !filled.length) return cells;
  const plain = (cell: string): string =>
    form === withPoint ? cell.replaceAll(',', '') : cell.replaceAll('.', '').replace(',', '.');
  return cells.map((cell) => (cell ? Number(plain(cell)) : null));
}
