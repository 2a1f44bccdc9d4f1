import { batch } from './french/batch.js';
import { conversation } from './french/conversation.js';
import { details } from './french/details.js';
import { documents } from './french/documents.js';
import { faults } from './french/faults.js';
import { feedback } from './french/feedback.js';
import { tables } from './french/tables.js';
import { tasks } from './french/tasks.js';
import { undo } from './french/undo.js';
import { translation } from './translation.js';

/** French, with “vous”. Model-translated, and not reviewed by a native speaker. */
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
