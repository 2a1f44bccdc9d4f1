/** The end of a text that is still being written, without a last line that could yet become anything. */
export function withoutUndecidedLines(lines: string, partial: string): string {
  const text = /^(?:[\s>#*+=_`~|:-]*|\s*\d{1,9}[.)]?\s?|\s*[*+-] \[[ x]?\]? ?)$/.test(partial)
    ? lines
    : lines + partial;
  // A table's header is a paragraph of pipes until the row under it is there.
  return text.replace(/(^|\n\n)\|[^\n]*\n?$/, '$1');
}

/** Closes the code span and bold text that a paragraph has open, and hides an unfinished link address. */
export function closeInline(text: string): string {
  const outsideCode = text.replace(/\\.|(`+)[^`]+\1/g, 'x');
  if (outsideCode.includes('`')) {
    const ticks = /(`+)[^`]+$/.exec(text)?.[1];
    return ticks ? text + ticks : text.replace(/`+$/, '');
  }
  const shown = text.replace(/(!?)\[([^[\]]*)\]\([^()]*$/, (_, image, label) => (image ? '' : label));
  const bare = shown.replace(/(?<![\\*])\*{1,3}$/, '');
  const unpaired = bare.replace(/\\.|(`+)[^`]+\1/g, 'x').split('**');
  if (unpaired.length % 2 === 0 && /^\S/.test(unpaired.at(-1) ?? '')) return `${bare.trimEnd()}**`;
  return /\s$/.test(bare) || !bare ? bare : shown;
}
