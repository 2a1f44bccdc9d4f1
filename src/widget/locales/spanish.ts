import { batch } from './spanish/batch.js';
import { conversation } from './spanish/conversation.js';
import { details } from './spanish/details.js';
import { documents } from './spanish/documents.js';
import { faults } from './spanish/faults.js';
import { feedback } from './spanish/feedback.js';
import { tables } from './spanish/tables.js';
import { tasks } from './spanish/tasks.js';
import { undo } from './spanish/undo.js';
import { translation } from './translation.js';

/** Spanish, with “usted”, in words common to Spain and Latin America. Model-translated, and not reviewed by a native speaker. */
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
