import { addressIn } from '../../features/sub-agents/queries.js';
import type { NewCall } from '../../format/events.js';
import type { EventHandlers } from '../call-kind.js';
import { queueOf } from '../decide/schedule.js';
import type { Call } from './call.js';
import { addSpending, none, type Run, type Thread } from './conversation.js';
import { callsOf } from './queries.js';

export function newThread(id: string, parent?: Thread): Thread {
  return {
    id,
    depth: parent ? parent.depth + 1 : 0,
    lineage: parent ? [...parent.lineage, id] : [id],
    agent: parent?.agent,
    queue: queueOf(none),
    background: none,
    turns: none,
    repairCodes: none,
    workedMs: 0,
    failures: 0,
    rounds: 0,
    repairs: 0,
  };
}

/** Gives the ids of the calls that it added. An id that is taken, which only a record that we did not write can hold, is left out. */
export function addCalls(
  run: Run,
  calls: NewCall[],
  { thread: threadId, reply, parent, plan }: Pick<Call, 'thread' | 'reply' | 'parent' | 'plan'>,
): string[] {
  const thread = run.threads.get(threadId);
  const ids: string[] = [];
  for (const call of calls) {
    const { id, tool, args, error } = call;
    if (run.calls.get(id)) continue;
    ids.push(id);
    if (!error) run.tally.set(tool, (run.tally.get(tool) ?? 0) + 1);
    run.calls.add({
      address: addressIn(thread, tool),
      madeIn: thread?.agent?.call,
      runNumber: run.number,
      thread: threadId,
      reply,
      parent,
      plan,
      asked: args,
      status: error ? 'failed' : 'pending',
      key: id,
      approvals: none,
      attempt: 0,
      restarts: 0,
      retries: 0,
      // V8 is slow with an object that gains many fields. So those that most calls come to have are here from the start.
      effect: undefined,
      origin: undefined,
      question: undefined,
      cautions: undefined,
      isRetryApproved: undefined,
      unknownOutcome: undefined,
      retry: undefined,
      words: undefined,
      shownAs: undefined,
      endedIn: undefined,
      result: undefined,
      warning: undefined,
      startedAt: undefined,
      endedAt: undefined,
      ...call,
    } as Call);
  }
  return ids;
}

/** The calls of a run with no model stand where a model's first reply would. */
export function addOwnCalls(run: Run): void {
  const thread = run.threads.get(run.id) as Thread;
  const own = run.externalCall ? [run.externalCall] : run.undo?.calls;
  if (!own || thread.turns.length) return;
  const calls = addCalls(run, own, { thread: run.id, reply: `${run.id}:0` });
  // The visitor's press of Undo is their approval, but not if only a file says so.
  if (run.undo && !run.isImported) for (const call of callsOf(run, { calls })) call.approvals = ['approval'];
  Object.assign(thread, { turns: [{ text: '', calls }], queue: queueOf(calls) });
}

/** Gives a handler the thread that its event names. An event for no thread changes nothing. */
function onThread<Event extends { thread: string }>(apply: (run: Run, thread: Thread, event: Event) => void) {
  return (run: Run, event: Event): void => {
    const thread = run.threads.get(event.thread);
    if (thread) apply(run, thread, event);
  };
}

/** The events of an exchange with the model. */
export const threadEvents: EventHandlers = {
  'model-started': onThread((run, thread, event) => {
    thread.asking = event.tokens;
    thread.note = event.note;
    thread.offered = event.offered;
    thread.failure = undefined;
    run.page = event.page;
    run.shortenedFiles = event.shortenedFiles ?? run.shortenedFiles;
    run.usage.modelCalls++;
    run.usage.tokens += event.tokens;
    if (!thread.depth) run.text = '';
  }),
  'model-replied': onThread((run, thread, event) => {
    const { text, reasoning, alias, wire, finish = '' } = event;
    const place = { thread: thread.id, reply: `${thread.id}:${thread.turns.length}` };
    const calls = event.calls.length ? addCalls(run, event.calls, place) : none;
    const isCut = /length|max_tokens/i.test(finish);
    run.usage.tokens += event.tokens - (thread.asking ?? 0);
    addSpending(run.usage, event);
    thread.turns = [...thread.turns, { text, reasoning, alias, wire, calls, isCut, note: thread.note }];
    thread.note = undefined;
    thread.queue = queueOf(calls);
    thread.asking = undefined;
    thread.failures = 0;
    thread.repairCodes = none;
    thread.mustPlanAfresh = false;
    if (!thread.depth && !calls.length) run.text = text;
  }),
  'model-failed': onThread((run, thread, event) => {
    if (event.tokens) run.usage.tokens += event.tokens - (thread.asking ?? 0);
    addSpending(run.usage, event);
    if (event.historyTokens || ['malformed_tool_call', 'repetitive_reply'].includes(event.error.code))
      thread.repairCodes = [...thread.repairCodes, event.error.code];
    thread.historyTokens = event.historyTokens ?? thread.historyTokens;
    thread.asking = undefined;
    thread.failure = { error: event.error, retry: event.retry, at: event.at };
    if (event.retry !== 'online') thread.failures++;
    if (!thread.depth) run.text = event.text ?? '';
  }),
  'reply-rejected': onThread((run, thread, { problem }) => {
    sendBack(thread, problem);
    if (thread.depth) thread.repairs++;
    else run.text = '';
  }),
};

/** Sends the model's last reply back to it, with a `problem` to answer. */
export function sendBack(thread: Thread, problem: string, reported?: string[]): void {
  thread.turns = thread.turns.map((turn, index, { length }) =>
    index === length - 1 ? { ...turn, problem, reported: reported ?? turn.reported } : turn,
  );
}
