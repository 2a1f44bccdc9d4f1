import {
  type Artifact,
  type Message,
  Role,
  type StreamResponse,
  type Task,
  TaskState,
  type TaskStatus,
} from '@a2a-js/sdk';
import { artifactTextOf, textOf } from './task-result.js';

type Payload = Exclude<StreamResponse['payload'], undefined>;

const keyOf = ({ messageId, parts }: Message): string =>
  JSON.stringify([messageId, parts.map(({ content }) => content)]);

/**
 * Adds an event to our copy of a task, and drops nothing that an earlier event gave: a server need not store what it streams.
 * The copy's `history` holds what the agent has said since it was last spoken to, but for the message of its present status.
 * What it said before it wrote text into an artifact was progress, and is left out.
 */
export function mergeEvent(task: Task, event: Payload): void {
  const { $case, value } = event;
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
