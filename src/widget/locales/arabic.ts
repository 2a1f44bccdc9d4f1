import { batch } from './arabic/batch.js';
import { conversation } from './arabic/conversation.js';
import { details } from './arabic/details.js';
import { documents } from './arabic/documents.js';
import { faults } from './arabic/faults.js';
import { feedback } from './arabic/feedback.js';
import { tables } from './arabic/tables.js';
import { tasks } from './arabic/tasks.js';
import { undo } from './arabic/undo.js';
import { translation } from './translation.js';

/** Modern Standard Arabic. Model-translated, and not reviewed by a native speaker. */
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
