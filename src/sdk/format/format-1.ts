import type { Fault } from '../base/errors.js';
import type { EventOf, SessionEvent } from './events.js';

/** Adds the fields that format 1 kept only inside its sentences. The given event is left as it was. */
export function upgradeEvent(event: SessionEvent): SessionEvent {
  if (event.type === 'run-ended' && event.status === 'limited')
    return { ...event, modelText: event.modelText ?? modelTextOf(event) };
  if (!('error' in event) || !event.error || event.error.fields) return event;
  const fields = fieldsOf(event.error);
  return fields ? { ...event, error: { ...event.error, fields: { ...fields } } } : event;
}

/** The part that a model wrote of the last words of a run that ended at a limit. */
function modelTextOf({ text = '', reason }: EventOf<'run-ended'>): string | undefined {
  const draft = /^(.*)\n\nThis answer did not pass its check: /s.exec(text)?.[1];
  const summary = text.replace(/.*\n*/, '');
  const isWrittenByCode = /^\*\*(Done so far|May be partly done|Not done)\*\*\n/.test(summary);
  return (reason === 'limit_rounds' && draft) || (isWrittenByCode ? undefined : summary);
}

const fieldPatterns = new Map([
  ['denied', /: (?<reason>.+)/s],
  ['denied_by_approver', /: (?<reason>.+)/s],
  ['rule_denied', /forbids \S+ here\. (?<reason>.+)/s],
  ['blocked', /"(?<title>.*)"/s],
]);

const fieldsOf = ({ code, message }: Fault): Fault['fields'] =>
  fieldPatterns.get(code)?.exec(message)?.groups;
