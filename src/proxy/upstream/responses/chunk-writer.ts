import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses';
import { toEvent } from '../events.js';
import { finishReason, headOf, type Texts, textsOf, usageOf } from './output.js';
import { toDetails } from './reasoning-items.js';

/** What has been sent of one output item. */
interface Progress {
  fields: Set<string>;
  callIndex?: number;
}

/** Turns the events of one Responses stream into Chat Completions events. */
export class ChunkWriter {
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
