import type { Settings } from '../../../api/settings.js';
import type { Json } from '../../../base/json.js';
import {
  dataBuiltIns,
  howToAnswer,
  planAdvice,
  shownRowsNote,
  startPlan,
} from '../../../features/plans/plan-prompts.js';
import { cardsNote } from '../../../features/waiting-cards/cards-note.js';
import type { StatusNote } from '../../../format/events.js';
import type { TextMessage } from '../../../model/model.js';
import type { Brief, Situation } from '../../call-kind.js';
import { maxRepliesOf } from '../../decide/decide.js';
import type { Thread } from '../../fold/conversation.js';
import { callsOf } from '../../fold/queries.js';
import { keptRuns } from '../../fold/replaced-runs.js';
import { describeNow, describeRanges, takesPeriod } from './calendar.js';
import { receiptNote } from './request.js';
import { shorten } from './shorten.js';

export interface Transcript {
  messages: TextMessage[];
  /** What they last say of the page. */
  page?: string;
}

export interface NoteSource extends Situation {
  settings: Settings;
  pageContext: Json;
  /** Set if `tools` are only some of the thread's. */
  searchAdvice?: string;
}

const firstMoves = {
  auto: `If this needs more than one plain tool call, ${startPlan}`,
  always: `If tools are made for this request, ${startPlan}`,
  never: 'If tools are made for this request, call them now, with no words first.',
};

const repairNote =
  'Your last reply was discarded and nothing was run: it held a tool call that was written as text or badly formed. Call a tool only through the tool-calling interface, and only one that is offered. To quote such markup, say that it is an example and put it in a code block.';

/** One for each retry. They differ, because at temperature 0 the same prompt gives the same loop. */
export const repetitionNotes = [
  'Your last reply was discarded and nothing in it was run: it repeated itself over and over. Start afresh, and say each thing once. If you need data that a tool can give, call the tool.',
  'Two replies were discarded for repeating themselves. Take another approach: make one tool call, or answer in at most three sentences. If you cannot answer, say so. If repetition was asked for, write it once and say how many times.',
];

/** A page up to this many characters is described again with each request of the visitor's. */
const shortPage = 1000;

/** What changes from call to call. It goes at the very end and then stays in the history, so it says little twice. */
export function statusNote(source: NoteSource, history: Transcript, brief?: Brief): StatusNote {
  const { conversation, run, thread, tools, settings, mayPlan, now } = source;
  const { limits, timeZone } = settings;
  // A script has the ranges in `calendar`, and a thread that has written one goes on with scripts.
  const needsRanges =
    !mayPlan ||
    brief?.needsDateRanges ||
    (!thread.plan && tools.some(({ input }) => takesPeriod(input.json)));
  // These hold for the whole thread, and are said again only once they are out of sight.
  const standing = [
    ...(needsRanges ? [describeRanges(now, timeZone)] : []),
    ...(mayPlan
      ? dataBuiltIns(thread.agent ? [] : keptRuns(conversation), run, thread, history.messages)
      : []),
    ...(thread.depth ? [] : cardsNote(conversation, run, source.historyTokens)),
  ];
  const isFirst = !thread.turns.length;
  const page = pageLines(source, history);
  const isKnown = page === history.page && (!isFirst || page.length > shortPage);
  const isInSight = (line: string): boolean =>
    !isFirst && history.messages.some(({ content }) => content?.includes(line));
  const replies = repliesLeft(source);
  const lines = [
    isKnown && isFirst && 'Page: as before.',
    describeNow(now, timeZone),
    ...standing.filter((line) => !isInSight(line)),
    !thread.depth && receiptNote(run),
    retryNote(thread),
    settings.showsTables && shownRowsNote(run, thread),
    planAdvice(run, thread, limits) || (replies > 0 && nextMove(source)),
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
export function retryNote({ repairCodes }: Thread): string {
  const loops = repairCodes.filter((code) => code === 'repetitive_reply').length;
  const repetition = repetitionNotes[Math.min(loops, repetitionNotes.length) - 1] ?? '';
  return `${repairCodes.includes('malformed_tool_call') ? repairNote : ''}\n${repetition}`.trim();
}

function pageLines(
  { run, thread, settings, pageContext, historyTokens }: NoteSource,
  history: Transcript,
): string {
  const describe = (context: Json): string => {
    // The context at Send was stored at this length, and must compare equal.
    const short = shorten(shorten(context ?? '', settings.historyTokens), historyTokens);
    return typeof short === 'string' ? short : JSON.stringify(short);
  };
  const page = describe(pageContext);
  const pageAtSend = thread.agent || run.context === undefined ? page : describe(run.context);
  const lines = [page !== pageAtSend && pageChange(page, pageAtSend), pageAtSend && `Page: ${pageAtSend}`];
  // Silence would leave an earlier page standing.
  return lines.filter(Boolean).join('\n') || (history.page ? 'Page: (nothing)' : '');
}

/** It goes before the page at Send, because a small model acts on whichever page it reads last. */
function pageChange(page: string, pageAtSend: string): string {
  const change = `The page changed after the request was sent, to: ${page || '(nothing)'}`;
  return pageAtSend
    ? `${change}\nIn the request, "this", "it" and "them" mean the page that it was sent from, so take ids from here.`
    : change;
}

/** A child thread is told by its task what to do and how to answer. */
function nextMove({ run, thread, settings: { planning = 'auto' }, tools, searchAdvice }: NoteSource): string {
  if (thread.depth || !tools.length) return '';
  const last = thread.turns.at(-1);
  // A small model that is reminded of plans writes one for every request. With no result type it can only guess
  // at fields, and does better with direct calls.
  if (!last && planning === 'auto' && !tools.some(({ output }) => output)) return '';
  if (!last) return [firstMoves[planning], searchAdvice].filter(Boolean).join('\n');
  if (callsOf(run, last).some(({ error }) => error?.code === 'plan_required'))
    return `Put those calls in a plan: ${startPlan}`;
  const isAllDone = thread.turns.every((turn) =>
    callsOf(run, turn).every(({ status }) => status === 'succeeded'),
  );
  return `Call a tool if more is needed. If not, ${howToAnswer}${isAllDone ? '' : ' Say what could not be done.'}`;
}

function repliesLeft({ run, thread, settings }: NoteSource): number {
  const shared = settings.limits.modelCalls - run.usage.modelCalls;
  // A sub-agent leaves a reply for each caller above it.
  const own = Math.min(shared - thread.depth, maxRepliesOf(thread) - thread.turns.length);
  return (thread.agent ? own : shared) - 1;
}
