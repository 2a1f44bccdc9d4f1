import type { Run, Thread } from '../state/conversation.js';
import type { Limits } from '../state/limits.js';
import { allSucceeded, liveSteps } from '../state/queries.js';
import { maxRepliesOf } from '../state/thread-moves.js';

/** What changes from call to call. It goes at the very end, so that the prompt's start stays cached. */
export function statusNote(run: Run, thread: Thread, limits: Limits, today: string, page: string): string {
  const lines = [
    today,
    page && `Page: ${page}`,
    progress(run, thread, limits),
    remaining(run, thread, limits),
  ];
  return `<status>\n${lines.filter(Boolean).join('\n')}\n</status>`;
}

function progress(run: Run, thread: Thread, limits: Limits): string {
  if (thread.mustPlanAfresh)
    return 'That plan could not be mended. Make a different one, or say what cannot be done.';
  const steps = liveSteps(run, thread.plan?.id);
  if (!steps.length) return '';
  const done = `${steps.filter(({ status }) => status === 'succeeded').length} of ${steps.length} steps succeeded.`;
  if (allSucceeded(steps)) return `${done} Answer from the results, or call revise_plan if more is needed.`;
  return thread.rounds < limits.rounds
    ? `${done} Call revise_plan to try another way, or say what could not be done.`
    : `${done} No revisions are left: say what was done and what was not.`;
}

function remaining({ usage }: Run, thread: Thread, limits: Limits): string {
  const shared = limits.modelCalls - usage.modelCalls;
  // A sub-agent leaves a reply for each caller above it.
  const own = Math.min(shared - thread.depth, maxRepliesOf(thread) - thread.turns.length);
  const replies = (thread.agent ? own : shared) - 1;
  if (replies < 1) return 'This is your last reply. Call no tools: answer with what you have.';
  if (!thread.turns.length && replies > 3) return '';
  return `Left after this reply: ${replies} replies, ${limits.toolCalls - usage.toolCalls} tool calls.`;
}
