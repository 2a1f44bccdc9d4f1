import { isObject } from '../../base/json.js';
import { type Moves, record } from '../../kernel/decide/moves.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { backgroundCalls, callsInside } from './queries.js';

export const awaitSubAgent = 'await_sub_agent';
export const cancelSubAgent = 'cancel_sub_agent';

/** Answers a built-in call about a sub-agent in the background. Without `mayPoll`, a look at one waits for it. */
export function* controlMoves(run: Run, call: Call, mayPoll: boolean): Moves {
  const { id, wait } = isObject(call.args) ? call.args : { id: '', wait: true };
  const started = backgroundCalls(run, call.thread);
  const target = started.find(({ background }) => background === id);
  const closed = { type: 'call-closed', call: call.id } as const;
  if (!target) {
    const ids = started.map(({ background }) => background).join(', ') || 'none';
    const error = { code: 'invalid_arguments', message: `No sub-agent has that id (ids: ${ids}).` };
    yield record({ ...closed, status: 'failed', error });
  } else if (isSettled(target)) {
    yield record({ type: 'background-reported', thread: call.thread, calls: [target.id], by: call.id });
  } else if (call.tool === cancelSubAgent) {
    yield record({ type: 'call-closed', call: target.id, status: 'skipped', error: notes.cancelled });
  } else if (wait === false && mayPoll) {
    const inside = callsInside(run, target.id);
    const result = {
      id: String(id),
      status: inside.some(({ question }) => question) ? 'waiting for a person' : 'running',
      callsDone: inside.filter((other) => other.kind === 'tool' && isSettled(other)).length,
    };
    yield record({ ...closed, status: 'succeeded', result });
  }
}

/** An answer does not stand while its thread has not heard how a sub-agent of its own came out. */
export function movesBeforeAnswer(run: Run, thread: Thread): Moves | undefined {
  const owed = backgroundCalls(run, thread.id).filter(({ report }) => report === 'owed');
  if (!owed.length) return undefined;
  const calls = owed.map(({ id }) => id);
  return owed.every(isSettled) ? [record({ type: 'background-reported', thread: thread.id, calls })] : [];
}
