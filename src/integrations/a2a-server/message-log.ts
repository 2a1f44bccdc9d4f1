import type { Caller } from './open-contexts.js';

// The messages of each context, in a scope beside the caller's sessions. They make a task's history, and bind each
// answer to its question: otherwise an "Approve" that is delivered twice would approve the next question too.

export type LoggedMessage = {
  /** Derived from the messageId. */
  message: string;
  run?: string;
  messageId?: string;
  /** For an answer: its words, and the id and words of its question. A task's first words are in its run. */
  text?: string;
  question?: string;
  asked?: string;
};

const scopeOf = ({ owner }: Caller): string => JSON.stringify(['a2a-answers', ...JSON.parse(owner)]);

export const readMessages = async (caller: Caller, contextId: string): Promise<LoggedMessage[]> =>
  (await caller.options.journal.read(scopeOf(caller), contextId, 0)) as LoggedMessage[];

export const findRepeat = (
  log: LoggedMessage[],
  { message, run, text }: LoggedMessage,
): LoggedMessage | undefined =>
  log.find((each) => each.message === message && (!each.run || (each.run === run && each.text === text)));

/** Records a message unless it has come before. Gives its record from the first time that it came. */
export async function logMessage(
  caller: Caller,
  contextId: string,
  entry: LoggedMessage,
): Promise<LoggedMessage> {
  // An append loses only to another that succeeds, so this many are enough for a context's concurrent requests.
  for (let attempt = 0; attempt < 100; attempt++) {
    const log = await readMessages(caller, contextId);
    const earlier = findRepeat(log, entry);
    if (earlier) return earlier;
    const info = { id: contextId, title: '', createdAt: Date.now(), updatedAt: Date.now() };
    if (await caller.options.journal.append(scopeOf(caller), info, log.length, [entry])) return entry;
  }
  throw new Error('The journal refused every attempt to record a message.');
}

/** Deletes the logs of contexts that `retentionDays` has removed. */
export async function pruneMessages(caller: Caller): Promise<void> {
  const { journal } = caller.options;
  const logs = await journal.list(scopeOf(caller));
  const kept = new Set((await journal.list(caller.owner)).map(({ id }) => id));
  for (const { id } of logs) if (!kept.has(id)) await journal.delete(scopeOf(caller), id);
}
