/** What goes with the text of an answer, and with values, tables and charts. */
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

  yes: 'Yes',
  no: 'No',
  none: 'None',
  empty: 'Empty',
  showAll: 'Show all',
  showMore: (left: number) => `Show more (${left} left)`,
  showTable: 'Show table',
  showChart: 'Show chart',
  noData: 'There is nothing to chart.',
  chartTypes: { line: 'Line chart', bar: 'Bar chart', pie: 'Pie chart' },
};
