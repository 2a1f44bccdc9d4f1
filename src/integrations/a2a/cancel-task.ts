import { ListTasksRequest, type Task, TaskState } from '@a2a-js/sdk';
import type { Client } from '@a2a-js/sdk/client';
import { faultOf, RemoteFault } from './remote-fault.js';
import { dataOf } from './task-result.js';

const ended = [
  TaskState.TASK_STATE_COMPLETED,
  TaskState.TASK_STATE_FAILED,
  TaskState.TASK_STATE_CANCELED,
  TaskState.TASK_STATE_REJECTED,
];

/** Nothing, if the agent's answer will be the same next time. Any other fault is thrown, to be tried again. */
function unlessTransient(error: unknown): undefined {
  const fault = faultOf(error);
  if (fault.kind === undefined || [401, 408, 429].includes(Number(fault.kind)) || Number(fault.kind) >= 500)
    throw fault;
  return undefined;
}

/** The task as the agent leaves it, if the agent still knows it. Throws until the agent has had its last word. */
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
export async function findTaskOf(
  client: Client,
  messageId: string,
  signal: AbortSignal,
): Promise<string | undefined> {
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
