import { AgentError } from '../errors.js';
import { isObject, type Json } from '../json.js';
import { eventSchema, type SessionEvent } from '../state/events.js';
import { formatVersion } from '../state/format-version.js';

/**
 * The only way from stored records to events, and so the place for migrations. Records are never
 * rewritten: a `format` record gives the version of those after it, and older ones are to be upgraded
 * here, as they are read. One that cannot be read becomes a `damaged` event.
 */
export function readRecords(records: Json[]): SessionEvent[] {
  return records.map((record) => {
    if (isObject(record) && record.type === 'format' && Number(record.version) > formatVersion) {
      throw new AgentError(
        'newer_format',
        `This conversation is in format ${record.version}, and this version of agent-chat reads up to ${formatVersion}. Reload the page or upgrade.`,
      );
    }
    const parsed = eventSchema.safeParse(record);
    return parsed.success ? parsed.data : { type: 'damaged', at: 0 };
  });
}
