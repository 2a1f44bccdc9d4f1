import type { Artifact, Message, StreamResponse, TaskStatus } from '@a2a-js/sdk';
import { ListTasksRequest, Role, Task, TaskState } from '@a2a-js/sdk';
import type { Client } from '@a2a-js/sdk/client';
import { pause } from '../../sdk/base/waiting.js';
import { faultOf, RemoteFault } from './remote-fault.js';
import { artifactTextOf, dataOf, textOf } from './task-result.js';

const maxFailures = 5;
/** Times that a question which has been answered may be seen again before the answer counts as lost. */
const maxStalePolls = 4;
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
    readonly streams: boolean,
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

  async #take(payload: Payload): Promise<void> {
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
    for await (const { payload } of events) {
      if (payload) await this.#take(payload);
      if (this.isSettled) return;
    }
  }

  async poll(signal: AbortSignal): Promise<void> {
    await this.#take({ $case: 'task', value: await this.#fetch(signal, 1) });
  }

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
    for (let round = 0, stalePolls = 0; !this.isSettled; round++) {
      if (round) await pause(this.pollIntervalMs * Math.min(round, 5), signal);
      await this.poll(signal);
      if (this.#isStale) {
        if (++stalePolls === maxStalePolls) this.answered = undefined;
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

type Payload = NonNullable<StreamResponse['payload']>;

const keyOf = ({ messageId, parts }: Message): string =>
  JSON.stringify([messageId, parts.map(({ content }) => content)]);

/**
 * Adds an event to our copy of a task, and drops nothing that an earlier event gave: a server need not store what it streams.
 * The copy's `history` holds what the agent has said since it was last spoken to, but for the message of its present status.
 * What it said before it wrote text into an artifact was progress, and is left out.
 */
function mergeEvent(task: Task, { $case, value }: Payload): void {
  if ($case === 'task') mergeSnapshot(task, value);
  else if ($case === 'statusUpdate') setStatus(task, value.status);
  else if ($case === 'message')
    setStatus(task, { state: TaskState.TASK_STATE_WORKING, message: value, timestamp: undefined });
  else if (value.artifact) mergeArtifact(task, value.artifact, value.append);
}

function setStatus(task: Task, status: TaskStatus | undefined): void {
  const { state, message } = task.status ?? {};
  if (message && state !== TaskState.TASK_STATE_INPUT_REQUIRED) task.history.push(message);
  // Some servers give the caller's own message as that of the first status.
  task.status = status?.message?.role === Role.ROLE_USER ? { ...status, message: undefined } : status;
}

function mergeSnapshot(task: Task, { status, artifacts, history }: Task): void {
  const before = artifactTextOf(task);
  const whole = artifacts.filter(({ parts }) => parts.length);
  const ids = new Set(whole.map(({ artifactId }) => artifactId));
  task.artifacts = [...task.artifacts.filter(({ artifactId }) => !ids.has(artifactId)), ...whole];
  const written = artifactTextOf(task);
  setStatus(task, status);

  // A stored history does not tell which of its messages came after an artifact.
  const turn = written ? [] : history.slice(history.findLastIndex(({ role }) => role === Role.ROLE_USER) + 1);
  const stored = new Set(turn.map(keyOf));
  const seen = written === before ? task.history.filter((message) => !stored.has(keyOf(message))) : [];
  const present = task.status?.message && keyOf(task.status.message);
  task.history = [...seen, ...turn].filter((message) => keyOf(message) !== present);
}

function mergeArtifact(task: Task, artifact: Artifact, append: boolean): void {
  const { artifacts, status } = task;
  if (textOf(artifact.parts)) {
    task.history = [];
    if (status && status.state !== TaskState.TASK_STATE_INPUT_REQUIRED) status.message = undefined;
  }
  const known = artifacts.findLast(({ artifactId }) => artifactId === artifact.artifactId);
  // An empty update marks the end of the chunks, even where it does not say that it appends.
  const isEmpty = artifact.parts.every(({ content }) => !content || content.value === '');
  if (known && (append || isEmpty)) for (const part of artifact.parts) known.parts.push(part);
  else if (known?.artifactId) known.parts = artifact.parts;
  else artifacts.push(artifact);
}

const ended = [
  TaskState.TASK_STATE_COMPLETED,
  TaskState.TASK_STATE_FAILED,
  TaskState.TASK_STATE_CANCELED,
  TaskState.TASK_STATE_REJECTED,
];

/** Swallows a permanent refusal. A transient error is rethrown, so that the engine sends the cancel again. */
function unlessTransient(error: unknown): undefined {
  const fault = faultOf(error);
  if (fault.kind === undefined || [401, 408, 429].includes(Number(fault.kind)) || Number(fault.kind) >= 500)
    throw fault;
  return undefined;
}

/** Cancels a task and gives its final state, if the agent still knows it. Throws while the task has not ended. */
export async function cancelTask(client: Client, id: string, signal: AbortSignal): Promise<Task | undefined> {
  const task = await client
    .cancelTask({ tenant: '', id, metadata: undefined }, { signal })
    .catch(unlessTransient);
  // A task that has ended cannot be cancelled, even if an earlier request is what ended it.
  if (!task) return client.getTask({ tenant: '', id, historyLength: 0 }, { signal }).catch(unlessTransient);
  if (ended.includes(task.status?.state as TaskState)) return task;
  throw new RemoteFault('has not cancelled the task yet');
}

/** The id of the task that a message began, among the agent's latest. It is for when the reply never came. */
export async function findTaskOf(client: Client, messageId: string, signal: AbortSignal) {
  const request = ListTasksRequest.fromJSON({ pageSize: 20, historyLength: 20 });
  const listed = await client.listTasks(request, { signal }).catch(unlessTransient);
  return listed?.tasks.find(({ history }) => history.some((message) => message.messageId === messageId))?.id;
}

/** What an agent-chat server says of a task that did not complete. Other agents do not say. */
export function reportsChanges({ status }: Task): boolean | undefined {
  const receipt = dataOf(status?.message?.parts).find((data) => Object(data).receipt);
  const { changed, unknown } = Object(Object(receipt).receipt);
  return Array.isArray(changed) && Array.isArray(unknown) ? changed.length + unknown.length > 0 : undefined;
}
