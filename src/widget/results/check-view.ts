import type { ChartView, TableView } from './renderer.js';

const mostLabels = 1000;
const mostSeries = 12;

const isText = (value: unknown) => typeof value === 'string' || Number.isFinite(value);
const isListOf = (list: unknown, test: (item: unknown) => boolean, length?: number) =>
  Array.isArray(list) && list.every(test) && list.length === (length ?? list.length);

/** What is wrong with a chart, in words for its author. */
export function chartFault({ type, title, labels, series }: ChartView): string | undefined {
  if (!['line', 'bar', 'pie'].includes(type)) return '`type` must be "line", "bar" or "pie".';
  if (typeof title !== 'string' || !title) return 'A chart needs a `title`.';
  if (!isListOf(labels, isText) || labels.length > mostLabels) {
    return `\`labels\` must be a list of at most ${mostLabels} strings or numbers.`;
  }
  if (!Array.isArray(series) || series.length > mostSeries) {
    return `\`series\` must be a list of at most ${mostSeries}.`;
  }
  const isValue = (value: unknown) => value === null || Number.isFinite(value);
  if (!series.every((one) => isText(one?.name) && isListOf(one.values, isValue, labels.length))) {
    return `Each of \`series\` needs a \`name\`, and \`values\` with a number or null for each of the ${labels.length} labels.`;
  }
  return undefined;
}

/** What is wrong with a table, in words for its author. */
export function tableFault({ columns, rows }: TableView): string | undefined {
  const isRow = (row: unknown) => isListOf(row, (cell) => cell === null || isText(cell), columns.length);
  if (isListOf(columns, isText) && isListOf(rows, isRow)) return undefined;
  return 'A table needs `columns`, and `rows` with a string, number or null for each column.';
}
