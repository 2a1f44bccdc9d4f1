import { iconsOf, ring, shellPaths } from './shell-icon.js';

const paths = {
  ...shellPaths,
  plus: 'M12 5v14M5 12h14',
  down: 'M12 5v14M6 13l6 6 6-6',
  chevron: 'm7 10 5 5 5-5',
  shield: 'M12 3 4.5 6v6c0 4.5 3.2 7.6 7.5 9 4.3-1.4 7.5-4.5 7.5-9V6zM9 12l2 2 4-4',
  caution: 'M12 3.5 2.5 20h19zM12 10v4.5M12 17.3v.1',
  list: 'm3.5 7 2 2L9 5.5M3.5 17l2 2L9 15.5M13 7.5h8M13 17.5h8',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  tick: 'm5 12.5 4.5 4.5L19 7.5',
  pencil: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5',
  again: 'M20 4v5h-5M20 9a8.3 8.3 0 1 0 .3 4',
  undo: 'M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11',
  thumb:
    'M7.5 10.5 11.5 3c2 0 2.8 1.4 2.5 3l-.6 3.5h5.1c1.4 0 2.3 1.2 2 2.5l-1.5 6.5c-.2.9-1 1.5-2 1.5H3.5v-9.5h4V20',
  flag: 'M5 21V4.5c5-3 9 3 14.5 0v10c-5.5 3-9.5-3-14.5 0',
  trash: 'M4 6.5h16M9 6.5v-3h6v3M6 6.5l1 14h10l1-14',
  file: 'M14 3H5.5v18h13V7.5zM13.5 3v5h5',
  image: 'M3.5 4.5h17v15h-17zM4 17l5-5 4 4 2.5-2.5L20 18M15.5 9v.1',
  ring,
  check: `${ring}M8 12.5l2.7 2.7L16 9.5`,
  cross: `${ring}M9 9l6 6M15 9l-6 6`,
  dash: `${ring}M8 12h8`,
  pause: `${ring}M10 9v6M14 9v6`,
  clock: `${ring}M12 7v5l3 2`,
  question: `${ring}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.6.3-1 .7-1 1.4M12 16.7v.1`,
};

export type IconName = keyof typeof paths;

export const icon = iconsOf(paths);
