import type { Json } from '../../base/json.js';
import { LazyPart } from '../../base/lazy-part.js';
import type { CallKind } from '../../kernel/call-kind.js';
import type { Call, CallOf } from '../../kernel/fold/call.js';
import type { Conversation } from '../../kernel/fold/conversation.js';
import { findCalls, fixedTaskOf } from '../../kernel/fold/queries.js';
import { type CutNote, shorten } from '../../kernel/turn/prompt/shorten.js';
import type { ModelTool, TextMessage } from '../../model/model.js';

declare module '../../kernel/fold/call.js' {
  interface CallsByKind {
    read: CallOf<'read'>;
  }
}

export const readMoreName = 'read_more';

const readMoreTool: ModelTool = {
  type: 'function',
  function: {
    name: readMoreName,
    description:
      'Read on in a result that was shortened or summarised, without running its tool again. Gives one page, and nextOffset if there is more. In a script, earlier(handle) gives the whole result.',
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

/** A call of `read_more`, for the rest of a result that the model saw shortened. The visitor is not shown it. */
export const readKind: CallKind = {
  builtIn: {
    tools: [readMoreTool],
    isOffered: (_, messages) => mentionsReadMore(messages),
    writes: false,
    exclusive: true,
  },
  perform: new LazyPart('long results', () => import('./read-page.js')),
  part: () => undefined,
};

/** The number of a call's run, and its count in that run. Ids that an owner chooses can end alike. */
export function handleOf({ id, runNumber }: Call): string {
  return `r${runNumber}${id.slice(id.lastIndexOf('-'))}`;
}

/** A workflow's steps and a reviewer's verdict are not the model's to read. */
export function isReadable(call: Call): boolean {
  return call.result !== undefined && !call.parent && !fixedTaskOf(call);
}

/** `madeIn` is the sub-agent that asks. No agent reads another's results. */
export function resultByHandle({ runs }: Conversation, handle: string, madeIn?: string): Json | undefined {
  return findCalls(
    runs,
    (call) => handleOf(call) === handle && isReadable(call) && call.madeIn === madeIn,
  ).at(-1)?.result;
}

export function howToReadOn(handle: string, base = ''): CutNote {
  return (path, offset) =>
    `: ${readMoreName} ${JSON.stringify({ handle, path: base + path || undefined, offset })}`;
}

/** Ends the note that stands for binary data in a result. */
export const binaryAdvice = (handle: string): string => `: a plan has it in earlier('${handle}')`;

/** A call's result in about `room` characters. Each cut gives the arguments that read on from there. */
export function shortenResult(call: Call, room: number): Json {
  const handle = handleOf(call);
  return shorten(call.result ?? null, room, howToReadOn(handle), binaryAdvice(handle));
}

export function mentionsReadMore(messages: readonly TextMessage[]): boolean {
  return messages.some(
    ({ content, tool_calls }) =>
      content?.includes(`${readMoreName} {`) ||
      tool_calls?.some((call) => call.function.name === readMoreName),
  );
}
