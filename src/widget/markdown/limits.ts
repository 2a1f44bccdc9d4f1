/** Past any of these, text is shown as it was written. docs/widget.md states the main ones. */
export const limits = {
  /** Characters in a paragraph, quote, list item or table row. */
  section: 16_000,
  /** Lines in one of those. */
  lines: 1000,
  /** Characters of text that is shown as written, before a line is broken. */
  line: 32_000,
  /** Items in a list, or rows in a table. The time to insert one grows with those before it. */
  items: 2000,
  /** Levels of quotes and lists, and again of emphasis and links. */
  depth: 16,
  /** Marks in a paragraph or cell, as `countMarks` counts them. */
  marks: 1000,
  /** Spaces and tabs in a row. */
  spaces: 200,
  /** Characters in a bare address, and in the address and title of a link definition. */
  address: 2048,
  /** Times that the lexer may rescan a section, as it does for nesting and when it backtracks. */
  readings: 24,
  /** Times that it may scan a section for the end of emphasis that has none. */
  searches: 50,
  /** The sum of `weigh` over an answer. */
  weight: 50_000,
};

/** Counts the characters that may start an element, or make the lexer search ahead. */
export function countMarks(text: string): number {
  return text.match(/[\n*_~`[\]()<>|\\@]|:\/\/|www\./g)?.length ?? 0;
}

/** What a section may cost to lex and show. A mark can make the lexer scan all that follows it. */
export function weigh(text: string): number {
  const containers = text.match(/[-+.] /g)?.length ?? 0;
  // Code blocks, images and tables each bring a button or a scroller.
  const heavy = text.match(/`{3,}|~{3,}|!\[[^[\]\n]{0,200}\]|-:? ?\|? ?\n/g)?.length ?? 0;
  return countMarks(text) * Math.ceil(text.length / 4000) + containers * 3 + heavy * 30 + text.length / 10;
}
