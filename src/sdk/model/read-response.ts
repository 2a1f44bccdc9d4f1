import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isObject, type Json, parseExactJson } from '../base/json.js';
import { ModelError, providerError } from './model-error.js';

/** Yields the chunks of a streamed Chat Completions response, and throws unless the reply is whole. */
export async function* readResponse(response: Response): AsyncIterable<Json> {
  const type = response.headers.get('content-type') ?? '';
  if (!response.ok || /json|html/.test(type)) {
    const body = parseExactJson(await response.text());
    if (!response.ok) throw providerError(body, response);
    if (!isObject(body)) {
      throw new ModelError(
        'invalid_response',
        `The endpoint sent ${type}, not a model's reply. Check its address.`,
      );
    }
    if (body.error) throw providerError(body);
    yield body;
    return;
  }

  // Healthy servers leave out either the finish reason or [DONE], but never both.
  let finished = false;
  for await (const { event, data } of readServerEvents(response)) {
    if (data.startsWith('[DONE]')) {
      if (!finished) yield { choices: [{ finish_reason: 'unknown' }] };
      return;
    }
    const chunk = parseExactJson(data);
    if (event === 'error' || (isObject(chunk) && (chunk.error || chunk.object === 'error')))
      throw providerError(chunk ?? data);
    // Dropping a broken chunk could change a call's arguments.
    if (chunk === undefined && data.trimStart().startsWith('{')) throw interrupted();
    if (!isObject(chunk)) continue;
    finished ||= [chunk.choices].flat().some((choice) => isObject(choice) && choice.finish_reason);
    yield chunk;
  }
  if (!finished) throw interrupted();
}

export async function* readServerEvents({ body }: Response): AsyncIterable<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const decoder = new TextDecoder();
  for (const reader = body?.getReader(); reader; ) {
    const { done, value } = await reader.read();
    // The parser holds back a last carriage return, which might have been half of a CRLF.
    parser.feed(done ? '\n' : decoder.decode(value, { stream: true }));
    yield* events.splice(0);
    if (done) return;
  }
}

export function interrupted(): ModelError {
  return new ModelError('stream_interrupted', 'The reply was cut off before it ended.', true);
}
