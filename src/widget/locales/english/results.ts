/** Values, tables and charts. */
export const results = {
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
