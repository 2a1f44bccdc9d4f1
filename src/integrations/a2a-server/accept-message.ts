import { type Message, Role } from '@a2a-js/sdk';
import {
  ContentTypeNotSupportedError,
  RequestMalformedError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import {
  type Caller,
  derivedId,
  findRepeat,
  logMessage,
  type OpenContexts,
  pruneMessages,
  readMessages,
  secretId,
  splitTaskId,
  tooMany,
} from './open-contexts.js';
import { maxReferences } from './options.js';
import {
  describeQuestion,
  findRun,
  hasEnded,
  notFound,
  type OwnedTask,
  pendingOf,
  readAnswer,
  runOf,
  untilSession,
} from './task-view.js';

/** What all requests share. */
export interface Service {
  contexts: OpenContexts;
  maxTasksPerCaller: number;
  /** One entry for each task that has been let in and may not be in the journal yet. */
  arriving: Set<{ owner: string; runId: string }>;
  report(error: unknown): void;
}

const maxCharacters = 100_000;
const maxUnfinishedInContext = 20;
const referenceHeading = '\n\nAn earlier task that this refers to: ';

export async function findTask({ contexts }: Service, caller: Caller, taskId: string): Promise<OwnedTask> {
  const { contextId, runId } = splitTaskId(taskId);
  const session = await contexts.open(caller, contextId);
  if (!session || !findRun({ session, runId })) throw notFound();
  return { session, runId };
}

/** Starts a task or answers one, and resolves once that is in the journal. A repeated message does neither. */
export async function acceptMessage(service: Service, caller: Caller, message?: Message): Promise<OwnedTask> {
  if (!message?.messageId || message.role !== Role.ROLE_USER)
    throw new RequestMalformedError('A message needs a messageId and the role ROLE_USER.');
  if (message.referenceTaskIds.length > maxReferences)
    throw new RequestMalformedError(`A message may refer to at most ${maxReferences} tasks.`);
  const pieces = [textOf(message)];
  for (const id of message.referenceTaskIds) {
    const run = runOf(await findTask(service, caller, id));
    const earlier = { request: run.input, answer: run.status === 'completed' ? run.text : undefined };
    if (!message.taskId) pieces.push(JSON.stringify(earlier));
  }
  const text = pieces.join(referenceHeading);
  if (text.length > maxCharacters)
    throw new RequestMalformedError(
      `A message, with the tasks that it refers to, may have at most ${maxCharacters} characters.`,
    );
  if (message.taskId) return answerTask(service, caller, message, text);

  const { messageId } = message;
  let found = await startTask(service, caller, message, text, messageId);
  // An id that comes again with other words is no repeat, and must not get the answer to the earlier ones.
  if (!beganWith(found, text))
    found = await startTask(service, caller, message, text, derivedId(messageId, ownWords(text)));
  const { session, runId } = found;
  await logMessage(caller, session.id, { message: runId, run: runId, messageId }).catch(service.report);
  return found;
}

/** A message's text without the tasks that it refers to, which may have changed between two deliveries. */
const ownWords = (text: string): string => (text.split(referenceHeading, 1)[0] as string).trim();

const beganWith = (found: OwnedTask, text: string): boolean =>
  ownWords(runOf(found).input) === ownWords(text);

function textOf({ parts }: Message): string {
  const pieces = parts.map(({ content }) => {
    if (content?.$case === 'text') return content.value;
    if (content?.$case === 'data') return JSON.stringify(content.value);
    throw new ContentTypeNotSupportedError('This agent takes text and data parts.');
  });
  const text = pieces.join('\n');
  if (!text.trim()) throw new RequestMalformedError('A message needs some text or data.');
  return text;
}

const tooManyTasks = () => tooMany('too_many_tasks', 'You have too many unfinished tasks.');

/** Counts a task against `maxTasksPerCaller` until the returned function is called. By then it must be in the journal. */
function admit({ contexts, arriving, maxTasksPerCaller }: Service, { owner }: Caller, runId: string) {
  const others = new Set(contexts.busyRunsOf(owner));
  for (const each of arriving) if (each.owner === owner) others.add(each.runId);
  others.delete(runId);
  if (others.size >= maxTasksPerCaller) throw tooManyTasks();
  const arrival = { owner, runId };
  arriving.add(arrival);
  return () => void arriving.delete(arrival);
}

async function startTask(
  service: Service,
  caller: Caller,
  message: Message,
  text: string,
  key: string,
): Promise<OwnedTask> {
  const { contexts } = service;
  const { owner, options } = caller;
  // Anonymous callers share a scope, so their ids must be secrets that no choice of messageId can give.
  const contextId = message.contextId || (options.user ? derivedId(owner, key) : secretId());
  const runId = derivedId(owner, contextId, key);
  const known = await contexts.open(caller, contextId);
  if (known && findRun({ session: known, runId })) return { session: known, runId };
  if (!known && message.contextId)
    throw new RequestMalformedError('There is no such context. Leave contextId out to start one.');

  const unfinished = known?.state.runs.filter((run) => !hasEnded(run)).length ?? 0;
  if (unfinished >= maxUnfinishedInContext) throw tooManyTasks();
  const arrived = admit(service, caller, runId);
  // Not the request's signal: the task is recorded, and so must count, even if its caller leaves.
  const waiting = new AbortController();
  try {
    const session = known ?? (await contexts.open(caller, contextId, { create: true }));
    if (!session) throw notFound();
    const found = { session, runId };
    await Promise.race([
      session.send(text, { runId }),
      untilSession(session, () => findRun(found), waiting.signal),
    ]);
    const { notice } = session.state;
    if (!findRun(found)) throw new Error(`The task was not recorded: ${notice?.message}`);
    if (options.retentionDays && !known) pruneMessages(caller).catch(service.report);
    return found;
  } finally {
    waiting.abort();
    arrived();
  }
}

async function answerTask(
  service: Service,
  caller: Caller,
  message: Message,
  text: string,
): Promise<OwnedTask> {
  const found = await findTask(service, caller, message.taskId);
  const { session, runId } = found;
  if (message.contextId && message.contextId !== session.id)
    throw new RequestMalformedError('The task is not in that context.');
  const key = derivedId(caller.owner, session.id, message.messageId);
  if (key === runId && beganWith(found, text)) return found;

  const pending = pendingOf(session.state, runId);
  const answer = pending && readAnswer(pending, text);
  const entry = { message: key, run: runId, messageId: message.messageId, text };
  const logged = answer
    ? await logMessage(caller, session.id, {
        ...entry,
        question: pending.id,
        asked: describeQuestion(pending).text,
      })
    : findRepeat(await readMessages(caller, session.id), entry);
  if (!logged && !pending) {
    const why = hasEnded(runOf(found)) ? 'has ended' : 'is not waiting for input';
    throw new UnsupportedOperationError(`The task ${why}. Leave taskId out to start another in its context.`);
  }
  if (answer && logged?.question === pending.id) {
    const arrived = admit(service, caller, runId);
    await session.respond(pending.id, answer).finally(arrived);
  }
  return found;
}
