import { AgentError } from '../errors.js';
import type { Conversation, Run } from '../state/conversation.js';
import type { Draft, PageRecord } from '../state/events.js';
import { activeRun, isUnfinished, isWaitingForPerson } from '../state/queries.js';
import type { Answer, StreamingReply } from '../state/session-state.js';
import { pendingOf } from '../state/view.js';

// What a person may do to a session from any tab, as the events to append to a given state.

const stop = (run: Run, reason: string, text?: string): Draft => ({
  type: 'run-ended',
  run: run.id,
  status: 'stopped',
  reason,
  text,
});

/** Writing instead of answering closes the run that was waiting. Otherwise the message queues. */
export function sendEvents(
  state: Conversation,
  message: { run: string; text: string; driver: string; page: PageRecord },
): Draft[] {
  const run = activeRun(state);
  return [
    ...(run && isWaitingForPerson(run) ? [stop(run, 'superseded')] : []),
    { type: 'message', ...message },
  ];
}

export function stopEvents({ runs }: Conversation, streaming: StreamingReply | undefined): Draft[] {
  const textOf = ({ id }: Run): string | undefined => (streaming?.runId === id ? streaming.text : undefined);
  return runs.filter(isUnfinished).map((run) => stop(run, 'stopped_by_user', textOf(run)));
}

/** Whoever asks for a paused or failed run to go on drives it from then on. */
export function resumeEvents(state: Conversation, driver: string): Draft[] {
  const run = activeRun(state) ?? state.runs.at(-1);
  if (!run) return [];
  const claim: Draft = { type: 'run-claimed', run: run.id, driver, forced: true };
  if (run.pause) return [claim];
  return run.status === 'failed' && !run.damaged ? [{ type: 'run-retried', run: run.id }, claim] : [];
}

export function answerEvents(state: Conversation, id: string, answer: Answer, driver: string): Draft[] {
  const pending = pendingOf(state).find((item) => item.id === id);
  if (!pending) return [];
  const { choice, reason } = typeof answer === 'object' ? answer : { choice: answer, reason: undefined };
  if (!(pending.choices as string[]).includes(choice)) {
    throw new AgentError(
      'invalid_answer',
      `An item of kind ${pending.kind} takes one of: ${pending.choices.join(', ')}.`,
    );
  }
  if (choice === 'resume') return resumeEvents(state, driver);
  if (choice === 'discard') return [stop(activeRun(state) as Run, 'discarded')];
  return [
    {
      type: 'answered',
      run: pending.runId,
      id,
      choice,
      reason: reason ? String(reason).slice(0, 2000) : undefined,
    },
  ];
}
