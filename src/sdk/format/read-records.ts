import { AgentError } from '../base/errors.js';
import { isObject, type Json } from '../base/json.js';
import { hasKnownKinds } from '../features/index.js';
import { eventShape, type SessionEvent } from './events.js';
import { upgradeEvent } from './format-1.js';
import { formatVersion } from './format-version.js';
import { invalid } from './shapes.js';

/**
 * The only way from stored records to events, and so the place for migrations. Records are never
 * rewritten: a `format` record gives the version of those after it, and older ones are upgraded
 * here, as they are read. A record that cannot be read becomes a `damaged` event.
 */
export function readRecords(records: Json[]): SessionEvent[] {
  return records.map((record) => {
    if (isObject(record) && record.type === 'format' && Number(record.version) > formatVersion) {
      throw new AgentError(
        'newer_format',
        `This conversation is in format ${record.version}, and this version of agent-chat reads up to ${formatVersion}. Reload the page or upgrade.`,
      );
    }
    const event = eventShape(record);
    return event === invalid || !hasKnownKinds(event) ? { type: 'damaged', at: 0 } : upgradeEvent(event);
  });
}
