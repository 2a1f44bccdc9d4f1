import type { shell as english } from '../english/shell.js';

export const shell: Partial<typeof english> = {};
