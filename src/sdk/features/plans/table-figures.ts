export type DecimalMark = '.' | ',';

const noValue = /^(-|–|—|n\/?a|nan|null|#[A-Z/0]+[!?]?)?$/i;
const forms = {
  '.': /^-?(0|[1-9]\d{0,14}|[1-9]\d{0,2}(,\d{3}){1,4}|[1-9]\d?(,\d\d){1,5},\d{3}|(?=\.))(\.\d+)?(e[+-]\d\d)?$/i,
  ',': /^-?(0|[1-9]\d{0,14}|[1-9]\d{0,2}(\.\d{3}){1,4})(,\d+)?(e[+-]\d\d)?$/i,
};

/** Takes off what a spreadsheet's number formats put on: a currency sign, spaces in thousands, and other ways to show a minus. */
const unformatted = (cell: string): string =>
  cell
    .replace(/(?<=\d)[\u00a0\u202f'’](?=\d{3})|(?<=\d) (?=(\d{3} ){0,4}\d{3}([.,]\d|\s?\p{Sc}))/gu, '')
    .normalize('NFKC')
    .replace(/ ?\p{Sc} ?/u, '')
    .replace(/^\((.+)\)$|^(.+)-$|^−(.+)$/, '-$1$2$3');

/**
 * A column as numbers, with null for a cell that has no value. Nothing, unless every cell is a number with that
 * decimal mark, in at most one currency, and none would lose a digit, as `007` would.
 */
export function figuresOf(cells: string[], mark: DecimalMark): (number | null)[] | undefined {
  const bare = cells.map((cell) => (noValue.test(cell) ? '' : unformatted(cell)));
  const isFigures = bare.some(Boolean) && bare.every((cell) => !cell || forms[mark].test(cell));
  if (!isFigures || new Set(cells.join().match(/\p{Sc}/gu)).size > 1) return undefined;
  const grouping = mark === '.' ? ',' : '.';
  return bare.map((cell) => (cell ? Number(cell.replaceAll(grouping, '').replace(',', '.')) : null));
}

/** The decimal marks with which these cells are numbers. */
export const marksOf = (cells: string[]): DecimalMark[] =>
  (['.', ','] as const).filter((mark) => figuresOf(cells, mark));

const totalLabel =
  /^(grand |sub-?|sous-)?(tota+l[ei]?s?|sum|su?mma|summe|suma|somme|gesamt\w*|zwischensumme|razem|celkem|итого|всего|合计|总计|小计|合計|小計|합계)( g[eé]n?[eé]?ral| \(.*\))? ?[:：]?$/iu;

/**
 * Leaves out totals and subtotals, which would double every sum. Such a row says that it is one, or has only figures
 * where others have names, and it adds up.
 */
export function withoutTotals(rows: string[][]): string[][] {
  const isName = (cell = ''): boolean => /\p{L}/u.test(cell);
  const hasNames = rows.filter((cells) => cells.some(isName)).length > 1;
  const isMarked = rows.map(
    (cells, at) =>
      cells.some((cell, column) => totalLabel.test(cell) || cell === `${rows[at - 1]?.[column]} Total`) ||
      (hasNames && !cells[0] && !cells.some(isName)),
  );
  const totals = new Set<number>();
  for (const column of isMarked.includes(true) ? (rows[0]?.keys() ?? []) : []) {
    for (const mark of ['.', ','] as const) {
      const figures =
        figuresOf(
          rows.map((cells) => cells[column] ?? ''),
          mark,
        ) ?? [];
      const whole = figures.reduce(
        (sum: number, figure, at) => (isMarked[at] ? sum : sum + Number(figure)),
        0,
      );
      let group = 0;
      for (const [at, figure] of figures.entries()) {
        if (isMarked[at] && figure && [whole, group].some((sum) => Math.abs(sum - figure) < 1))
          totals.add(at);
        group = isMarked[at] ? 0 : group + Number(figure);
      }
    }
  }
  return rows.filter((_, at) => !totals.has(at));
}
