import { parseJson } from '../../sdk/base/json.js';
import type { Answer } from './call.js';
import { choicesOf, eventsIn, toEvent } from './events.js';
import { errorInReply, type Source } from './upstream-error.js';

/** Most pieces hold neither word, and are passed on unparsed. */
const worthReading = /error|x_groq/;

/** Passes a reply on unchanged, except that an error in it is thrown and Groq's usage is put in the usual place. */
export async function* chatReply({ isStream, pieces }: Answer, source: Source): Answer['pieces'] {
  for await (const piece of pieces) {
    if (!worthReading.test(piece)) {
      yield piece;
      continue;
    }
    let passed = '';
    for (const { text, name, data } of isStream
      ? eventsIn(piece)
      : [{ text: piece, name: '', data: piece }]) {
      const document = parseJson(data);
      const { usage, x_groq: groq } = Object(document);
      const fault = name === 'error' ? (document ?? data) : faultOf(document);
      if (fault === undefined) {
        passed +=
          isStream && groq?.usage && !usage ? toEvent({ ...Object(document), usage: groq.usage }) : text;
        continue;
      }
      if (isStream && (usage ?? groq?.usage)) passed += toEvent({ choices: [], usage: usage ?? groq.usage });
      if (passed) yield passed;
      throw errorInReply(fault, source);
    }
    yield passed;
  }
}

function faultOf(document: unknown): unknown {
  const first = Object(Array.isArray(document) ? document[0] : document);
  const [choice] = choicesOf(first);
  const error = first.error || first.x_groq?.error || choice?.error;
  if (error) return { error };
  if (first.object === 'error') return first;
  return choice?.finish_reason === 'error' ? 'The reply ended with an error.' : undefined;
}
