import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses';
import { isObject, parseJson } from '../../../sdk/base/json.js';
import { ProxyError } from '../../proxy-error.js';
import type { RawReply } from '../call.js';
import { eventsIn, toEvent } from '../events.js';
import { errorInReply, interrupted, type Source } from '../upstream-error.js';
import { finishReason, headOf, type Texts, textsOf, toDetails, usageOf } from './output.js';

const unreadable = () =>
  new ProxyError(
    502,
    'upstream_failed',
    "The model provider's reply is not in the form of the Responses API.",
  );

/** A Responses reply in the Chat Completions format. */
export async function* responsesReply({ isStream, pieces }: RawReply, source: Source): RawReply['pieces'] {
  try {
    if (isStream) return yield* streamed(pieces, source);
    const { value = '' } = await pieces.next();
    yield JSON.stringify(completion(Object(parseJson(value)), source));
  } catch (error) {
    throw error instanceof ProxyError ? error : unreadable();
  }
}

async function* streamed(pieces: RawReply['pieces'], source: Source): RawReply['pieces'] {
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

/** What has been sent of one output item. */
interface Progress {
  fields: Set<string>;
  callIndex?: number;
}

/** Turns the events of one Responses stream into Chat Completions events. */
class ChunkWriter {
  #head = headOf({});
  #items = new Map<unknown, Progress>();
  #fields = new Set<string>();
  #calls = 0;
  #details = 0;
  #hasRole = false;

  /** Gives the events that `event` amounts to, which may be none. */
  write(event: ResponseStreamEvent): string {
    switch (event.type) {
      case 'response.created':
        this.#head = headOf(event.response ?? {});
        return '';
      case 'response.output_text.delta':
        return this.#text(this.#progress(event), 'content', event.delta);
      case 'response.refusal.delta':
        return this.#text(this.#progress(event), 'refusal', event.delta);
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        return this.#text(this.#progress(event), 'reasoning_content', event.delta);
      case 'response.reasoning_summary_part.added':
        return event.summary_index > 0 ? this.#delta({ reasoning_content: '\n\n' }) : '';
      case 'response.output_item.added':
        return this.#openCall(this.#progress(event), event.item);
      case 'response.function_call_arguments.delta':
        return this.#arguments(this.#progress(event), event.delta);
      case 'response.output_item.done':
        return this.#close(this.#progress(event), event.item);
      default:
        return '';
    }
  }

  /** The last events of a reply that did not fail. */
  finish(response: Response): string {
    const unseen = this.#items.size ? [] : (response.output ?? []);
    const rest = unseen.map((item) => this.#close({ fields: new Set() }, item)).join('');
    return `${rest}${this.#delta({}, finishReason(response, this.#calls > 0))}${this.usage(response)}data: [DONE]\n\n`;
  }

  usage(response: Response): string {
    const usage = usageOf(response);
    return usage ? this.#chunk({ choices: [], usage }) : '';
  }

  /** llama.cpp gives no `output_index`. */
  #progress(event: { output_index?: number; item_id?: string; item?: ResponseOutputItem }): Progress {
    const key = event.output_index ?? event.item_id ?? event.item?.id;
    const progress = this.#items.get(key) ?? { fields: new Set() };
    this.#items.set(key, progress);
    return progress;
  }

  #text({ fields }: Progress, field: keyof Texts, text: string | undefined): string {
    if (!text) return '';
    const gap = this.#fields.has(field) && !fields.has(field) ? '\n\n' : '';
    fields.add(field);
    this.#fields.add(field);
    return this.#delta({ [field]: gap + text });
  }

  #openCall(progress: Progress, item: ResponseOutputItem): string {
    if (item.type !== 'function_call' || progress.callIndex !== undefined) return '';
    progress.callIndex = this.#calls++;
    const call = { id: item.call_id, type: 'function', function: { name: item.name, arguments: '' } };
    return this.#delta({ tool_calls: [{ index: progress.callIndex, ...call }] });
  }

  #arguments({ fields, callIndex: index }: Progress, text: string): string {
    if (!text || index === undefined) return '';
    fields.add('arguments');
    return this.#delta({ tool_calls: [{ index, function: { arguments: text } }] });
  }

  /** Sends whatever of a finished item came in no delta. */
  #close(progress: Progress, item: ResponseOutputItem): string {
    let events = this.#openCall(progress, item);
    for (const [field, text] of Object.entries(textsOf(item))) {
      if (!progress.fields.has(field)) events += this.#text(progress, field as keyof Texts, text);
    }
    if (item.type === 'function_call' && !progress.fields.has('arguments')) {
      events += this.#arguments(progress, item.arguments);
    }
    const details = toDetails(item, this.#details);
    this.#details += details.length;
    return details.length ? events + this.#delta({ reasoning_details: details }) : events;
  }

  #delta(fields: object, reason: string | null = null): string {
    const delta = this.#hasRole ? fields : { role: 'assistant', ...fields };
    this.#hasRole = true;
    return this.#chunk({ choices: [{ index: 0, delta, finish_reason: reason }] });
  }

  #chunk(fields: object): string {
    return toEvent({ ...this.#head, object: 'chat.completion.chunk', ...fields });
  }
}
