import { latestPlan } from '../features/plans/steps.js';
import type { AgentSettings } from '../options.js';
import type { Run, Thread } from '../state/conversation.js';
import type { Limits } from '../state/limits.js';
import { callsOf } from '../state/queries.js';
import { maxRepliesOf } from '../state/thread-moves.js';

interface Situation {
  run: Run;
  thread: Thread;
  limits: Limits;
  /** Absent when the thread has no tools. */
  planning: AgentSettings['planning'];
  today: string;
  page: string;
}

const firstMoves = {
  auto: 'If tools are made for this request, call them now, with no words first: in create_plan if one needs the result of another.',
  always: 'If tools are made for this request, call create_plan now, with no words first.',
  never: 'If tools are made for this request, call them now, with no words first.',
};

const howToAnswer = 'answer every part of the request, briefly, in its language.';

/** What changes from call to call. It goes at the very end, so that the prompt's start stays cached. */
export function statusNote(situation: Situation): string {
  const { run, thread, limits, today, page } = situation;
  const replies = repliesLeft(situation);
  const lines = [today, page && `Page: ${page}`, progress(situation) || (replies > 0 && nextMove(situation))];
  if (replies < 1) lines.push('This is your last reply. Call no tools: answer with what you have.');
  else if (thread.turns.length || replies <= 3)
    lines.push(
      `Left after this reply: ${replies} replies, ${limits.toolCalls - run.usage.toolCalls} tool calls.`,
    );
  return `<status>\n${lines.filter(Boolean).join('\n')}\n</status>`;
}

function progress({ run, thread, limits }: Situation): string {
  if (thread.mustPlanAfresh)
    return 'That plan could not be mended. Make a different one, or say what cannot be done.';
  const plan = latestPlan(run, thread.id);
  if (!plan) return '';
  if (plan.status === 'succeeded')
    return `Call revise_plan if more is needed. If not, ${thread.depth ? 'answer.' : howToAnswer}`;
  return thread.rounds < limits.rounds
    ? 'The plan did not finish. Call revise_plan with a script for what is left, or say what could not be done.'
    : 'No revisions are left: say what was done and what was not.';
}

/** A child run is told by its task what to do and how to answer. */
function nextMove({ run, thread, planning }: Situation): string {
  if (thread.depth || !planning) return '';
  const last = thread.turns.at(-1);
  if (!last) return firstMoves[planning];
  if (callsOf(run, last).some(({ error }) => error?.code === 'plan_required'))
    return 'Call create_plan now, with those calls in its script, and no words first.';
  const isAllDone = thread.turns.every((turn) =>
    callsOf(run, turn).every(({ status }) => status === 'succeeded'),
  );
  return `Call a tool if more is needed. If not, ${howToAnswer}${isAllDone ? '' : ' Say what could not be done.'}`;
}

function repliesLeft({ run, thread, limits }: Situation): number {
  const shared = limits.modelCalls - run.usage.modelCalls;
  // A sub-agent leaves a reply for each caller above it.
  const own = Math.min(shared - thread.depth, maxRepliesOf(thread) - thread.turns.length);
  return (thread.agent ? own : shared) - 1;
}
