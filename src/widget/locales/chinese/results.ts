import type { results as english } from '../english/results.js';

export const results: Partial<typeof english> = {};
