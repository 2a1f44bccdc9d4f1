/** The most script that each of `ourVisits` may fetch, in kB gzipped. `npm test` holds them. Lower them when they shrink. */
export const budget = { launcher: 39.3, panel: 43.7, widget: 287, headless: 180.5 };
