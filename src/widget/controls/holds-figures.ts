const figure = /^[-+−]?(\p{Lu}{0,3}\p{Sc})?\s?[-−]?\d[\d\s.,']*(\p{Sc}|%)?$/u;

/** Whether a column is of amounts, such as 12, "$1,200" or "4.5%", which read best lined up at their ends. */
export function holdsFigures(cells: readonly unknown[]): boolean {
  const filled = cells.filter((cell) => (cell ?? '') !== '');
  const isFigure = (cell: unknown) =>
    typeof cell === 'number' || (typeof cell === 'string' && figure.test(cell));
  return filled.length > 0 && filled.every(isFigure);
}
