import type { Json } from '../json.js';
import type { ModelTool, TextMessage } from '../model/model.js';
import type { Call } from '../state/conversation.js';
import { type CutNote, shorten } from './shorten.js';

export const readMoreName = 'read_more';

export const readMoreTool: ModelTool = {
  type: 'function',
  function: {
    name: readMoreName,
    description:
      'Read on in a result that was shortened or summarised, without running its tool again. Gives one page, and nextOffset if there is more. References in a plan already see the whole result.',
    parameters: {
      type: 'object',
      properties: {
        handle: { type: 'string' },
        path: { type: 'string', description: 'Such as /orders/0/note. Default: the whole result' },
        offset: { type: 'integer', description: 'Items or characters to skip' },
      },
      required: ['handle'],
    },
  },
};

/** The end of a call's id: five random characters of its run's, and its count. */
export function handleOf({ id }: Call): string {
  return id.slice(Math.max(0, id.indexOf('-') - 5));
}

/** A workflow's steps and a reviewer's verdict are not the model's to read. */
export function isReadable({ result, parent, task }: Call): boolean {
  return result !== undefined && !parent && !task;
}

export function howToReadOn(handle: string, base = ''): CutNote {
  return (path, offset) =>
    `: ${readMoreName} ${JSON.stringify({ handle, path: base + path || undefined, offset })}`;
}

/** A call's result in about `room` characters. Each cut gives the arguments that read on from there. */
export function shortenResult(call: Call, room: number): Json {
  return shorten(call.result ?? null, room, howToReadOn(handleOf(call)));
}

export function mentionsMore(messages: readonly TextMessage[]): boolean {
  return messages.some(
    ({ content, tool_calls }) =>
      content?.includes(`${readMoreName} {`) ||
      tool_calls?.some((call) => call.function.name === readMoreName),
  );
}
