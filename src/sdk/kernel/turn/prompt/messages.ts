import { LazyPart } from '../../../base/lazy-part.js';
import type { TextMessage } from '../../../model/model.js';
import type { Run, Thread } from '../../fold/conversation.js';
import { type Exchange, runExchange, turnExchange } from './exchanges.js';
import { estimateTokens } from './shorten.js';
import type { Transcript } from './status-note.js';

const summaries = new LazyPart(
  'long conversations',
  () => import('../../../features/long-context/transcript-summary.js'),
);

interface History {
  earlier: Run[];
  /** The model that will read the messages. */
  alias: string;
  /** Makes a new message of an earlier run's request. */
  requestOf(run: Run, before?: Run): TextMessage;
}

/**
 * Everything after the system message, in about `tokens`. Messages are repeated as they were first sent, so that each
 * request extends the one before and provider caches hit. Past `tokens`, the oldest exchanges take their short form,
 * and then are replaced by a transcript summary, each time many at once. `request` and the latest turn are always kept.
 * The messages are new objects, which the caller may change.
 */
export async function conversationMessages(
  { earlier, alias, requestOf }: History,
  run: Run,
  thread: Thread,
  request: TextMessage,
  tokens: number,
): Promise<Transcript> {
  const count = earlier.length + thread.turns.length;
  const reader = { alias, tokens };
  const free = tokens - estimateTokens(request);

  // From the newest back, and no further than could fit. `size` and `extra` count an exchange and all after it.
  const exchanges: (Exchange & { index: number; size: number; extra: number })[] = [];
  let [size, extra] = [0, 0];
  for (let index = count - 1; index >= 0 && (size <= free || !exchanges.length); index--) {
    const [old, before] = [earlier[index], earlier[index - 1]];
    const exchange = old
      ? runExchange(old, requestOf(old, before), before, reader)
      : turnExchange(run, thread, index - earlier.length, request, reader);
    size += estimateTokens(exchange.messages);
    for (const [message, fields] of exchange.asSent)
      extra += Math.max(0, estimateTokens({ ...message, ...fields }) - estimateTokens(message));
    exchanges.unshift({ ...exchange, index, size, extra });
  }

  const forSummary = Math.min(tokens / 4, 4000);
  const forExtras = size + extra > free ? Math.min(extra, tokens / 8) : extra;
  const latest = thread.turns.length ? count - 1 : count;
  const cut = size > free - forExtras ? chooseCut(exchanges, free - forExtras - forSummary, latest) : 0;
  const kept = exchanges.filter(({ index }) => index >= cut);
  const extras = kept.map(({ index, extra }) => ({ index, size: extra }));
  const firstAsSent = (kept[0]?.extra ?? 0) > forExtras ? chooseCut(extras, forExtras, count) : 0;
  let page: string | undefined;
  for (const exchange of kept.filter(({ index }) => index >= firstAsSent)) {
    for (const [message, fields] of exchange.asSent) Object.assign(message, fields);
    page = exchange.page ?? page;
  }

  const between = (from: number, to: number): TextMessage[] =>
    kept.flatMap(({ index, messages }) => (index >= from && index < to ? messages : []));
  const messages = [...between(0, earlier.length), request, ...between(earlier.length, count)];
  if (cut) {
    const { withSummary } = await summaries.load();
    const first = messages[0] as TextMessage;
    first.content = withSummary(first.content, { earlier, run, thread }, cut, forSummary);
  }
  return { messages, page };
}

/**
 * The first exchange to keep. Of the cuts that leave from a third of `budget` to all of it, this is the one
 * whose index has the most factors of two. That choice holds while the window slides past it, so the
 * prompt's start stays the same for many turns with nothing stored.
 */
function chooseCut(exchanges: { index: number; size: number }[], budget: number, latest: number): number {
  const fitting = exchanges.filter(({ size }) => size <= budget);
  let cut = fitting[0]?.index ?? latest;
  for (const { index, size } of fitting) {
    if (size >= budget / 3 && (index & -index) > (cut & -cut)) cut = index;
  }
  return cut;
}
