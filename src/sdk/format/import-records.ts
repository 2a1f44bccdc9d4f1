import type { Json } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import { emptyConversation } from '../kernel/fold/conversation.js';
import { reduce } from '../kernel/fold/reduce.js';
import type { SessionEvent } from './events.js';
import { formatVersion } from './format-version.js';
import { readExport } from './read-export.js';

/** The records of an export, with its unfinished runs paused: the original may have carried on after the export. */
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
