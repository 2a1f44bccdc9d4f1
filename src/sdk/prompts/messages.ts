import { LazyPart } from '../lazy-part.js';
import type { TextMessage } from '../model/model.js';
import type { Call } from '../state/call.js';
import type { Run, Thread, Turn } from '../state/conversation.js';
import { callsOf } from '../state/queries.js';
import { cutAnswer } from '../state/thread-moves.js';
import { echoOf, isMadeBy } from './echo.js';
import { reportBackground, reportCall } from './reports.js';
import { estimateTokens } from './shorten.js';
import { outputRejected } from './task-prompt.js';

const folding = new LazyPart('long conversations', () => import('./fold-history.js'));

interface Reader {
  alias: string;
  tokens: number;
  /** In characters. */
  reasoningRoom: number;
}

export interface History {
  earlier: Run[];
  /** The model that will read the messages. */
  alias: string;
  /** Makes a new message of an earlier run's request. */
  requestOf(run: Run): TextMessage;
}

/**
 * Everything after the system message, in about `tokens`. An exchange is an earlier run, or one turn of
 * this thread with its results. The oldest are folded whole into a digest; `request` and the latest turn
 * never are. The messages are new objects, which the caller may change.
 */
export async function conversationMessages(
  { earlier, alias, requestOf }: History,
  run: Run,
  thread: Thread,
  request: TextMessage,
  tokens: number,
): Promise<TextMessage[]> {
  const { turns } = thread;
  const count = earlier.length + turns.length;

  const free = tokens - estimateTokens(request);

  // From the newest back, and no further than could fit. `size` is that of an exchange and all after it.
  const exchanges: { index: number; size: number; messages: TextMessage[] }[] = [];
  let size = 0;
  for (let index = count - 1; index >= 0 && (size <= free || !exchanges.length); index--) {
    const old = earlier[index];
    const turn = turns[index - earlier.length] as Turn;
    const messages = old
      ? [requestOf(old), ...replyMessages(old, alias, tokens)]
      : turnMessages(run, thread, turn, { alias, tokens, reasoningRoom: tokens });
    size += estimateTokens(messages);
    exchanges.unshift({ index, size, messages });
  }

  const forDigest = Math.min(tokens / 4, 4000);
  const cut = size > free ? chooseCut(exchanges, free - forDigest, turns.length ? count - 1 : count) : 0;
  const between = (from: number, to: number): TextMessage[] =>
    exchanges.flatMap(({ index, messages }) => (index >= from && index < to ? messages : []));
  const messages = [
    ...between(cut, earlier.length),
    request,
    ...between(Math.max(cut, earlier.length), count),
  ];
  if (!cut) return messages;

  const { withDigest } = await folding.load();
  const first = messages[0] as TextMessage;
  first.content = withDigest(first.content, { earlier, run, thread }, cut, forDigest);
  return messages;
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

function replyMessages(run: Run, alias: string, tokens: number): TextMessage[] {
  if (run.externalCall) return [{ role: 'assistant', content: '(Noted.)' }];
  const thread = run.threads.get(run.id) as Thread;
  const reader = { alias, tokens, reasoningRoom: tokens / 16 };
  const messages = thread.turns.flatMap((turn) => turnMessages(run, thread, turn, reader));
  const last = messages.at(-1);
  // Strict chat templates refuse a user message straight after a tool's or another user's.
  if (last?.role !== 'assistant') messages.push({ role: 'assistant', content: closingWords(run) });
  else if (run.status !== 'completed')
    last.content = closingWords({ ...run, text: run.text || last.content || '' });
  return messages;
}

/** Every call has its result beside it, whatever became of the run. */
function turnMessages(run: Run, thread: Thread, turn: Turn, reader: Reader): TextMessage[] {
  const { alias, tokens, reasoningRoom } = reader;
  const calls = callsOf(run, turn);
  let results: TextMessage[];
  // `room` is in characters, so one result may take about a quarter. Many at once have to share.
  let room = tokens;
  do {
    results = calls.map((call) => ({
      role: 'tool',
      tool_call_id: call.wire?.id,
      content: reportCall(run, call, room),
    }));
    room = Math.floor(room / 2);
  } while (room >= 200 && estimateTokens(results) > tokens * 0.65);

  const reply = { role: 'assistant', ...echoOf(turn, alias, reasoningRoom) } as const;
  const wired = calls.map((call) => toWire(call, isMadeBy(turn, alias)));
  const messages: TextMessage[] = calls.length
    ? [{ ...reply, content: turn.text.trim() ? turn.text : null, tool_calls: wired }, ...results]
    : [{ ...reply, content: turn.text || '(No reply.)' }];
  if (turn.problem) {
    if (calls.length) messages.push({ role: 'assistant', content: '(I stopped here.)' });
    const news = turn.reported?.map((id, _, { length }) => reportBackground(run, id, tokens / length));
    const problem = thread.depth && !news ? outputRejected(turn.problem) : turn.problem;
    messages.push({ role: 'user', content: [...(news ?? []), problem].join('\n') });
  }
  return messages;
}

function toWire({ wire, tool, asked }: Call, isOwn: boolean): NonNullable<TextMessage['tool_calls']>[number] {
  return {
    id: wire?.id ?? '',
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(asked) },
    ...(isOwn && wire?.extra !== undefined && { extra_content: wire.extra }),
  };
}

/** How a run ended comes first, where no shortening can take it off. */
export function closingWords({ status, text, reason }: Run): string {
  if (reason === cutAnswer) return `(This answer was cut off.)\n${text}`;
  if (status === 'completed' || (status === 'limited' && text)) return text || '(No reply.)';
  const state =
    status === 'parked'
      ? "is waiting for a supervisor's decision. It will carry on by itself: do not start it again"
      : `${status} before it was finished`;
  return `(This request ${state}.)\n${text}`.trim();
}
