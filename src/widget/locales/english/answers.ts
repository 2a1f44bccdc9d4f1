/** What goes with the text of an answer. */
export const answers = {
  unverifiedMark: 'not verified',
  unverifiedFigures(texts: readonly string[]) {
    const named = texts.length > 5 ? [...texts.slice(0, 4), `${texts.length - 4} more`] : texts;
    return `No source was found for ${new Intl.ListFormat('en').format(named)}.`;
  },
  answerImage: 'Image',
  loadImage: (host: string) => `Load image from ${host}`,
  imageFailed: (host: string) => `The image did not load. Open it at ${host}`,
  codeBlock: 'Code',
  copyCode: 'Copy code',
  answerTable: 'Table',
  struckOut: (text: string) => `(struck out: ${text})`,
  taskDone: 'Done',
  taskOpen: 'Not done',
};
