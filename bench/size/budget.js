/** The most script that each of `ourVisits` may fetch, in kB gzipped. `npm test` holds them. Lower them when they shrink. */
export const budget = { launcher: 39.2, panel: 43.5, widget: 283, headless: 178.5 };
