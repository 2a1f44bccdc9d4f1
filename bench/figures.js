// How every benchmark words its figures.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median, then the lowest and the highest: `1.62 (1.60–1.63)`. */
export function spread(values, digits = 2) {
  const [middle, lowest, highest] = [median(values), Math.min(...values), Math.max(...values)].map((value) =>
    value.toFixed(digits),
  );
  return `${middle} (${lowest}–${highest})`;
}

/** Prints a Markdown table. The first row is its head. */
export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(3, ...rows.map((row) => String(row[column]).length)));
  const line = (cells) =>
    `| ${cells.map((cell, column) => String(cell).padEnd(widths[column])).join(' | ')} |`;
  const [head, ...body] = rows;
  console.log(`${[head, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n')}\n`);
}
