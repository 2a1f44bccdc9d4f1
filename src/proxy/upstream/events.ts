import { isObject } from '../../sdk/base/json.js';
import type { Fields } from '../guards/request-fields.js';

/** One server-sent event. */
export interface ServerEvent {
  /** As it came, with the blank line that ends it. */
  text: string;
  name?: string;
  data: string;
}

/** Splits text that holds whole events, at CR and LF only. eventsource-parser would not give each one's text as it came. */
export function* eventsIn(piece: string): Generator<ServerEvent> {
  let event = { text: '', name: undefined as string | undefined, lines: [] as string[] };
  for (const [whole, line = ''] of piece.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    event.text += whole;
    const [, field, value = ''] = /^(data|event|error): ?(.*)/s.exec(line) ?? [];
    if (field === 'event') event.name = value;
    // Older builds of llama.cpp send a field called `error`.
    if (field === 'error') event.name = field;
    if (field === 'data' || field === 'error') event.lines.push(value);
    if (line || !event.text) continue;
    yield { text: event.text, name: event.name, data: event.lines.join('\n') };
    event = { text: '', name: undefined, lines: [] };
  }
}

export const toEvent = (data: object) => `data: ${JSON.stringify(data)}\n\n`;

/** The objects in what should be a list of them. */
export const listed = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isObject) : []);

export const choicesOf = (document: unknown): Fields[] => listed(Object(document).choices);
