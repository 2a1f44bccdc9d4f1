import { batch } from './portuguese/batch.js';
import { conversation } from './portuguese/conversation.js';
import { details } from './portuguese/details.js';
import { documents } from './portuguese/documents.js';
import { faults } from './portuguese/faults.js';
import { feedback } from './portuguese/feedback.js';
import { tables } from './portuguese/tables.js';
import { tasks } from './portuguese/tasks.js';
import { undo } from './portuguese/undo.js';
import { translation } from './translation.js';

/** Portuguese, as written in Brazil. Model-translated, and not reviewed by a native speaker. */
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
