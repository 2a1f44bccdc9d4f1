import { AgentError } from '../base/errors.js';
import { isObject, type Json } from '../base/json.js';
import { eventSchema, type SessionEvent } from './events.js';
import { formatVersion } from './format-version.js';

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
    return parsed.success ? withFields(parsed.data) : { type: 'damaged', at: 0 };
  });
}

/** Format 1 kept the parts of a fault, and a model's share of a run's last words, only inside its sentences. */
function withFields(event: SessionEvent): SessionEvent {
  if (event.type === 'run-ended' && event.status === 'limited') {
    const { text = '' } = event;
    const draft = /^(.*)\n\nThis answer did not pass its check: /s.exec(text)?.[1];
    const summary = text.replace(/.*\n*/, '');
    const isComposed = /^\*\*(Done so far|May be partly done|Not done)\*\*\n/.test(summary);
    event.modelText ??= (event.reason === 'limit_rounds' && draft) || (isComposed ? undefined : summary);
  } else if ('error' in event && event.error && !event.error.fields) {
    const { code, message } = event.error;
    const fields = Object.hasOwn(sentences, code) && sentences[code]?.exec(message)?.groups;
    if (fields) event.error.fields = { ...fields };
  }
  return event;
}

const sentences: Record<string, RegExp> = {
  denied: /: (?<reason>.+)/s,
  denied_by_approver: /: (?<reason>.+)/s,
  rule_denied: /forbids \S+ here\. (?<reason>.+)/s,
  blocked: /"(?<title>.*)"/s,
};
