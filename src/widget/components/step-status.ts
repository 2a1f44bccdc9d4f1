import type { CallState, Fault, Pending, StepState } from '../../sdk/index.js';
import { isForVisitor } from '../controllers/activity.js';
import { type Strings, wordsFor } from '../locales/english.js';
import type { Scene } from './parts.js';

export type ShownStatus = keyof Strings['status'];

/** A finer status than the agent's: who is waited for, and in what way something was refused. */
export function statusOf(work: StepState | CallState, { live, pending }: Scene): ShownStatus {
  const { status, error } = work;
  if (status === 'running' && !live) return 'paused';
  if (status === 'denied' && error?.code === 'approval_expired') return 'expired';
  if (status === 'denied' && error?.code === 'removed_by_user') return 'removed';
  if (status === 'denied' && error && refusalOf(error)?.kind === 'withdrawn') return 'withdrawn';
  if (status !== 'waiting') return status;
  const items = pending.filter((item) => isAbout(item, work));
  return items.length && !items.some(isForVisitor) ? 'outside' : 'waiting';
}

/** Why a call came out as it did, in words for the visitor. */
export function explain(fault: Fault, strings: Strings): string {
  const refusal = refusalOf(fault);
  if (refusal) return strings.refusals[refusal.kind](refusal.reason);
  return wordsFor(strings.callNotes, fault.code) ?? fault.message;
}

/** Whether a call did not run because of an approver, or of time passing. */
export function isOthersDoing(fault?: Fault): boolean {
  if (!fault) return false;
  return (
    ['approval_expired', 'awaiting_approval'].includes(fault.code) || refusalOf(fault)?.kind === 'approver'
  );
}

const refusers: Record<string, 'user' | 'approver' | 'withdrawn'> = {
  denied: 'user',
  denied_by_approver: 'approver',
  withdrawn: 'withdrawn',
};

/** Whose refusal it was. The reason that they gave follows the message's first colon. */
function refusalOf({ code, message }: Fault) {
  const kind = Object.hasOwn(refusers, code) ? refusers[code] : undefined;
  return kind && { kind, reason: /: (.+)/s.exec(message)?.[1] };
}

function isAbout(item: Pending, work: StepState | CallState): boolean {
  if ('calls' in work) return work.calls.some((call) => isAbout(item, call));
  if ('items' in item && item.items.some(({ callId }) => callId === work.id)) return true;
  return Boolean(work.parts?.some((part) => part.kind === 'call' && isAbout(item, part.call)));
}
