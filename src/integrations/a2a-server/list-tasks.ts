import type { ListTasksRequest, ListTasksResponse, Task } from '@a2a-js/sdk';
import { RequestMalformedError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import { createAgent, type Journal } from '../../sdk/index.js';
import { isContextId } from './ids.js';
import type { Caller } from './open-contexts.js';
import { taskOf } from './task-view.js';

const maxContexts = 100;

/** The tasks of the caller's latest contexts, newest first. It reads the journal and resumes nothing. */
export async function listTasks({ options }: Caller, request: ListTasksRequest): Promise<ListTasksResponse> {
  const { contextId, status, pageSize = 50, pageToken, historyLength, includeArtifacts } = request;
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > 100 || !/^\d{0,9}$/.test(pageToken))
    throw new RequestMalformedError(
      'pageSize must be from 1 to 100, and pageToken one that this agent gave.',
    );
  if (request.statusTimestampAfter) throw new UnsupportedOperationError('Tasks here have no timestamps.');

  const journal = readOnly(options.journal);
  const reader = createAgent({
    ...options,
    journal,
    tools: [],
    approver: undefined,
    retentionDays: undefined,
  });
  const tasks: Task[] = [];
  try {
    // Callers with no name share a scope, so they see only a context whose id they hold.
    const ids = (await reader.sessions())
      .map(({ id }) => id)
      .filter((id) => isContextId(id) && (contextId ? id === contextId : options.user));
    for (const id of ids.slice(0, maxContexts)) {
      const { state } = await reader.session(id);
      for (const run of state.runs.toReversed()) tasks.push(taskOf(state, run, historyLength));
    }
  } finally {
    reader.close();
  }
  const matching = tasks.filter((task) => !status || task.status?.state === status);
  const end = Number(pageToken) + pageSize;
  return {
    tasks: matching
      .slice(end - pageSize, end)
      .map((task) => (includeArtifacts ? task : { ...task, artifacts: [] })),
    nextPageToken: end < matching.length ? String(end) : '',
    pageSize,
    totalSize: matching.length,
  };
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
