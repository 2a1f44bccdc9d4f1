import { cycle } from '../data/random.js';

/** Enough for the largest chart, a pie of every month. Each shows on both the light and the dark page. */
const palette = [
  '#14958a',
  '#e08a1e',
  '#4f74e0',
  '#d0478a',
  '#8a9a2b',
  '#8c62d9',
  '#b4532a',
  '#6db3ee',
  '#e5c04b',
  '#74808f',
  '#ee94b8',
  '#2c7d3a',
  '#e23d3d',
  '#bda8ea',
  '#7fd6c2',
  '#c9a27e',
  '#9b3fa8',
  '#8fd14f',
];

export const colorOf = (index: number) => cycle(palette, index);
