import type { ModelMessage } from '../model/model.js';
import type { Call, Run, Thread } from '../state/conversation.js';
import { callsOf } from '../state/queries.js';
import { reportCall } from './reports.js';
import { estimateTokens } from './shorten.js';
import { outputRejected } from './task-prompt.js';

/** A thread as messages. Every call has its result beside it, whatever became of the run. */
export function threadMessages(run: Run, thread: Thread, opening: string, room: number): ModelMessage[] {
  const messages: ModelMessage[] = [{ role: 'user', content: opening }];
  for (const turn of thread.turns) {
    const calls = callsOf(run, turn);
    messages.push({
      role: 'assistant',
      content: turn.text || null,
      ...(calls.length > 0 && { tool_calls: calls.map(toWire) }),
    });
    for (const call of calls) {
      messages.push({ role: 'tool', tool_call_id: call.wire?.id, content: reportCall(run, call, room) });
    }
    if (turn.problem) messages.push({ role: 'user', content: outputRejected(turn.problem) });
  }
  return messages;
}

function toWire({ wire, tool, asked }: Call): NonNullable<ModelMessage['tool_calls']>[number] {
  return {
    id: wire?.id ?? '',
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(asked) },
    ...(wire?.extra !== undefined && { extra_content: wire.extra }),
  };
}

/**
 * Earlier runs, as far back as `tokens` reach. A run that does not fit whole keeps just its question
 * and answer, so no call is ever parted from its result.
 */
export function historyMessages(earlier: Run[], tokens: number, room: number): ModelMessage[] {
  const kept: ModelMessage[][] = [];
  let left = tokens;
  for (const run of [...earlier].reverse()) {
    const whole = threadMessages(run, run.threads.get(run.id) as Thread, run.input || '(unreadable)', room);
    // Strict chat templates refuse a user message straight after a tool's or another user's.
    if (whole.at(-1)?.role !== 'assistant') whole.push({ role: 'assistant', content: closingWords(run) });
    const brief = whole.filter((_, index) => index === 0 || index === whole.length - 1);
    const messages = [whole, brief].find((candidate) => estimateTokens(candidate) <= left);
    if (!messages) break;
    left -= estimateTokens(messages);
    kept.push(messages);
  }
  return kept.reverse().flat();
}

function closingWords({ status, text }: Run): string {
  return status === 'limited' ? text : `${text}\n(This request ${status} before it was finished.)`.trim();
}
