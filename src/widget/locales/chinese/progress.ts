import type { progress as english } from '../english/progress.js';

export const progress: Partial<typeof english> = {};
