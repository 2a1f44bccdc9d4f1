import type { StreamResponse, Task } from '@a2a-js/sdk';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import type { RunState, Session } from '../../sdk/index.js';
import { isSettled, taskOf } from './task-view.js';

/** A task that the caller has been found to own. */
export interface Found {
  session: Session;
  runId: string;
}

/** The one answer for an id that is unknown, malformed or someone else's. */
export const notFound = () => new TaskNotFoundError('There is no such task.');

export const findRun = ({ session, runId }: Found): RunState | undefined =>
  session.state.runs.find(({ id }) => id === runId);

export function runOf(found: Found): RunState {
  const run = findRun(found);
  if (!run) throw notFound();
  return run;
}

export const snapshot = (found: Found, historyLength?: number): Task =>
  taskOf(found.session.state, runOf(found), historyLength);

/** Resolves once `holds`, which is asked now and after each change. Rejects if `signal` aborts first. */
export async function until(session: Session, holds: () => unknown, signal: AbortSignal): Promise<void> {
  let wake = (): void => {};
  const onChange = (): void => wake();
  const unsubscribe = session.subscribe(onChange);
  signal.addEventListener('abort', onChange);
  try {
    while (!holds()) {
      signal.throwIfAborted();
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  } finally {
    unsubscribe();
    signal.removeEventListener('abort', onChange);
  }
}

/** The task, and then its changes until it settles. Nothing queues up for a slow reader: they get the latest. */
export async function* watchTask(
  found: Found,
  signal: AbortSignal,
  historyLength?: number,
): AsyncGenerator<StreamResponse, void, undefined> {
  let task = snapshot(found, historyLength);
  yield { payload: { $case: 'task', value: task } };
  const ids = { taskId: task.id, contextId: task.contextId, metadata: undefined };
  while (!isSettled(task)) {
    const sent = JSON.stringify(task.status);
    const hasChanged = (): boolean => {
      task = snapshot(found, 0);
      return JSON.stringify(task.status) !== sent;
    };
    await until(found.session, hasChanged, signal);
    for (const artifact of task.artifacts)
      yield {
        payload: { $case: 'artifactUpdate', value: { ...ids, artifact, append: false, lastChunk: true } },
      };
    yield { payload: { $case: 'statusUpdate', value: { ...ids, status: task.status } } };
  }
}
