import type { StreamResponse, Task, TaskStatus } from '@a2a-js/sdk';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import { until } from '../../sdk/base/waiting.js';
import type { RunState, Session } from '../../sdk/index.js';
import { readMessages } from './message-log.js';
import type { Caller } from './open-contexts.js';
import { artifactsOf, historyOf, taskOf } from './task-view.js';

/** A task that is known to belong to the caller. */
export interface OwnedTask {
  session: Session;
  runId: string;
}

/** The one answer for an id that is unknown, malformed or someone else's. */
export const notFound = () => new TaskNotFoundError('There is no such task.');

export const findRun = ({ session, runId }: OwnedTask): RunState | undefined =>
  session.state.runs.find(({ id }) => id === runId);

export function runOf(found: OwnedTask): RunState {
  const run = findRun(found);
  if (!run) throw notFound();
  return run;
}

export const statusOf = (found: OwnedTask): TaskStatus => taskOf(found.session.state, runOf(found)).status;

export async function snapshot(
  caller: Caller,
  found: OwnedTask,
  historyLength?: number,
): Promise<Task & { status: TaskStatus }> {
  const log = historyLength === 0 ? [] : await readMessages(caller, found.session.id);
  const [{ state }, run] = [found.session, runOf(found)];
  return {
    ...taskOf(state, run),
    artifacts: artifactsOf(run, caller),
    history: historyOf(state, run, log, historyLength),
  };
}

/** Resolves once `holds`, which is checked now and after each change. Rejects if it throws, or if `signal` aborts first. */
export async function untilSession(
  session: Session,
  holds: () => unknown,
  signal: AbortSignal,
): Promise<void> {
  while (!holds()) {
    signal.throwIfAborted();
    const { state } = session;
    await until(
      () => session.state !== state,
      (listener) => session.subscribe(listener),
      { signal },
    );
  }
}

/** The task, and then its changes up to a status that `isLast`. Nothing queues up for a slow reader: they get the latest. */
export async function* watchTask(
  caller: Caller,
  found: OwnedTask,
  isLast: (status: TaskStatus) => boolean,
  historyLength?: number,
): AsyncGenerator<StreamResponse, void, undefined> {
  const task = await snapshot(caller, found, historyLength);
  yield { payload: { $case: 'task', value: task } };
  const ids = { taskId: task.id, contextId: task.contextId, metadata: undefined };
  const sent = new Set(task.artifacts.map(({ artifactId }) => artifactId));
  const keyOf = ({ state, message }: TaskStatus): string => `${state} ${message?.messageId}`;
  for (let { status } = task; !isLast(status); ) {
    const known = keyOf(status);
    const hasChanged = (): boolean => {
      status = statusOf(found);
      return keyOf(status) !== known;
    };
    await untilSession(found.session, hasChanged, caller.signal);
    for (const artifact of artifactsOf(runOf(found), caller)) {
      if (sent.has(artifact.artifactId)) continue;
      sent.add(artifact.artifactId);
      yield {
        payload: { $case: 'artifactUpdate', value: { ...ids, artifact, append: false, lastChunk: true } },
      };
    }
    yield { payload: { $case: 'statusUpdate', value: { ...ids, status } } };
  }
}
