import { type StreamResponse, Task, TaskState } from '@a2a-js/sdk';
import type { Client } from '@a2a-js/sdk/client';
import { pause } from '../../sdk/base/waiting.js';
import { mergeEvent } from './merge-event.js';
import { faultOf, RemoteFault } from './remote-fault.js';
import { artifactTextOf } from './task-result.js';

const maxFailures = 5;
/** Times that a question which has been answered may be seen again before the answer counts as lost. */
const maxStaleLooks = 4;
const underWay = [
  TaskState.TASK_STATE_UNSPECIFIED,
  TaskState.TASK_STATE_SUBMITTED,
  TaskState.TASK_STATE_WORKING,
];

/** What tells one question of a task from the next. Nothing if it is not asking. */
export function questionOf({ status }: Task): string | undefined {
  if (status?.state !== TaskState.TASK_STATE_INPUT_REQUIRED) return undefined;
  return (status.message?.messageId || status.timestamp || 'unnamed').slice(0, 200);
}

/** Keeps a copy of one remote task up to date. */
export class TaskFollower {
  task: Task = Task.fromJSON({});
  /** The question that was last answered. A server may go on showing it for a moment. */
  answered?: string;
  #isAnsweredDirectly = false;

  constructor(
    private readonly client: Client,
    private readonly streams: boolean,
    private readonly pollIntervalMs: number,
    private readonly onChange: (task: Task) => Promise<void>,
  ) {}

  /** Whether the task has ended, or needs something from us. */
  get isSettled(): boolean {
    return !underWay.includes(this.task.status?.state ?? TaskState.TASK_STATE_UNSPECIFIED) && !this.#isStale;
  }

  get #isStale(): boolean {
    return this.answered !== undefined && questionOf(this.task) === this.answered;
  }

  async take({ payload }: StreamResponse): Promise<void> {
    if (!payload) return;
    const { task } = this;
    const id = payload.$case === 'task' ? payload.value.id : payload.value.taskId;
    if (task.id && id && id !== task.id) throw new RemoteFault('answered about a different task');
    if (id.length > 1000 || payload.value.contextId.length > 1000 || (!id && payload.$case !== 'message'))
      throw new RemoteFault('sent a task with no usable id');

    // With no task under way, a message is the whole answer.
    this.#isAnsweredDirectly = payload.$case === 'message' && (!task.id || this.#isStale);
    mergeEvent(task, payload);
    if (this.#isAnsweredDirectly && task.status) task.status.state = TaskState.TASK_STATE_COMPLETED;
    if (this.#isStale) task.history = [];
    task.id ||= id;
    task.contextId ||= payload.value.contextId;
    if (task.status?.state === TaskState.UNRECOGNIZED)
      throw new RemoteFault('reported a task state that A2A 1.0 does not have');
    await this.onChange(task);
  }

  async read(events: AsyncIterable<StreamResponse>): Promise<void> {
    for await (const event of events) {
      await this.take(event);
      if (this.isSettled) return;
    }
  }

  async look(signal: AbortSignal): Promise<void> {
    await this.take({ payload: { $case: 'task', value: await this.#fetch(signal, 1) } });
  }

  /** Gets the task, trying again after faults that may pass. */
  async #fetch(signal: AbortSignal, historyLength?: number): Promise<Task> {
    for (let failures = 1; ; failures++) {
      try {
        return await this.client.getTask({ tenant: '', id: this.task.id, historyLength }, { signal });
      } catch (error) {
        const fault = faultOf(error);
        const isFinal = fault.isRefusal && fault.kind !== undefined && fault.kind !== 429;
        if (isFinal || failures === maxFailures) throw fault;
        await pause(this.pollIntervalMs * 2 ** (failures - 1), signal);
      }
    }
  }

  /** Each round looks the task up and then subscribes, so an agent whose streams break is in effect polled. */
  async follow(signal: AbortSignal): Promise<void> {
    for (let round = 0, staleLooks = 0; !this.isSettled; round++) {
      if (round) await pause(this.pollIntervalMs * Math.min(round, 5), signal);
      await this.look(signal);
      if (this.#isStale) {
        if (++staleLooks === maxStaleLooks) this.answered = undefined;
      } else if (this.streams && !this.isSettled) {
        const events = this.client.resubscribeTask({ tenant: '', id: this.task.id }, { signal });
        await this.read(events).catch(() => {});
      }
    }
    await this.#collect(signal);
  }

  /** A task that completes with no text in its artifacts may have its answer where no event showed it. */
  async #collect(signal: AbortSignal): Promise<void> {
    const { task } = this;
    const { status } = task;
    if (status?.state !== TaskState.TASK_STATE_COMPLETED || this.#isAnsweredDirectly || artifactTextOf(task))
      return;
    // The work is done whether or not this is answered, and a server's store may lag behind its stream.
    const stored = await this.#fetch(signal).catch(() => undefined);
    if (stored?.id !== task.id) return;
    const isFuller = !status.message && stored.status?.state === status.state;
    mergeEvent(task, { $case: 'task', value: isFuller ? stored : { ...stored, status } });
  }
}
