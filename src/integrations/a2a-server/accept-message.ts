import { randomBytes } from 'node:crypto';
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
  pruneMessages,
  readMessages,
  tooManyTasks,
} from './open-contexts.js';
import { maxReferences } from './options.js';
import { describeQuestion, hasEnded, notFound, OwnedTask, pendingOf, readAnswer } from './task-view.js';

const maxCharacters = 100_000;
const maxUnfinishedInContext = 20;
const referenceHeading = '\n\nAn earlier task that this refers to: ';

/** Starts a task or answers one, and resolves once that is in the journal. A repeated message does neither. */
export async function acceptMessage(caller: Caller, message?: Message): Promise<OwnedTask> {
  if (!message?.messageId || message.role !== Role.ROLE_USER)
    throw new RequestMalformedError('A message needs a messageId and the role ROLE_USER.');
  if (message.referenceTaskIds.length > maxReferences)
    throw new RequestMalformedError(`A message may refer to at most ${maxReferences} tasks.`);
  const pieces = [textOf(message)];
  for (const id of message.referenceTaskIds) {
    const { run } = await OwnedTask.find(caller, id);
    const earlier = { request: run.input, answer: run.status === 'completed' ? run.text : undefined };
    if (!message.taskId) pieces.push(JSON.stringify(earlier));
  }
  const text = pieces.join(referenceHeading);
  if (text.length > maxCharacters)
    throw new RequestMalformedError(
      `A message, with the tasks that it refers to, may have at most ${maxCharacters} characters.`,
    );
  if (message.taskId) return answerTask(caller, message, text);

  const { messageId } = message;
  let found = await startTask(caller, message, text, messageId);
  // An id that comes again with other words is no repeat, and must not get the answer to the earlier ones.
  if (!beganWith(found, text))
    found = await startTask(caller, message, text, derivedId(messageId, ownWords(text)));
  const entry = { message: found.runId, run: found.runId, messageId };
  await logMessage(caller, found.session.id, entry).catch(caller.contexts.report);
  return found;
}

/** A message's text without the tasks that it refers to, which may have changed between two deliveries. */
const ownWords = (text: string): string => (text.split(referenceHeading, 1)[0] as string).trim();

const beganWith = (found: OwnedTask, text: string): boolean => ownWords(found.run.input) === ownWords(text);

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

async function startTask(caller: Caller, message: Message, text: string, key: string): Promise<OwnedTask> {
  const { contexts, owner, options } = caller;
  // Anonymous callers share a scope, so their ids must be secrets that no choice of messageId can give.
  const contextId =
    message.contextId || (options.user ? derivedId(owner, key) : randomBytes(16).toString('hex'));
  const runId = derivedId(owner, contextId, key);
  const known = await contexts.open(caller, contextId);
  const earlier = known && new OwnedTask(caller, known, runId);
  if (earlier?.exists) return earlier;
  if (!known && message.contextId)
    throw new RequestMalformedError('There is no such context. Leave contextId out to start one.');

  const unfinished = known?.state.runs.filter((run) => !hasEnded(run)).length ?? 0;
  if (unfinished >= maxUnfinishedInContext) throw tooManyTasks();
  const arrived = contexts.admit(caller, runId);
  // Not the request's signal: the task is recorded, and so must count, even if its caller leaves.
  const waiting = new AbortController();
  try {
    const session = known ?? (await contexts.open(caller, contextId, { create: true }));
    if (!session) throw notFound();
    const found = new OwnedTask(caller, session, runId);
    await Promise.race([session.send(text, { runId }), found.until(() => found.exists, waiting.signal)]);
    if (!found.exists) throw new Error(`The task was not recorded: ${session.state.notice?.message}`);
    if (options.retentionDays && !known) pruneMessages(caller).catch(contexts.report);
    return found;
  } finally {
    waiting.abort();
    arrived();
  }
}

async function answerTask(caller: Caller, message: Message, text: string): Promise<OwnedTask> {
  const found = await OwnedTask.find(caller, message.taskId);
  const { session, runId } = found;
  if (message.contextId && message.contextId !== session.id)
    throw new RequestMalformedError('The task is not in that context.');
  const key = derivedId(caller.owner, session.id, message.messageId);
  if (key === runId && beganWith(found, text)) return found;

  const pending = pendingOf(session.state, runId);
  const answer = pending && readAnswer(pending, text);
  const entry = { message: key, run: runId, messageId: message.messageId, text };
  const asked = answer && { question: pending.id, asked: describeQuestion(pending).text };
  const logged = asked
    ? await logMessage(caller, session.id, { ...entry, ...asked })
    : findRepeat(await readMessages(caller, session.id), entry);
  if (!logged && !pending) {
    const why = hasEnded(found.run) ? 'has ended' : 'is not waiting for input';
    throw new UnsupportedOperationError(`The task ${why}. Leave taskId out to start another in its context.`);
  }
  if (answer && logged?.question === pending.id) {
    const arrived = caller.contexts.admit(caller, runId);
    await session.respond(pending.id, answer).finally(arrived);
  }
  return found;
}
