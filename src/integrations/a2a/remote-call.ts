import { type AgentCard, SendMessageRequest, Task, TaskState } from '@a2a-js/sdk';
import type { Client } from '@a2a-js/sdk/client';
import type { ToolContext, ToolQuestion } from '../../sdk/index.js';
import { cancelTask, findTaskOf, questionOf, reportsChanges, TaskFollower } from './follow-task.js';
import type { Remote } from './options.js';
import { faultOf, quote, RemoteFault } from './remote-fault.js';
import { type A2aResult, dataOf, resultOf, textOf } from './task-result.js';

export { fetchCard, openClient } from './open-client.js';

/** What the tool's memory holds of one call, under its idempotency key. It outlasts a reload. */
type CallMemory = {
  taskId?: string;
  /** The run that now follows the task. A pending cancel from an earlier run must leave the task alone. */
  run?: string;
  /** How many of its tasks have ended badly. To run again after that is a new message. */
  ended?: number;
  /** The question last put to the visitor, and how many of their answers have been dealt with. */
  asked?: string;
  answers?: number;
  /** Answers sent to this task. A later call that takes the task over counts `answers` afresh, but not these. */
  sent?: number;
  contextLost?: true;
};

/** The conversations whose remote context has a task under way. */
const contextsInUse = new Set<string>();
/** The memory key for the run in which a task is waiting for the visitor. */
const askingIn = 'asking in';

const cancelMs = 10_000;
/** How long a request is kept after Stop, since its task cannot be cancelled until the id is known. */
const idWaitMs = 120_000;
const maxQuestionCharacters = 3990;
const maxPartialCharacters = 1200;

/** One attempt at a tool call. What it needs of earlier attempts is in the tool's memory. */
export class RemoteCall {
  readonly #follower: TaskFollower;
  readonly #contextKey: string;
  /** This call's entry in `contextsInUse`, while it holds the conversation's remote context. */
  #contextLock?: string;
  /** Whether the agent may have worked on the task. It is false only if this attempt has watched the task from its start. */
  #mayHaveWorked: boolean;

  constructor(
    remote: Remote,
    private readonly client: Client,
    card: AgentCard,
    private readonly context: ToolContext,
  ) {
    const streams = card.capabilities?.streaming === true;
    this.#contextKey = `context ${remote.cardUrl.origin}${remote.cardUrl.pathname}`;
    this.#follower = new TaskFollower(client, streams, remote.pollIntervalMs, (task) => this.#onChange(task));
    this.#follower.task.id = this.#stored.taskId ?? '';
    this.#mayHaveWorked = !!this.#stored.taskId;
  }

  get #stored(): CallMemory {
    return (this.context.memory.get(this.context.idempotencyKey) ?? {}) as CallMemory;
  }

  #save(changes: CallMemory): Promise<void> {
    return this.context.memory.set(this.context.idempotencyKey, { ...this.#stored, ...changes }).catch(() => {
      throw new RemoteFault('could not be followed, as the conversation cannot be stored');
    });
  }

  run(text: string): Promise<A2aResult | ToolQuestion> {
    return this.#runTask(text).finally(() => this.#contextLock && contextsInUse.delete(this.#contextLock));
  }

  async #runTask(text: string): Promise<A2aResult | ToolQuestion> {
    const follower = this.#follower;
    try {
      if (follower.task.id && this.#stored.run !== this.context.runId) await this.#takeOver();
      await (follower.task.id ? this.#rejoin() : this.#start(text));
      await follower.follow(this.context.signal);
    } catch (error) {
      const fault = faultOf(error);
      if (!follower.task.id) throw fault;
      if (fault.kind !== 'TaskNotFound') throw new RemoteFault(`took the task, but then ${fault.message}`);
      await this.#forgetTask();
      throw new RemoteFault('took the task, but no longer knows it');
    }
    return this.#conclude(follower.task);
  }

  /** Throws unless the agent still has the task. */
  async find(): Promise<void> {
    await this.#follower.poll(this.context.signal);
  }

  /** Cancels the task. Throws on a transient error, so that the engine calls it again. */
  async cancel(): Promise<{ status: 'not-done' } | undefined> {
    const { runId, signal } = this.context;
    const { taskId, run = runId } = this.#stored;
    const id = run === runId && (taskId ?? (await findTaskOf(this.client, this.#messageId, signal)));
    const task = id && (await cancelTask(this.client, id, signal));
    return task && this.#isCancelledCleanly(task) ? { status: 'not-done' } : undefined;
  }

  /** Whether it was cancelled with nothing changed. After a visitor's answer, only the agent's receipt shows that. */
  #isCancelledCleanly(task: Task): boolean {
    const isCancelled = task.status?.state === TaskState.TASK_STATE_CANCELED;
    return isCancelled && !(reportsChanges(task) ?? this.#stored.sent);
  }

  get #messageId(): string {
    return `${this.context.idempotencyKey}-${this.#stored.ended ?? 0}`;
  }

  /** Adopts the task that an earlier run abandoned. If that task was cancelled cleanly, forgets it so that a new one starts. */
  async #takeOver(): Promise<void> {
    const follower = this.#follower;
    await follower.poll(this.context.signal);
    if (!this.#isCancelledCleanly(follower.task)) return this.#save({ run: this.context.runId });
    await this.#forgetTask();
    follower.task = Task.fromJSON({});
  }

  async #cancelOnce(): Promise<void> {
    await cancelTask(this.client, this.#follower.task.id, AbortSignal.timeout(cancelMs)).catch(() => {});
  }

  /** A task that overlaps another gets a context of its own: in one context it could displace the first. */
  async #start(text: string): Promise<void> {
    const { memory, sessionId, runId } = this.context;
    const turn = `${sessionId} ${this.#contextKey}`;
    if (!contextsInUse.has(turn) && memory.get(askingIn) !== runId) {
      this.#contextLock = turn;
      contextsInUse.add(turn);
    }
    const messageId = this.#messageId;
    const contextId = this.#contextLock && memory.get(this.#contextKey);
    try {
      await this.#send(text, { messageId, contextId });
    } catch (error) {
      const { kind, message } = faultOf(error);
      // Any other refusal may be the agent's own, made after it had begun.
      const isOfContext =
        kind === 'TaskNotFound' || (kind === 'RequestMalformed' && /context|session/i.test(message));
      if (!contextId || !isOfContext) throw error;
      await this.#send(text, { messageId });
      await this.#save({ contextLost: true });
    }
  }

  /** Sends the visitor's new answer. It is recorded first, so a lost one is asked for again and never resent. */
  async #rejoin(): Promise<void> {
    const { answers, idempotencyKey, signal } = this.context;
    const follower = this.#follower;
    const { asked, answers: dealtWith = 0, sent = 0, ended = 0 } = this.#stored;
    follower.answered = asked;
    if (answers.length <= dealtWith) return;
    await follower.poll(signal);
    await this.#save({ answers: answers.length, sent: sent + 1 });
    // A "yes" must not reach a question other than the one that the visitor saw.
    if (questionOf(follower.task) !== asked) return;
    const { id: taskId, contextId } = follower.task;
    const messageId = `${idempotencyKey}-${ended}-${sent + 1}`;
    await this.#send(answers.at(-1) as string, { messageId, taskId, contextId });
  }

  /** Once the task's id is known, a broken reply is no failure: the task can be looked up. */
  async #send(text: string, ids: object): Promise<void> {
    const { signal: stopped } = this.context;
    const follower = this.#follower;
    if (stopped.aborted) throw new RemoteFault('was not called: the call was stopped', true);
    const request = SendMessageRequest.fromJSON({
      message: { ...ids, role: 'ROLE_USER', parts: [{ text }] },
      configuration: { returnImmediately: !follower.streams },
    });
    const sending = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onStop = (): void => {
      timer = setTimeout(() => sending.abort(), follower.task.id ? 0 : idWaitMs);
    };
    stopped.addEventListener('abort', onStop);
    try {
      await follower.read(this.client.sendMessageStream(request, { signal: sending.signal }));
      if (!follower.task.id && !follower.isSettled) throw new RemoteFault('ended its reply without a task');
    } catch (error) {
      if (!follower.task.id || ('taskId' in ids && faultOf(error).isRefusal)) throw error;
    } finally {
      stopped.removeEventListener('abort', onStop);
      clearTimeout(timer);
      sending.abort();
    }
  }

  async #onChange({ id, contextId, status }: Task): Promise<void> {
    const { memory, signal, progress, runId: run } = this.context;
    const isWorking = status?.state === TaskState.TASK_STATE_WORKING;
    this.#mayHaveWorked ||= isWorking;
    // With no storage the task can still be followed to its end, but only this attempt can cancel it.
    if (id && id !== this.#stored.taskId)
      await this.#save({ taskId: id, run }).catch(() => (signal.aborted ? this.#cancelOnce() : undefined));
    signal.throwIfAborted();
    if (this.#contextLock && contextId && contextId !== memory.get(this.#contextKey))
      await memory.set(this.#contextKey, contextId).catch(() => {});
    const words = isWorking && textOf(status.message?.parts, ' ');
    if (words) progress(words);
  }

  #forgetTask(): Promise<void> {
    const { ended = 0, answers = 0 } = this.#stored;
    return this.context.memory.set(this.context.idempotencyKey, { ended: ended + 1, answers });
  }

  async #conclude(task: Task): Promise<A2aResult | ToolQuestion> {
    const { state, message } = task.status ?? {};
    const result = resultOf(task);
    const words = textOf(message?.parts);
    const { contextLost, sent } = this.#stored;
    const { memory, runId, answers } = this.context;
    const asked = questionOf(task);
    if (sent && !asked) await memory.set(askingIn, undefined).catch(() => {});
    if (state === TaskState.TASK_STATE_COMPLETED) return { ...result, ...(contextLost && { contextLost }) };
    if (asked) {
      if (this.#contextLock) await memory.set(askingIn, runId).catch(() => {});
      await this.#save({ asked, answers: answers.length });
      const choices = dataOf(message?.parts).flatMap((data) => Object(data).choices ?? []);
      return this.context.ask(
        wordQuestion(words, result.text) || 'More information is needed to go on.',
        choices.filter((choice) => typeof choice === 'string' && choice.trim()),
      );
    }

    if (state === TaskState.TASK_STATE_AUTH_REQUIRED) await this.#cancelOnce();
    await this.#forgetTask().catch(() => {});
    const isDeclined =
      state === TaskState.TASK_STATE_REJECTED && !this.#mayHaveWorked && !task.artifacts.length;
    const isUntouched = !(reportsChanges(task) ?? !isDeclined);
    const partial = [result.text, ...(result.messages ?? [])].filter((text) => text !== words).join('\n');
    const before = partial && `. Before that it gave: ${quote(partial, maxPartialCharacters)}`;
    throw new RemoteFault(`${endings[state ?? 0]}${words && `: ${quote(words)}`}${before}`, isUntouched);
  }
}

/** A question comes after the draft that it may be about, as far as there is room. */
function wordQuestion(question: string, draft: string): string {
  const cut = (text: string, length: number): string =>
    text.length > length ? `${text.slice(0, length)} […]` : text;
  const room = maxQuestionCharacters - question.length;
  const shown = draft !== question && room > 0 ? cut(draft, room) : '';
  return `${shown}\n\n${cut(question, maxQuestionCharacters)}`.trim();
}

const endings: Partial<Record<TaskState, string>> = {
  [TaskState.TASK_STATE_REJECTED]: 'declined the task',
  [TaskState.TASK_STATE_FAILED]: 'failed at the task',
  [TaskState.TASK_STATE_CANCELED]: 'cancelled the task',
  [TaskState.TASK_STATE_AUTH_REQUIRED]: 'needs the user to sign in or grant access before it can do the task',
};
