import { batch } from './chinese/batch.js';
import { conversation } from './chinese/conversation.js';
import { details } from './chinese/details.js';
import { documents } from './chinese/documents.js';
import { faults } from './chinese/faults.js';
import { feedback } from './chinese/feedback.js';
import { tables } from './chinese/tables.js';
import { tasks } from './chinese/tasks.js';
import { undo } from './chinese/undo.js';
import { translation } from './translation.js';

/** Simplified Chinese. Model-translated, and not reviewed by a native speaker. */
export default translation({
  conversation,
  faults,
  details,
  batch,
  documents,
  feedback,
  tables,
  tasks,
  undo,
});
