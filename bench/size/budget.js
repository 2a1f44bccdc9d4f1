/** The most that a first load may come to, in kB gzipped. `npm test` holds both. Lower them when they shrink. */
export const budget = { widget: 261, headless: 186 };
