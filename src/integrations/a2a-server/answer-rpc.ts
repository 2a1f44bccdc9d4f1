import type { ListTasksRequest, ListTasksResponse, SendMessageRequest, Task } from '@a2a-js/sdk';
import { A2A_VERSION_HEADER, formatSSEErrorEvent, formatSSEEvent, TaskState } from '@a2a-js/sdk';
import * as errors from '@a2a-js/sdk/errors';
import { type A2ARequestHandler, JsonRpcTransportHandler, ServerCallContext } from '@a2a-js/sdk/server';
import { ProxyError } from '../../proxy/proxy-error.js';
import { createAgent, type Journal, type SessionState } from '../../sdk/index.js';
import { acceptMessage } from './accept-message.js';
import { type Caller, isContextId, type LoggedMessage, readMessages } from './open-contexts.js';
import { artifactsOf, hasEnded, historyOf, isSettled, isTerminal, OwnedTask, taskOf } from './task-view.js';

const keepAliveMs = 15_000;
const headers = { 'cache-control': 'no-store, no-transform' };

/** Answers one JSON-RPC request. `finish` is called when a stream ends; for any other reply that is the caller's job. */
export async function answerRpc(caller: Caller, request: Request, body: object, finish: () => void) {
  let refusal: ProxyError | undefined;
  const publicError = (error: unknown): errors.A2AError => {
    if (error instanceof errors.A2AError) return error;
    if (error instanceof ProxyError) refusal = error;
    else if (!caller.signal.aborted) caller.contexts.report(error);
    return new errors.A2AError(refusal?.message ?? 'The agent could not handle the request.');
  };
  const { id } = Object(body);
  const failure = (error: unknown) => ({
    jsonrpc: '2.0',
    id: id ?? null,
    error: errors.toJsonRpcError(publicError(error)),
  });
  const whole = (reply: unknown): Response => {
    if (refusal) throw refusal;
    return Response.json(reply, { headers });
  };

  const { searchParams } = new URL(request.url);
  const requestedVersion =
    request.headers.get(A2A_VERSION_HEADER) ?? searchParams.get(A2A_VERSION_HEADER) ?? '';
  if (!/^1\.0(\.\d+)?$/.test(requestedVersion))
    return whole(failure(new errors.VersionNotSupportedError(`Send the header ${A2A_VERSION_HEADER}: 1.0.`)));
  const handler = requestHandler(caller, (error) => {
    throw publicError(error);
  });
  const context = new ServerCallContext({ requestedVersion });
  const reply = await new JsonRpcTransportHandler(handler).handle(body as Record<string, unknown>, context);
  if (!(Symbol.asyncIterator in reply)) {
    // Our own errors carry details. One without is the SDK's decoder tripping, in words that are not for callers.
    const { code, data } = Object(reply.error);
    if (code !== errors.A2A_ERROR_CODE.INTERNAL_ERROR || data) return whole(reply);
    return whole(failure(new errors.RequestMalformedError('This is not a valid A2A request.')));
  }

  // A request that fails before its first event gets a plain error, not a stream.
  try {
    const first = await reply.next();
    return eventStream(first.value, reply, failure, caller.signal, finish);
  } catch (error) {
    return whole(failure(error));
  }
}

function eventStream(
  first: unknown,
  events: AsyncIterator<unknown>,
  failure: (error: unknown) => object,
  signal: AbortSignal,
  finish: () => void,
): Response {
  signal.throwIfAborted();
  const body = new ReadableStream<string>({
    start(controller) {
      controller.enqueue(formatSSEEvent(first));
      const timer = setInterval(() => controller.desiredSize && controller.enqueue(':\n\n'), keepAliveMs);
      signal.addEventListener('abort', () => clearInterval(timer));
    },
    async pull(controller) {
      try {
        const { done, value } = await events.next();
        if (!done) return controller.enqueue(formatSSEEvent(value));
      } catch (error) {
        if (!signal.aborted) controller.enqueue(formatSSEErrorEvent(failure(error)));
      }
      finish();
      controller.close();
    },
    cancel: finish,
  });
  return new Response(body.pipeThrough(new TextEncoderStream()), {
    headers: { ...headers, 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' },
  });
}

const noPush = () => Promise.reject(new errors.PushNotificationNotSupportedError());
const noCard = () =>
  Promise.reject(new errors.UnsupportedOperationError('This agent has only its public card.'));

function lengthOf({ historyLength }: { historyLength?: number } = {}): number | undefined {
  if (historyLength === undefined || (Number.isInteger(historyLength) && historyLength >= 0))
    return historyLength;
  throw new errors.RequestMalformedError('historyLength must be a whole number, from 0.');
}

/**
 * The protocol's methods for one caller. The `tenant` and `metadata` of a request are never read.
 * Every failure passes through `toPublicError`, which gives the error that the caller may see.
 */
function requestHandler(caller: Caller, toPublicError: (error: unknown) => never): A2ARequestHandler {
  const withPublicErrors =
    <Request, Reply>(method: (request: Request) => Promise<Reply>) =>
    (request: Request) =>
      method(request).catch(toPublicError);
  const accept = async ({ message, configuration }: SendMessageRequest) => {
    if (configuration?.taskPushNotificationConfig) await noPush();
    return { length: lengthOf(configuration), found: await acceptMessage(caller, message) };
  };

  return {
    sendMessage: withPublicErrors(async (request) => {
      const { found, length } = await accept(request);
      if (!request.configuration?.returnImmediately) await found.until(() => isSettled(found.status));
      return found.snapshot(length);
    }),
    async *sendMessageStream(request) {
      const { found, length } = await accept(request);
      yield* found.watch(isSettled, length);
    },
    async *resubscribe({ id }) {
      const found = await OwnedTask.find(caller, id);
      if (hasEnded(found.run)) throw new errors.UnsupportedOperationError('The task has ended. Use GetTask.');
      yield* found.watch(isTerminal);
    },
    getTask: withPublicErrors(async (request) =>
      (await OwnedTask.find(caller, request.id)).snapshot(lengthOf(request)),
    ),
    cancelTask: withPublicErrors(async ({ id }) => {
      const found = await OwnedTask.find(caller, id);
      await found.session.stop({ runId: found.runId });
      const task = await found.snapshot();
      if (task.status.state === TaskState.TASK_STATE_CANCELED) return task;
      throw new errors.TaskNotCancelableError('The task has already ended.');
    }),
    listTasks: withPublicErrors((request) => listTasks(caller, request)),
    getAgentCard: noCard,
    getAuthenticatedExtendedAgentCard: noCard,
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}

const maxContexts = 100;

/** Sorts as the list does, so a page goes on from the last task of the one before, whatever has been added since. */
const cursorOf = ({ id, status }: Task): string => `${status?.timestamp}_${id}`;

/** The tasks of the caller's latest contexts, the most recently updated first. */
async function listTasks(caller: Caller, request: ListTasksRequest): Promise<ListTasksResponse> {
  const historyLength = lengthOf(request);
  const { contextId, status, pageSize = 50, pageToken, includeArtifacts, statusTimestampAfter } = request;
  const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : -Infinity;
  const problem =
    (!(Number.isInteger(pageSize) && pageSize >= 1 && pageSize <= 100) &&
      'pageSize must be from 1 to 100.') ||
    (!/^([\d:.T-]+Z_[\w-]+)?$/.test(pageToken) && 'pageToken must be one that this agent gave.') ||
    (status === TaskState.UNRECOGNIZED && 'status must be a state of a task, such as TASK_STATE_WORKING.') ||
    (Number.isNaN(since) && 'statusTimestampAfter must be an ISO 8601 time.');
  if (problem) throw new errors.RequestMalformedError(problem);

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
  const refuse = () => Promise.reject(new Error('Listing tasks changes nothing.'));
  const journal: Journal = {
    read: (...request) => options.journal.read(...request),
    list: (scope) => options.journal.list(scope),
    append: refuse,
    delete: refuse,
  };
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
