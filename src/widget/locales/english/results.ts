/** Answers, tables and charts. */
export const results = {
  unverified: 'not verified',
  unsupported(figures: readonly { text: string }[]) {
    const texts = [...new Set(figures.map(({ text }) => text))];
    const named = texts.length > 5 ? [...texts.slice(0, 4), `${texts.length - 4} more`] : texts;
    return `No source was found for ${new Intl.ListFormat('en').format(named)}.`;
  },
  yes: 'Yes',
  no: 'No',
  none: 'None',
  empty: 'Empty',
  showAll: 'Show all',
  image: (description: string, host: string) => `${description || 'Image'} (opens ${host})`,
};
