import type { Answer, StreamingReply } from '../api/session-state.js';
import { AgentError } from '../base/errors.js';
import { randomId } from '../base/random-id.js';
import type { Draft, EventOf } from '../format/events.js';
import { cutAnswer } from '../kernel/decide/thread-moves.js';
import type { Conversation, Run } from '../kernel/fold/conversation.js';
import {
  activeRun,
  askingThreads,
  findRun,
  hasOpenWork,
  isUnfinished,
  isWaitingForVisitor,
} from '../kernel/fold/queries.js';
import { liveRemoteWork } from '../kernel/fold/remote-work.js';
import { canCancel } from '../kernel/loop/follow-cancels.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import { continueRequested, restRequested } from '../kernel/turn/prompt/request.js';
import { pendingOf } from '../kernel/view/pending.js';

// What a person may do to a session from any tab, as the events to append to a given state.

export const maxMessageCharacters = 100_000;
const maxTitleCharacters = 200;

/** The id that a caller gave a new session or run, or else a random one. */
export function chosenId(id: unknown = randomId()): string {
  if (typeof id === 'string' && /^[A-Za-z0-9]{1,64}$/.test(id)) return id;
  throw new AgentError('invalid_id', 'An id has 1 to 64 ASCII letters and digits.');
}

const claim = (run: Run, driver: string): Draft => ({
  type: 'run-claimed',
  run: run.id,
  driver,
  forced: true,
});

/** The page that a person acts from. */
type Here = Pick<AgentRuntime, 'tab' | 'tools'>;

/**
 * Nobody drives a parked or paused run, so whoever ends it takes it first, and their tab announces the end.
 * So does a tab that can cancel the run's work, since its driver may have gone.
 */
function stop(run: Run, { tab, tools }: Here, reason: string, text?: string): Draft[] {
  const ended: Draft = { type: 'run-ended', run: run.id, status: 'stopped', reason, text };
  const takesIt = run.pause || run.status === 'parked' || (run.driver !== tab.id && canCancel(tools, run));
  return takesIt ? [claim(run, tab.id), ended] : [ended];
}

/**
 * Plain text answers an open question. Any other message closes a run that waits for the visitor, and
 * the runs that it replaces, and queues behind the rest.
 */
export function sendEvents(
  state: Conversation,
  message: Omit<EventOf<'message'>, 'type' | 'at'>,
  here: Here,
  mayAnswer = true,
): Draft[] {
  if (findRun(state, message.run)) return [];
  const active = activeRun(state);
  const question = pendingOf(state).find(({ kind }) => kind === 'question');
  if (question && mayAnswer && !message.attachments && !message.replaces)
    return answerEvents(state, question.id, message.text, here);
  const from = state.runs.findIndex(({ id }) => id === message.replaces);
  const givesWay = (run: Run, index: number): boolean =>
    isUnfinished(run) &&
    ((from >= 0 && index >= from) || ((run === active || !run.pause) && isWaitingForVisitor(run)));
  return [
    ...state.runs.filter(givesWay).flatMap((run) => stop(run, here, 'superseded')),
    { type: 'message', ...message },
  ];
}

/** Stopping a chat must not withdraw a request that a supervisor is looking at, or has just granted. */
export function stopEvents(
  { unfinished }: Conversation,
  streaming: StreamingReply | undefined,
  here: Here,
): Draft[] {
  const current = unfinished.filter(({ status, calls }) => status === 'running' || !calls.size);
  const textOf = ({ id }: Run): string | undefined => (streaming?.runId === id ? streaming.text : undefined);
  return (current.length ? current : unfinished).flatMap((run) =>
    stop(run, here, 'stopped_by_user', textOf(run)),
  );
}

/** Ends every run of a session that is about to be deleted, and the work that a failed one kept for Retry. */
export function abandonEvents({ runs }: Conversation, here: Here): Draft[] {
  return runs
    .filter(hasOpenWork)
    .flatMap((run) =>
      isUnfinished(run) || liveRemoteWork(run).length ? stop(run, here, 'session_deleted') : [],
    );
}

/** Gives up on the model calls under way, which are then made again. */
export function askAgainEvents(state: Conversation, now: number): Draft[] {
  const run = activeRun(state);
  const error = { code: 'stream_stalled', message: 'The model did not answer, and was asked again.' };
  return run
    ? askingThreads(run).map(({ id }) => ({
        type: 'model-failed',
        run: run.id,
        thread: id,
        error,
        retry: now,
      }))
    : [];
}

export function stopRunEvents(
  state: Conversation,
  id: string,
  here: Here,
  reason = 'stopped_by_user',
): Draft[] {
  const run = findRun(state, id);
  return run && isUnfinished(run) ? stop(run, here, reason) : [];
}

export function renameEvents(title: string): Draft[] {
  if (typeof title !== 'string' || !title.trim() || title.length > maxTitleCharacters) {
    throw new AgentError('invalid_title', `A title has 1 to ${maxTitleCharacters} characters.`);
  }
  return [{ type: 'renamed', title: title.trim() }];
}

/** The run that `resume` and `continue` are about. */
export function currentRun(state: Conversation): Run | undefined {
  const latest = findRun(state, state.latest ?? '');
  return activeRun(state) ?? (latest?.status === 'completed' ? (state.unfinished[0] ?? latest) : latest);
}

/** Whoever asks for a paused or failed run to go on drives it from then on. */
export function resumeEvents(state: Conversation, driver: string): Draft[] {
  const run = currentRun(state);
  if (run?.pause) return [claim(run, driver)];
  return run?.status === 'failed' && !run.damaged
    ? [{ type: 'run-retried', run: run.id }, claim(run, driver)]
    : [];
}

/** A direct call has no model to go on with, and its caller has had the outcome. */
export function continueEvents(state: Conversation, driver: string): Draft[] {
  const run = currentRun(state);
  return run?.status === 'limited' && !run.externalCall
    ? [
        {
          type: 'run-continued',
          run: run.id,
          note: run.reason === cutAnswer ? restRequested : continueRequested,
        },
        claim(run, driver),
      ]
    : [];
}

export function answerEvents(state: Conversation, id: string, answer: Answer, here: Here): Draft[] {
  const pending = pendingOf(state).find((item) => item.id === id);
  if (!pending || ('expiresAt' in pending && Number(pending.expiresAt) <= Date.now())) return [];
  const {
    choice,
    reason,
    remove = [],
  }: Exclude<Answer, string> = answer && typeof answer === 'object' ? answer : { choice: answer };
  const need = (holds: unknown, what: string): void => {
    if (!holds) throw new AgentError('invalid_answer', `An item of kind ${pending.kind} ${what}.`);
  };
  const answered = { type: 'answered', run: pending.runId, id } as const;
  if (pending.kind === 'question') {
    need(
      typeof choice === 'string' && choice.trim() && choice.length <= maxMessageCharacters,
      `takes some text, of at most ${maxMessageCharacters} characters`,
    );
    return [{ ...answered, choice: 'answer', reason: choice }];
  }
  need((pending.choices as string[]).includes(choice), `takes one of: ${pending.choices.join(', ')}`);
  if (choice === 'resume') return resumeEvents(state, here.tab.id);
  if (choice === 'discard') return stop(activeRun(state) as Run, here, 'discarded');
  need(choice !== 'change' || reason, 'needs a reason, to say what should change');
  const removable =
    pending.kind === 'plan-review'
      ? pending.plan.steps.filter((step) => step.status === 'pending' && step.removable)
      : [];
  need(
    Array.isArray(remove) && remove.every((step) => removable.some(({ id }) => id === step)),
    'can remove only its own steps that have not run, and whose result is not used',
  );
  const details = {
    reason: reason ? String(reason).slice(0, 2000) : undefined,
    remove: remove.length ? [...remove] : undefined,
  };
  return [{ ...answered, choice: choice as EventOf<'answered'>['choice'], ...details }];
}
