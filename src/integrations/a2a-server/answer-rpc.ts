import { A2A_VERSION_HEADER, formatSSEErrorEvent, formatSSEEvent, TaskState } from '@a2a-js/sdk';
import {
  A2A_ERROR_CODE,
  A2AError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  toJsonRpcError,
  UnsupportedOperationError,
  VersionNotSupportedError,
} from '@a2a-js/sdk/errors';
import { type A2ARequestHandler, JsonRpcTransportHandler, ServerCallContext } from '@a2a-js/sdk/server';
import { ProxyError } from '../../proxy/proxy-error.js';
import { acceptMessage, findTask, type Service } from './accept-message.js';
import { listTasks } from './list-tasks.js';
import type { Caller } from './open-contexts.js';
import { hasEnded, isSettled, isTerminal } from './task-view.js';
import { runOf, snapshot, statusOf, untilSession, watchTask } from './watch-task.js';

const keepAliveMs = 15_000;
const headers = { 'cache-control': 'no-store, no-transform' };

/** Answers one JSON-RPC request. `finish` is called when a stream ends; for any other reply that is the caller's job. */
export async function answerRpc(
  service: Service,
  caller: Caller,
  request: Request,
  body: object,
  finish: () => void,
): Promise<Response> {
  let refusal: ProxyError | undefined;
  const publicError = (error: unknown): A2AError => {
    if (error instanceof A2AError) return error;
    if (error instanceof ProxyError) refusal = error;
    else if (!caller.signal.aborted) service.report(error);
    return new A2AError(refusal?.message ?? 'The agent could not handle the request.');
  };
  const { id } = Object(body);
  const failure = (error: unknown) => ({
    jsonrpc: '2.0',
    id: id ?? null,
    error: toJsonRpcError(publicError(error)),
  });
  const whole = (reply: unknown): Response => {
    if (refusal) throw refusal;
    return Response.json(reply, { headers });
  };

  const requestedVersion =
    request.headers.get(A2A_VERSION_HEADER) ??
    new URL(request.url).searchParams.get(A2A_VERSION_HEADER) ??
    '';
  if (!/^1\.0(\.\d+)?$/.test(requestedVersion))
    return whole(failure(new VersionNotSupportedError(`Send the header ${A2A_VERSION_HEADER}: 1.0.`)));
  const handler = requestHandler(service, caller, (error) => {
    throw publicError(error);
  });
  const reply = await new JsonRpcTransportHandler(handler).handle(
    body as Record<string, unknown>,
    new ServerCallContext({ requestedVersion }),
  );
  if (!(Symbol.asyncIterator in reply)) {
    // Our own errors carry details. One without is the SDK's decoder tripping, in words that are not for callers.
    const { code, data } = Object(reply.error);
    const isUndecodable = code === A2A_ERROR_CODE.INTERNAL_ERROR && !data;
    return whole(
      isUndecodable ? failure(new RequestMalformedError('This is not a valid A2A request.')) : reply,
    );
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

const noPush = () => Promise.reject(new PushNotificationNotSupportedError());
const noCard = () => Promise.reject(new UnsupportedOperationError('This agent has only its public card.'));

function lengthOf({ historyLength }: { historyLength?: number | undefined } = {}): number | undefined {
  if (historyLength === undefined || (Number.isInteger(historyLength) && historyLength >= 0))
    return historyLength;
  throw new RequestMalformedError('historyLength must be a whole number, from 0.');
}

/**
 * The protocol's methods for one caller. The `tenant` and `metadata` of a request are never read.
 * Every failure passes through `toPublicError`, which gives the error that the caller may see.
 */
function requestHandler(
  service: Service,
  caller: Caller,
  toPublicError: (error: unknown) => never,
): A2ARequestHandler {
  const withPublicErrors =
    <Request, Reply>(method: (request: Request) => Promise<Reply>) =>
    (request: Request) =>
      method(request).catch(toPublicError);

  return {
    sendMessage: withPublicErrors(async ({ message, configuration }) => {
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
    getTask: withPublicErrors(async (request) =>
      snapshot(caller, await findTask(service, caller, request.id), lengthOf(request)),
    ),
    cancelTask: withPublicErrors(async ({ id }) => {
      const found = await findTask(service, caller, id);
      await found.session.stop({ runId: found.runId });
      const task = await snapshot(caller, found);
      if (task.status.state === TaskState.TASK_STATE_CANCELED) return task;
      throw new TaskNotCancelableError('The task has already ended.');
    }),
    listTasks: withPublicErrors((request) => listTasks(caller, request, lengthOf(request))),
    getAgentCard: noCard,
    getAuthenticatedExtendedAgentCard: noCard,
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}
