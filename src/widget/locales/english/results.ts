/** Answers, tables and charts. */
export const results = {
  yes: 'Yes',
  no: 'No',
  none: 'None',
  empty: 'Empty',
  showAll: 'Show all',
};
