import { LazyPart } from '../../base/lazy-part.js';
import type { CallKind } from '../../kernel/call-kind.js';
import type { CallOf } from '../../kernel/fold/call.js';
import { mentionsReadMore, readMoreTool } from './read-more-tool.js';

declare module '../../kernel/fold/call.js' {
  interface CallsByKind {
    read: CallOf<'read'>;
  }
}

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
