import type { CallState, Fault, Pending, StepState } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';
import { isForVisitor } from '../session/activity.js';
import type { Scene } from '../transcript/parts.js';
import {
  callOf,
  callsOf,
  innerCalls,
  isDoneEarlier,
  isNotNeeded,
  isStep,
  isUnderWay,
  listsCalls,
  ranTogether,
  type Work,
} from './plan-steps.js';

export type ShownStatus = keyof Strings['status'];

/** The statuses that need only their icon. The others are spelled out beside the title. */
export const selfEvident: ShownStatus[] = ['pending', 'running', 'succeeded'];

/** A finer status than the agent's: who is waited for, and in what way something was refused. */
export function statusOf(work: Work, { live, pending }: Scene): ShownStatus {
  const { status, error } = work;
  if (isNotNeeded(work)) return 'notNeeded';
  if (isDoneEarlier(work)) return 'doneEarlier';
  // An unknown outcome stays in view even if a revision dropped its step.
  if (isStep(work) && work.abandoned && status !== 'unknown') return 'abandoned';
  if (status === 'running' && !live) return 'paused';
  if (status === 'pending' && !live && hasBegun(work)) {
    const calls = callsOf(work);
    if (calls.some(({ status }) => status === 'unknown')) return 'unknown';
    return callOf(work)?.status === 'succeeded' ? 'succeeded' : 'unfinished';
  }
  if (status === 'denied' && error?.code === 'approval_expired') return 'expired';
  if (status === 'denied' && error?.code === 'removed_by_user') return 'removed';
  if (status === 'denied' && error?.code === 'withdrawn') return 'withdrawn';
  if (status === 'skipped' && error?.code === 'cancelled') return 'cancelled';
  if (status !== 'waiting') return status;
  const items = pending.filter((item) => isAbout(item, work));
  return items.length && !items.some(isForVisitor) ? 'outside' : 'waiting';
}

const hasBegun = (work: Work): boolean =>
  callsOf(work).some(
    (call) => call.attempts > 0 || call.status === 'succeeded' || innerCalls(call).some(hasBegun),
  );

/** Whether a call did not run because of an approver, the site's rules, or time passing. */
function wasRefusedByOthers(fault?: Fault): boolean {
  const codes = [
    'approval_expired',
    'awaiting_approval',
    'denied_by_approver',
    'rule_denied',
    'not_permitted',
  ];
  return codes.includes(fault?.code ?? '');
}

/** The fault to explain under a row. What the visitor did themselves needs no explaining until they open it. */
export function faultOf(work: Work, status: ShownStatus, isOpen: boolean): Fault | undefined {
  const call = callOf(work);
  const fault = work.error ?? call?.error ?? call?.warning;
  const showsUnasked =
    status === 'failed' || status === 'unknown' || (wasRefusedByOthers(fault) && status !== 'abandoned');
  return isOpen || call?.warning || showsUnasked ? fault : undefined;
}

/** The notes beside a row's title, such as its status and number of attempts. */
export function notesOf(
  work: Work,
  status: ShownStatus,
  steps: readonly StepState[],
  strings: Strings,
): string[] {
  const step = isStep(work) ? work : undefined;
  const calls = callsOf(work);
  const attempts = calls.reduce((most, call) => Math.max(most, triesOf(call)), 0);
  const isList = listsCalls(work) && calls.length > 0;
  const isTallied =
    isList &&
    (status === 'doneEarlier' ||
      (['failed', 'unknown'].includes(status) && calls.some((call) => call.status === status)));
  const inner = isList ? 0 : calls.flatMap(innerCalls).length;
  const subAgent = calls.find((call) => call.subAgent)?.subAgent;
  return [
    subAgent && strings.subAgent(subAgent.title === work.title ? undefined : subAgent.title),
    subAgent?.background && isUnderWay(work) && strings.background,
    status === 'abandoned' && work.status === 'failed' && strings.status.failed,
    !selfEvident.includes(status) && !isTallied && strings.status[status],
    ...(isList ? itemNotes(work, status, strings) : []),
    attempts > 1 && strings.attempt(attempts),
    status === 'succeeded' && inner > 0 && strings.innerCalls(inner),
    steps.some((other) => ranTogether(step, other)) && strings.parallel,
  ].filter((note) => typeof note === 'string');
}

/** A loop's progress: "2 of 8" while it is unfinished or all succeeded, and otherwise each outcome with its count. */
function itemNotes(work: Work, status: ShownStatus, strings: Strings): string[] {
  const calls = callsOf(work);
  const count = (...wanted: string[]) =>
    calls.filter((call) => wanted.includes(isDoneEarlier(call) ? 'doneEarlier' : call.status)).length;
  const { outcomes } = strings;
  const done = count('succeeded');
  const goesOn = isUnderWay(work) || status === 'pending' || done === calls.length;
  const counts: [number, string][] = [
    [goesOn ? 0 : done, strings.itemDone],
    [count('doneEarlier'), outcomes['done-earlier']],
    [count('unknown'), outcomes.unknown],
    [count('failed'), outcomes.failed],
    [count('denied'), outcomes.denied],
    [goesOn ? 0 : count('skipped', 'pending', 'waiting'), outcomes['not-run']],
  ];
  const named = counts.filter(([number]) => number);
  if (goesOn) return [strings.itemsDone(done, calls.length), ...(named.length ? [strings.tally(named)] : [])];
  return [strings.tally(named)];
}

/** A tool is run again after each answer to its questions, which does not count as a retry. */
function triesOf({ attempts = 0, parts = [] }: CallState): number {
  return attempts - parts.filter((part) => part.kind === 'question' && part.answer !== undefined).length;
}

/** Whether a pending approval covers this work, or any call inside it. */
function isAbout(item: Pending, work: Work): boolean {
  if (isStep(work)) return work.calls.some((call) => isAbout(item, call));
  if ('items' in item && item.items.some(({ callId }) => callId === work.id)) return true;
  return innerCalls(work).some((inner) => isAbout(item, inner));
}
