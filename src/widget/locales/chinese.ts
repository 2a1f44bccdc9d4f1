import { answers } from './chinese/answers.js';
import { conversation } from './chinese/conversation.js';
import { details } from './chinese/details.js';
import { faults } from './chinese/faults.js';
import { progress } from './chinese/progress.js';
import { records } from './chinese/records.js';
import { shell } from './chinese/shell.js';

/** Simplified Chinese. */
export const chinese = {
  ...shell,
  ...conversation,
  ...progress,
  ...answers,
  ...details,
  ...faults,
  ...records,
};
