/** The most script that each of `ourVisits` may fetch, in kB gzipped. `npm test` holds them. Lower them when they shrink. */
export const budget = { launcher: 41, panel: 44, widget: 255, headless: 171 };
