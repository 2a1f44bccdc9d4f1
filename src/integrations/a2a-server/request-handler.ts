import { TaskState } from '@a2a-js/sdk';
import {
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { acceptMessage, findTask, type Service } from './accept-message.js';
import { listTasks } from './list-tasks.js';
import type { Caller } from './open-contexts.js';
import { hasEnded, isSettled, isTerminal } from './task-view.js';
import { runOf, snapshot, statusOf, untilSession, watchTask } from './watch-task.js';

const noPush = () => Promise.reject(new PushNotificationNotSupportedError());
const noCard = () => Promise.reject(new UnsupportedOperationError('This agent has only its public card.'));

function lengthOf({ historyLength }: { historyLength?: number | undefined } = {}): number | undefined {
  if (historyLength === undefined || (Number.isInteger(historyLength) && historyLength >= 0))
    return historyLength;
  throw new RequestMalformedError('historyLength must be a whole number, from 0.');
}

/**
 * The protocol's methods for one caller. The `tenant` and `metadata` of a request are never read.
 * Every failure passes through `screen`, which gives the error that the caller may see.
 */
export function requestHandler(
  service: Service,
  caller: Caller,
  screen: (error: unknown) => never,
): A2ARequestHandler {
  const screened =
    <Request, Reply>(method: (request: Request) => Promise<Reply>) =>
    (request: Request) =>
      method(request).catch(screen);

  return {
    sendMessage: screened(async ({ message, configuration }) => {
      if (configuration?.taskPushNotificationConfig) await noPush();
      const length = lengthOf(configuration);
      const found = await acceptMessage(service, caller, message);
      if (!configuration?.returnImmediately)
        await untilSession(found.session, () => isSettled(statusOf(found)), caller.signal);
      return snapshot(caller, found, length);
    }),
    async *sendMessageStream({ message, configuration }) {
      if (configuration?.taskPushNotificationConfig) await noPush();
      const length = lengthOf(configuration);
      yield* watchTask(caller, await acceptMessage(service, caller, message), isSettled, length);
    },
    async *resubscribe({ id }) {
      const found = await findTask(service, caller, id);
      if (hasEnded(runOf(found))) throw new UnsupportedOperationError('The task has ended. Use GetTask.');
      yield* watchTask(caller, found, isTerminal);
    },
    getTask: screened(async (request) =>
      snapshot(caller, await findTask(service, caller, request.id), lengthOf(request)),
    ),
    cancelTask: screened(async ({ id }) => {
      const found = await findTask(service, caller, id);
      await found.session.stop({ runId: found.runId });
      const task = await snapshot(caller, found);
      if (task.status.state === TaskState.TASK_STATE_CANCELED) return task;
      throw new TaskNotCancelableError('The task has already ended.');
    }),
    listTasks: screened((request) => listTasks(caller, request, lengthOf(request))),
    getAgentCard: noCard,
    getAuthenticatedExtendedAgentCard: noCard,
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}
