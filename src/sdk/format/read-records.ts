import { AgentError } from '../base/errors.js';
import { isObject, type Json } from '../base/json.js';
import { hasKnownKinds } from '../features/index.js';
import { formatVersion, runEvent, type SessionEvent, sessionEvent } from './events.js';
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
    const ofRun = runEvent(record);
    const event = ofRun === invalid ? sessionEvent(record) : ofRun;
    return event === invalid || !hasKnownKinds(event) ? { type: 'damaged', at: 0 } : upgradeFormat1(event);
  });
}

/** Format 1 kept the fields of an error, and the model's part of a limited run's last words, only inside sentences. */
function upgradeFormat1(event: SessionEvent): SessionEvent {
  if (event.type === 'run-ended' && event.status === 'limited') {
    const { text = '' } = event;
    const draft = /^(.*)\n\nThis answer did not pass its check: /s.exec(text)?.[1];
    const summary = text.replace(/.*\n*/, '');
    const isWrittenByCode = /^\*\*(Done so far|May be partly done|Not done)\*\*\n/.test(summary);
    event.modelText ??= (event.reason === 'limit_rounds' && draft) || (isWrittenByCode ? undefined : summary);
  } else if ('error' in event && event.error && !event.error.fields) {
    const fields = errorFields.get(event.error.code)?.exec(event.error.message)?.groups;
    if (fields) event.error.fields = { ...fields };
  }
  return event;
}

const errorFields = new Map([
  ['denied', /: (?<reason>.+)/s],
  ['denied_by_approver', /: (?<reason>.+)/s],
  ['rule_denied', /forbids \S+ here\. (?<reason>.+)/s],
  ['blocked', /"(?<title>.*)"/s],
]);
