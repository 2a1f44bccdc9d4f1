import { readExport } from '../journal/read-export.js';
import type { Json } from '../json.js';
import { randomId } from '../random-id.js';
import { emptyConversation } from '../state/conversation.js';
import type { SessionEvent } from '../state/events.js';
import { formatVersion } from '../state/format-version.js';
import { reduce } from '../state/reduce.js';

/** The records of an export, with its unfinished runs paused: the original may have carried on since. */
export function importRecords(data: unknown): Json[] {
  const { records, events } = readExport(data);
  const at = Date.now();
  const { unfinished } = reduce(emptyConversation, events);
  const added: SessionEvent[] = [
    { type: 'format', version: formatVersion, at },
    { type: 'imported', at },
    ...unfinished.map(
      ({ id }) =>
        ({ type: 'run-paused', run: id, id: randomId(), reason: 'imported', forced: true, at }) as const,
    ),
  ];
  return [...records, ...(added as Json[])];
}
