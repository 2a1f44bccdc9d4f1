import type { conversation as english } from '../english/conversation.js';

export const conversation: Partial<typeof english> = {};
