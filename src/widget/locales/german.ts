import { batch } from './german/batch.js';
import { conversation } from './german/conversation.js';
import { details } from './german/details.js';
import { documents } from './german/documents.js';
import { faults } from './german/faults.js';
import { feedback } from './german/feedback.js';
import { tables } from './german/tables.js';
import { tasks } from './german/tasks.js';
import { undo } from './german/undo.js';
import { translation } from './translation.js';

/** German, with “Sie”. Model-translated, and not reviewed by a native speaker. */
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
