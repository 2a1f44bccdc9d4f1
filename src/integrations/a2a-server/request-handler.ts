import { TaskState } from '@a2a-js/sdk';
import {
  PushNotificationNotSupportedError,
  TaskNotCancelableError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { acceptMessage, findTask, type Service } from './accept-message.js';
import { listTasks } from './list-tasks.js';
import type { Caller } from './open-contexts.js';
import { hasEnded, isSettled } from './task-view.js';
import { runOf, snapshot, until, watchTask } from './watch-task.js';

const noPush = () => Promise.reject(new PushNotificationNotSupportedError());
const noCard = () => Promise.reject(new UnsupportedOperationError('This agent has only its public card.'));

/**
 * The protocol's methods for one caller. The `tenant` and `metadata` of a request are never read.
 * Every failure passes through `screen`, which gives the error that the caller may see.
 */
export function requestHandler(
  service: Service,
  caller: Caller,
  screen: (error: unknown) => never,
): A2ARequestHandler {
  const { signal } = caller;
  const screened =
    <Request, Reply>(method: (request: Request) => Promise<Reply>) =>
    (request: Request) =>
      method(request).catch(screen);

  return {
    sendMessage: screened(async ({ message, configuration }) => {
      if (configuration?.taskPushNotificationConfig) await noPush();
      const found = await acceptMessage(service, caller, message);
      if (!configuration?.returnImmediately)
        await until(found.session, () => isSettled(snapshot(found, 0)), signal);
      return snapshot(found, configuration?.historyLength);
    }),
    async *sendMessageStream({ message, configuration }) {
      if (configuration?.taskPushNotificationConfig) await noPush();
      yield* watchTask(await acceptMessage(service, caller, message), signal, configuration?.historyLength);
    },
    async *resubscribe({ id }) {
      const found = await findTask(service, caller, id);
      if (hasEnded(runOf(found))) throw new UnsupportedOperationError('The task has ended. Use GetTask.');
      yield* watchTask(found, signal);
    },
    getTask: screened(async ({ id, historyLength }) =>
      snapshot(await findTask(service, caller, id), historyLength),
    ),
    cancelTask: screened(async ({ id }) => {
      const found = await findTask(service, caller, id);
      await found.session.stop({ runId: found.runId });
      const task = snapshot(found);
      if (task.status?.state === TaskState.TASK_STATE_CANCELED) return task;
      throw new TaskNotCancelableError('The task has already ended.');
    }),
    listTasks: screened((request) => listTasks(caller, request)),
    getAgentCard: noCard,
    getAuthenticatedExtendedAgentCard: noCard,
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}
