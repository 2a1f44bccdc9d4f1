import { html } from 'lit';

export const ring = 'M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19';

/** The icons of the launcher and the empty panel. The rest load with the transcript. */
export const shellPaths = {
  spark: 'M11 4c.7 5 3 7.3 8 8-5 .7-7.3 3-8 8-.7-5-3-7.3-8-8 5-.7 7.3-3 8-8zM19 2.5v4M17 4.5h4',
  chat: 'M21 11.5a8.5 8.5 0 0 1-12.3 7.6L3 21l1.9-5.7A8.5 8.5 0 1 1 21 11.5z',
  close: 'M6 6l12 12M18 6 6 18',
  up: 'M12 19V5M6 11l6-6 6 6',
  square: 'M7 7h10v10H7z',
  spinner: 'M21.5 12A9.5 9.5 0 1 1 12 2.5',
  history: 'M3.5 4v5h5M3.7 9a8.8 8.8 0 1 1-.4 4.5M12 8v4.5l3 1.5',
  clip: 'm20 11.5-8 8a5.3 5.3 0 0 1-7.5-7.5L13 3.7a3.5 3.5 0 0 1 5 5L9.6 17a1.8 1.8 0 0 1-2.5-2.5L14.5 7',
  alert: `${ring}M12 7.5v5M12 16.3v.1`,
};

/** Makes a function that draws one of these paths. Icons are decorative, so what they mean must also be said in words. */
export const iconsOf =
  <Name extends string>(paths: Record<Name, string>) =>
  (name: Name) =>
    html`<svg viewBox="0 0 24 24" aria-hidden="true" class="icon-${name}"><path d=${paths[name]}></path></svg>`;

export const icon = iconsOf(shellPaths);
