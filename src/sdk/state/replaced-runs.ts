import type { Call, Conversation, Run } from './conversation.js';

/** The runs that are still part of the conversation. */
export function keptRuns({ runs }: Conversation): Run[] {
  return runs.filter(({ isReplaced }) => !isReplaced);
}

/** The runs whose place this one took, with those that they had replaced. */
export function runsReplacedBy({ runs }: Conversation, { replaces }: Run): Run[] {
  return replaces ? runs.slice(replaces.from, replaces.to) : [];
}

/** The calls of a run that changed something, or may have. */
export function writesOf({ calls }: Run): Call[] {
  return [...calls.values()].filter(
    ({ effect, status }) => effect && effect !== 'read' && (status === 'succeeded' || status === 'unknown'),
  );
}

/**
 * The replaced run whose writes still stand: the last that wrote. It may have undone those before it,
 * so their results cannot be handed out as "already done".
 */
export function lastReplacedWriter(conversation: Conversation, run: Run): Run | undefined {
  return runsReplacedBy(conversation, run).findLast((other) => writesOf(other).length);
}

/** Whether a call of this tool could repeat what a replaced run did. */
export function mayRepeatReplaced(conversation: Conversation, run: Run, tool: string): boolean {
  return runsReplacedBy(conversation, run)
    .flatMap(writesOf)
    .some((call) => call.tool === tool && call.effect === 'write');
}
