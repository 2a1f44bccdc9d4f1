import { type ListTasksRequest, type ListTasksResponse, type Task, TaskState } from '@a2a-js/sdk';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import { createAgent, type Journal, type SessionState } from '../../sdk/index.js';
import { isContextId } from './ids.js';
import { type LoggedMessage, readMessages } from './message-log.js';
import type { Caller } from './open-contexts.js';
import { artifactsOf, historyOf, taskOf } from './task-view.js';

const maxContexts = 100;

/** Sorts as the list does, so a page goes on from the last task of the one before, whatever has been added since. */
const cursorOf = ({ id, status }: Task): string => `${status?.timestamp}_${id}`;

/** The tasks of the caller's latest contexts, the most recently updated first. */
export async function listTasks(
  caller: Caller,
  request: ListTasksRequest,
  historyLength?: number,
): Promise<ListTasksResponse> {
  const { contextId, status, pageSize = 50, pageToken, includeArtifacts, statusTimestampAfter } = request;
  const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : -Infinity;
  const problem =
    (!(Number.isInteger(pageSize) && pageSize >= 1 && pageSize <= 100) &&
      'pageSize must be from 1 to 100.') ||
    (!/^([\d:.T-]+Z_[\w-]+)?$/.test(pageToken) && 'pageToken must be one that this agent gave.') ||
    (status === TaskState.UNRECOGNIZED && 'status must be a state of a task, such as TASK_STATE_WORKING.') ||
    (Number.isNaN(since) && 'statusTimestampAfter must be an ISO 8601 time.');
  if (problem) throw new RequestMalformedError(problem);

  const matching = (await readContexts(caller, contextId))
    .flatMap((state) => state.runs.map((run) => ({ state, run, task: taskOf(state, run) })))
    .filter(({ run, task }) => run.updatedAt >= since && (!status || task.status.state === status))
    .sort((a, b) => (cursorOf(a.task) < cursorOf(b.task) ? 1 : -1));
  const rest = matching.filter(({ task }) => !pageToken || cursorOf(task) < pageToken);
  const logs = new Map<string, LoggedMessage[]>();
  const tasks: Task[] = [];
  for (const { state, run, task } of rest.slice(0, pageSize)) {
    if (historyLength !== 0 && !logs.has(state.id)) logs.set(state.id, await readMessages(caller, state.id));
    const history = historyOf(state, run, logs.get(state.id) ?? [], historyLength);
    tasks.push({ ...task, history, artifacts: includeArtifacts ? artifactsOf(run, caller) : [] });
  }
  const nextPageToken = rest.length > pageSize ? cursorOf(tasks.at(-1) as Task) : '';
  return { tasks, nextPageToken, pageSize, totalSize: matching.length };
}

/** It reads the journal and resumes nothing. */
async function readContexts({ options }: Caller, contextId: string): Promise<SessionState[]> {
  const journal = readOnly(options.journal);
  const reader = createAgent({
    ...options,
    journal,
    tools: [],
    approver: undefined,
    retentionDays: undefined,
  });
  try {
    // Anonymous callers share a scope, so they see only a context whose id they hold.
    const ids = (await reader.sessions())
      .map(({ id }) => id)
      .filter((id) => isContextId(id) && (contextId ? id === contextId : options.user));
    const states: SessionState[] = [];
    for (const id of ids.slice(0, maxContexts)) states.push((await reader.session(id)).state);
    return states;
  } finally {
    reader.close();
  }
}

function readOnly(journal: Journal): Journal {
  const refuse = () => Promise.reject(new Error('Listing tasks changes nothing.'));
  return {
    read: journal.read.bind(journal),
    list: journal.list.bind(journal),
    append: refuse,
    delete: refuse,
  };
}
