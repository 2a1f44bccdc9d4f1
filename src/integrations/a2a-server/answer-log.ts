import type { Caller } from './open-contexts.js';

// Which question each answering message was for, in a scope beside the caller's sessions. Without it, an
// "Approve" that is delivered twice would approve the next question too.

const scopeOf = ({ owner }: Caller): string => JSON.stringify(['a2a-answers', ...JSON.parse(owner)]);

/** The question that this message is bound to: the one that was open when it first came. */
export async function bindAnswer(
  caller: Caller,
  contextId: string,
  message: string,
  open: string | undefined,
): Promise<string | undefined> {
  const { journal } = caller.options;
  for (let attempt = 0; attempt < 20; attempt++) {
    const records = await journal.read(scopeOf(caller), contextId, 0);
    const earlier = records.find((record) => Object(record).message === message);
    if (earlier || !open) return Object(earlier).question;
    const info = { id: contextId, title: '', createdAt: Date.now(), updatedAt: Date.now() };
    if (await journal.append(scopeOf(caller), info, records.length, [{ message, question: open }]))
      return open;
  }
  throw new Error('The journal refused every attempt to record an answer.');
}

/** Deletes the logs of contexts that `retentionDays` has removed. */
export async function pruneAnswers(caller: Caller): Promise<void> {
  const { journal } = caller.options;
  const logs = await journal.list(scopeOf(caller));
  const kept = new Set((await journal.list(caller.owner)).map(({ id }) => id));
  for (const { id } of logs) if (!kept.has(id)) await journal.delete(scopeOf(caller), id);
}
