import type { Limits } from '../../../api/limits.js';
import type { AgentSettings } from '../../../api/options.js';
import { mentionsMore } from '../../../features/long-context/read-more-tool.js';
import { isAccepted, latestPlan } from '../../../features/plans/steps.js';
import type { StatusNote } from '../../../format/events.js';
import type { TextMessage } from '../../../model/model.js';
import type { RegisteredTool } from '../../../tools/registry.js';
import { maxRepliesOf } from '../../decide/thread-moves.js';
import type { Run, Thread } from '../../fold/conversation.js';
import { callsOf } from '../../fold/queries.js';
import type { Transcript } from './messages.js';
import { receiptNote } from './receipt-note.js';
import { repetitionNote } from './repetition-note.js';

interface Situation {
  run: Run;
  thread: Thread;
  limits: Limits;
  planning: NonNullable<AgentSettings['planning']>;
  tools: RegisteredTool[];
  now: string;
  /** What holds for the whole thread, and is said again only once it is out of sight. */
  standing: string[];
  page: string;
  pageAtSend: string;
  history: Transcript;
}

/** Told only to write a plan, a small model leaves out the fence. */
const startPlan = 'start your reply with ```plan';

const firstMoves = {
  auto: `If this needs more than one plain tool call, ${startPlan}`,
  always: `If tools are made for this request, ${startPlan}`,
  never: 'If tools are made for this request, call them now, with no words first.',
};

const repairNote =
  'Your last reply was discarded and nothing was run: it held a tool call that was written as text or badly formed. Call a tool only through the tool-calling interface, and only one that is offered. To quote such markup, say that it is an example and put it in a code block.';

const howToAnswer = 'answer every part of the request, briefly, in its language.';

/** A page up to this many characters is described again with each request of the visitor's. */
const shortPage = 1000;

/** What changes from call to call. It goes at the very end and then stays in the history, so it says little twice. */
export function statusNote(situation: Situation): StatusNote {
  const { run, thread, limits, now, standing, history } = situation;
  const isFirst = !thread.turns.length;
  const page = pageLines(situation);
  const isKnown = page === history.page && (!isFirst || page.length > shortPage);
  const isInSight = (line: string): boolean =>
    !isFirst && history.messages.some(({ content }) => content?.includes(line));
  const replies = repliesLeft(situation);
  const lines = [
    isKnown && isFirst && 'Page: as before.',
    now,
    ...standing.filter((line) => !isInSight(line)),
    !thread.depth && receiptNote(run),
    retryNote(thread),
    progress(situation) || (replies > 0 && nextMove(situation)),
  ];
  if (replies < 1)
    lines.push('This is your last reply to this request. Call no tools: answer with what you have.');
  else if (thread.turns.length > 1 || replies <= 3)
    lines.push(
      `Left after this reply: ${replies} replies, ${limits.toolCalls - run.usage.toolCalls} tool calls.`,
    );
  return { page: isKnown || !page ? undefined : page, text: lines.filter(Boolean).join('\n') };
}

/** A note as it is added to a message. */
export function noteText(note?: StatusNote): string {
  return note?.text ? `\n\n<status>\n${note.page ? `${note.page}\n` : ''}${note.text}\n</status>` : '';
}

/** Why the model is asked again. The bad reply is not shown: a model copies what it finds in its own turns. */
export function retryNote({ mended }: Thread): string {
  return `${mended.includes('malformed_tool_call') ? repairNote : ''}\n${repetitionNote(mended)}`.trim();
}

const noPage = 'Page: (nothing)';

function pageLines({ page, pageAtSend, history }: Situation): string {
  const lines = [page !== pageAtSend && pageChange(page, pageAtSend), pageAtSend && `Page: ${pageAtSend}`];
  // Silence would leave an earlier page standing.
  return lines.filter(Boolean).join('\n') || (history.page ? noPage : '');
}

/** It goes before the page at Send, because a small model acts on whichever page it reads last. */
function pageChange(page: string, pageAtSend: string): string {
  const change = `The page changed after the request was sent, to: ${page || '(nothing)'}`;
  return pageAtSend
    ? `${change}\nIn the request, "this", "it" and "them" mean the page that it was sent from, so take ids from here.`
    : change;
}

/** The built-ins that read data, taught only where there is some for them to read. */
export function dataBuiltIns(runs: Run[], run: Run, thread: Thread, messages: TextMessage[]): string[] {
  const hasTable = runs.some(({ attachments }) =>
    attachments?.some(({ name }) => /\.(csv|tsv|json)$/i.test(name)),
  );
  // The latest result is in sight, unless it was shortened.
  const hasHandle =
    mentionsMore(messages) ||
    runs.some((other) => other !== run && other.plans.length > 0) ||
    thread.turns.slice(0, -1).some((turn) => callsOf(run, turn).some(isAccepted));
  return [
    hasTable &&
      'In a plan, readTable(fileName) gives every row of an attached table, with figures as numbers.',
    hasHandle && 'In a plan, earlier(handle) gives the whole of an earlier result.',
  ].filter((line) => line !== false);
}

function progress({ run, thread, limits }: Situation): string {
  if (thread.mustPlanAfresh)
    return 'That plan could not be mended. Make a different one, or say what cannot be done.';
  const last = thread.turns.at(-1);
  if (last && callsOf(run, last).some(({ error }) => error?.code === 'invalid_plan'))
    return `Correct the plan: ${startPlan}`;
  const plan = latestPlan(run, thread.id);
  if (!plan) return '';
  if (plan.status === 'succeeded')
    return `Write another plan only if more is needed. If not, ${thread.depth ? 'answer.' : howToAnswer}`;
  return thread.rounds < limits.rounds
    ? `The plan did not finish. Say what could not be done, or to do what is left another way, ${startPlan}`
    : 'No revisions are left: say what was done and what was not.';
}

/** A child run is told by its task what to do and how to answer. */
function nextMove({ run, thread, planning, tools }: Situation): string {
  if (thread.depth || !tools.length) return '';
  const last = thread.turns.at(-1);
  // A small model that is reminded of plans writes one for every request. With no result type it can only guess
  // at fields, and does better with direct calls.
  if (!last) return planning === 'auto' && !tools.some(({ output }) => output) ? '' : firstMoves[planning];
  if (callsOf(run, last).some(({ error }) => error?.code === 'plan_required'))
    return `Put those calls in a plan: ${startPlan}`;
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
