import { AgentError } from '../errors.js';
import { readRecords } from '../journal/read-records.js';
import { isObject, type Json, nestsDeeperThan, parseJson } from '../json.js';
import { randomId } from '../random-id.js';
import { emptyConversation } from '../state/conversation.js';
import { formatVersion, type SessionEvent } from '../state/events.js';
import { isUnfinished } from '../state/queries.js';
import { reduce } from '../state/reduce.js';

const maxImportCharacters = 100_000_000;
const maxDepth = 100;

/** The records of an export, with its unfinished runs paused: the original may have carried on since. */
export function importRecords(data: unknown): Json[] {
  const refuse = (cause: string): AgentError =>
    new AgentError('invalid_import', `This cannot be imported: ${cause}.`);
  const text = typeof data === 'string' ? data : (JSON.stringify(data) ?? '');
  if (text.length > maxImportCharacters) throw refuse(`it is over ${maxImportCharacters} characters`);
  // trim also removes the byte order mark that some editors add.
  const parsed = parseJson(text.trim());
  if (parsed === undefined) throw refuse('it is not JSON, or it is cut short');
  const records = isObject(parsed) && parsed.type === 'agent-chat-session' && parsed.records;
  if (!Array.isArray(records)) throw refuse('it is not something that session.export() gave');
  if (nestsDeeperThan(records, maxDepth)) throw refuse(`it nests over ${maxDepth} deep`);
  const events = readRecords(records);
  if (events.every(({ type }) => type === 'damaged')) throw refuse('it has no readable record');

  const at = Date.now();
  const unfinished = reduce(emptyConversation, events).runs.filter(isUnfinished);
  const added: SessionEvent[] = [
    { type: 'format', version: formatVersion, at },
    ...unfinished.map(
      ({ id }) =>
        ({ type: 'run-paused', run: id, id: randomId(), reason: 'imported', forced: true, at }) as const,
    ),
  ];
  return [...records, ...(added as Json[])];
}
