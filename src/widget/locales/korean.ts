import { batch } from './korean/batch.js';
import { conversation } from './korean/conversation.js';
import { details } from './korean/details.js';
import { documents } from './korean/documents.js';
import { faults } from './korean/faults.js';
import { feedback } from './korean/feedback.js';
import { tables } from './korean/tables.js';
import { tasks } from './korean/tasks.js';
import { undo } from './korean/undo.js';
import { translation } from './translation.js';

/** Korean, in the polite style. Model-translated, and not reviewed by a native speaker. */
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
