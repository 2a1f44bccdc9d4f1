import type { Response, ResponseStreamEvent } from 'openai/resources/responses/responses';
import { isObject, parseJson } from '../../../sdk/base/json.js';
import { ProxyError } from '../../proxy-error.js';
import type { Answer } from '../call.js';
import { eventsIn } from '../events.js';
import { errorInReply, interrupted, type Source } from '../upstream-error.js';
import { ChunkWriter } from './chunk-writer.js';
import { finishReason, headOf, type Texts, textsOf, usageOf } from './output.js';
import { toDetails } from './reasoning-items.js';

const unreadable = () =>
  new ProxyError(
    502,
    'upstream_failed',
    "The model provider's reply is not in the form of the Responses API.",
  );

/** A Responses reply in the Chat Completions format. */
export async function* responsesReply({ isStream, pieces }: Answer, source: Source): Answer['pieces'] {
  try {
    if (isStream) return yield* streamed(pieces, source);
    const { value = '' } = await pieces.next();
    yield JSON.stringify(completion(Object(parseJson(value)), source));
  } catch (error) {
    throw error instanceof ProxyError ? error : unreadable();
  }
}

async function* streamed(pieces: Answer['pieces'], source: Source): Answer['pieces'] {
  const writer = new ChunkWriter();
  let isOver = false;
  // Reading on to the end lets the connection be used again.
  for await (const piece of pieces) {
    for (const { name, data } of eventsIn(piece)) {
      const given = parseJson(data);
      if (isOver || !isObject(given)) continue;
      const event = { type: name, ...given } as ResponseStreamEvent;
      if (event.type === 'error' || given.error) throw errorInReply(given, source);
      if (event.type === 'response.failed') {
        const usage = writer.usage(event.response);
        if (usage) yield usage;
        throw failure(event.response, source);
      }
      const isLast = event.type === 'response.completed' || event.type === 'response.incomplete';
      const events = isLast ? writer.finish(event.response) : writer.write(event);
      isOver = isLast;
      if (events) yield events;
    }
  }
  if (!isOver) throw interrupted();
}

const failure = ({ error }: Response, source: Source) =>
  errorInReply(error ?? 'The reply ended with an error.', source);

function completion(response: Response, source: Source): object {
  if (response.error || response.status === 'failed') throw failure(response, source);
  const { output } = response;
  const text = (field: keyof Texts) => output.flatMap((item) => textsOf(item)[field] || []).join('\n\n');
  const details = output.flatMap(toDetails);
  const calls = output
    .filter((item) => item.type === 'function_call')
    .map(({ call_id: id, name, arguments: given }) => ({
      id,
      type: 'function',
      function: { name, arguments: given },
    }));
  const message = {
    role: 'assistant',
    content: text('content') || null,
    refusal: text('refusal') || null,
    reasoning_content: text('reasoning_content') || undefined,
    ...(details.length > 0 && { reasoning_details: details }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
  const choice = { index: 0, message, finish_reason: finishReason(response, calls.length > 0) };
  return { ...headOf(response), object: 'chat.completion', choices: [choice], usage: usageOf(response) };
}
