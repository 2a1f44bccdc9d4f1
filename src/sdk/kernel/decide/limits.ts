import type { Limits } from '../../api/limits.js';
import { isSameJson } from '../../base/json.js';
import { allSteps, stepResult } from '../../features/plans/steps.js';
import type { Ending } from '../../format/events.js';
import type { Call } from '../fold/call.js';
import type { Run, Thread } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { callsOf, isBusy, threadOf } from '../fold/queries.js';
import { describeData } from '../view/receipt.js';
import { end, isSettled, type Move, record } from './schedule.js';

const causes: Partial<Record<keyof Limits, string>> = {
  modelCalls: 'it reached its limit of # model calls',
  toolCalls: 'it needs more than its limit of # tool calls',
  tokens: 'it reached its limit of # tokens',
  runTimeoutMs: 'it reached its time limit',
  rounds: 'it reached its limit of # attempts',
  identicalCalls: 'it kept repeating the same action',
};

/** Ends a run at a limit, with a summary composed in code: no model call may be left to write one. */
export function limitEnding(run: Run, limit: keyof Limits, limits: Limits): Ending & { reason: string } {
  const cause = causes[limit]?.replace('#', String(limits[limit]));
  const name = limit.replace(/Ms$/, '').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const text = `I could not finish this request, because ${cause}.\n\n${progressSummary(run)}`.trim();
  return { status: 'limited', reason: `limit_${name}`, text };
}

/** A thread's own limit ends the run, or fails just its call if it is a child thread. */
export function giveUp(run: Run, thread: Thread, limit: keyof Limits, limits: Limits): Move {
  const ending = limitEnding(run, limit, limits);
  if (!thread.depth) return end(ending);
  const turn = thread.turns.at(-1);
  const message = (!turn?.reported && turn?.problem) || `It reached its limit of ${limits[limit]} ${limit}.`;
  const open =
    turn && callsOf(run, turn).find((call) => !isSettled(call) && !thread.background.includes(call.id));
  const error = { code: ending.reason, message };
  return record({ type: 'call-closed', call: open?.id ?? thread.id, status: 'failed', error });
}

export function timeLeft(run: Run, limits: Limits, now: number): number {
  return limits.runTimeoutMs - run.usage.durationMs - (isBusy(run) ? now - run.countedTo : 0);
}

/** Stops a model that keeps asking for the same call. A sub-agent fails, and its caller goes on. Otherwise the run ends. */
export function stopIfLooping(run: Run, call: Call, limits: Limits): Move | undefined {
  if (countRepeats(run, call) <= limits.identicalCalls) return undefined;
  const { agent } = threadOf(run, call);
  if (!agent) return end(limitEnding(run, 'identicalCalls', limits));
  const message = `It kept repeating the same action: ${call.title}.`;
  const error = { code: 'limit_identical_calls', message };
  return record({ type: 'call-closed', call: agent.call, status: 'failed', error });
}

/**
 * How many replies in a row have asked for this call and got the same outcome, its own included. One reply may rightly
 * hold a call many times, and a result that changes is progress. A script counts as a whole, since a revision may
 * rightly read again what the script before it read. A rejected script counts as a repair instead.
 */
export function countRepeats(run: Run, call: Call): number {
  if (call.plan || call.kind === 'task' || threadOf(run, call).turns.length === 1) return 1;
  const isSame = (other: Call): boolean =>
    other.tool === call.tool &&
    // Child threads that each look up the same thing are not looping.
    other.thread === call.thread &&
    !other.plan &&
    !(other.kind === 'plan' && other !== call && !other.accepted) &&
    run.calls.positionOf(other.id) >= run.earlier.calls &&
    isSameJson(other.asked, call.asked);
  const replies = new Set([call.reply]);
  let latest: Call | undefined;
  for (const other of run.calls.everGiven(call.asked).reverse()) {
    if (other.reply === call.reply || !isSame(other)) continue;
    latest ??= other;
    if (other.status !== latest.status || !isSameJson(other.result ?? null, latest.result ?? null)) break;
    replies.add(other.reply);
  }
  return replies.size;
}

const mostLines = 10;

/** What was found so far and what is missing, in Markdown. */
export function progressSummary(run: Run): string {
  const direct = run.calls
    .all()
    .filter(({ kind, wire, thread }) => !/^(plan|control|search)$/.test(kind) && wire && thread === run.id);
  const steps = allSteps(run).flatMap((step) =>
    step.abandoned || step.error?.code === notes.notNeeded.code ? [] : { ...step, result: stepResult(step) },
  );
  const section = (heading: string, statuses: string[]): string => {
    const work = [...direct, ...steps].filter(({ status }) => statuses.includes(status));
    const lines = [...new Set(work.map(line))];
    if (lines.length > mostLines) lines.splice(mostLines, Infinity, `- and ${lines.length - mostLines} more`);
    return lines.length ? `**${heading}**\n${lines.join('\n')}\n\n` : '';
  };
  const done = section('Done so far', ['succeeded']);
  const partly = section('May be partly done', ['running', 'unknown']);
  return (done + partly + section('Not done', ['pending', 'failed', 'denied', 'skipped'])).trim();
}

function line({ title, result, error, status }: Pick<Call, 'title' | 'result' | 'error' | 'status'>): string {
  const detail = status === 'succeeded' ? result : error?.message;
  const text = [describeData(title, 100), describeData(detail ?? '', 240)].filter(Boolean).join(': ');
  // Words from a model or a tool must not turn into Markdown.
  return `- ${text.replace(/[\\`*_[\]<>~&#@]|:(?=\/)|(?<=www)\./g, '\\$&')}`;
}
