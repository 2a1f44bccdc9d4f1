import { batch } from './japanese/batch.js';
import { conversation } from './japanese/conversation.js';
import { details } from './japanese/details.js';
import { documents } from './japanese/documents.js';
import { faults } from './japanese/faults.js';
import { feedback } from './japanese/feedback.js';
import { tables } from './japanese/tables.js';
import { tasks } from './japanese/tasks.js';
import { undo } from './japanese/undo.js';
import { translation } from './translation.js';

/** Japanese, in the polite style. Model-translated, and not reviewed by a native speaker. */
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
