/** The most script that each of `ourVisits` may fetch, in kB gzipped. `npm test` holds them. Lower them when they shrink. */
export const budget = { launcher: 111, panel: 111, widget: 261, headless: 186 };
