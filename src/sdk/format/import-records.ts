import { AgentError } from '../base/errors.js';
import { isObject, type Json, nestsDeeperThan, parseJson } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import { emptyConversation } from '../kernel/fold/conversation.js';
import { reduce } from '../kernel/fold/reduce.js';
import { formatVersion, type SessionEvent } from './events.js';
import { readRecords } from './read-records.js';

export const maxImportCharacters = 100_000_000;
const maxDepth = 100;

/** Reads what `session.export` gave, as data or as text. Throws `invalid_import` or `newer_format`. */
export function readExport(
  data: unknown,
  maxRecords = Infinity,
): { records: Json[]; events: SessionEvent[] } {
  const refuse = (cause: string): AgentError =>
    new AgentError('invalid_import', `This cannot be imported: ${cause}.`);
  const text = typeof data === 'string' ? data : (JSON.stringify(data) ?? '');
  if (text.length > maxImportCharacters) throw refuse(`it is over ${maxImportCharacters} characters`);
  // trim also removes the byte order mark that some editors add.
  const parsed = parseJson(text.trim());
  if (parsed === undefined) throw refuse('it is not JSON, or it is cut short');
  const records = isObject(parsed) && parsed.type === 'agent-chat-session' && parsed.records;
  if (!Array.isArray(records)) throw refuse('it is not something that session.export() gave');
  if (records.length > maxRecords) throw refuse(`it has over ${maxRecords} records`);
  if (nestsDeeperThan(records, maxDepth)) throw refuse(`it nests over ${maxDepth} deep`);
  const events = readRecords(records);
  if (events.every(({ type }) => type === 'damaged')) throw refuse('it has no readable record');
  return { records, events };
}

/** The records of an export, with its unfinished runs paused: the original may have carried on after the export. */
export function importRecords(data: unknown): Json[] {
  const { records, events } = readExport(data);
  const at = Date.now();
  const { unfinished } = reduce(emptyConversation, events);
  const paused = { type: 'run-paused', reason: 'imported', forced: true, at } as const;
  const added: SessionEvent[] = [
    { type: 'format', version: formatVersion, at },
    { type: 'imported', at },
    ...unfinished.map(({ id }) => ({ ...paused, run: id, id: randomId() })),
  ];
  return [...records, ...(added as Json[])];
}
