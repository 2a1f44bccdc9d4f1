import { type EventOf, formatVersion } from '../../format/events.js';
import { isSettled } from '../decide/schedule.js';
import type { Question, ToolCall } from './call.js';
import type { Conversation, RemoteWork, Run } from './conversation.js';
import { notes } from './notes.js';
import { settleAsNotDone, settleContainers } from './outcomes.js';
import { begunCalls, findOpenQuestion } from './queries.js';

// Remote work is what a run has begun outside the page: a request to an approver, or a call whose tool has `cancel`.
// Once the run gives it up, a cancel is owed until one is acknowledged.

export function addRemoteWork(run: Run, id: string, question?: Question): void {
  const stays = (work: RemoteWork): boolean =>
    work.id !== id && run.calls.get(work.id)?.status !== 'succeeded';
  run.remoteWork = [...run.remoteWork.filter(stays), { id, question, version: 0 }];
}

export function removeRemoteWork(run: Run, id: string): void {
  run.remoteWork = run.remoteWork.filter((work) => work.id !== id);
}

/** Notes a new sign that the work has arrived, after which an earlier cancel no longer counts. */
export function renewRemoteWork(run: Run, id: string): void {
  run.remoteWork = run.remoteWork.map((work) =>
    work.id === id ? { ...work, version: work.version + 1 } : work,
  );
}

export function applyCancelSent(run: Run, { id, version, isNotDone, at }: EventOf<'cancel-sent'>): void {
  const work = run.remoteWork.find((work) => work.id === id && work.version === version);
  if (!work) return;
  run.remoteWork = run.remoteWork.map((other) => (other === work ? { ...work, cancelled: version } : other));
  const call = run.calls.get(id);
  if (!isNotDone || call?.kind !== 'tool' || !isGivenUp(run, work)) return;
  settleAsNotDone(run, call, notes.cancelledInTime, at);
  settleContainers(run, call);
}

/** Format 1 recorded no cancels: what it gave up has had its one, and any call that it left open may need one. */
export function upgradeRemoteWork(run: Run): void {
  run.remoteWork = run.remoteWork.filter((work) => !isGivenUp(run, work));
  for (const { id } of begunCalls(run)) addRemoteWork(run, id);
}

const givenUpCodes: unknown[] = [
  notes.cutShort.code,
  notes.childEnded.code,
  notes.cancelled.code,
  'tool_timeout',
];

function isGivenUp(run: Run, { id, question }: RemoteWork): boolean {
  if (question) return !findOpenQuestion(run, id);
  const call = run.calls.get(id) as ToolCall;
  return (
    isSettled(call) &&
    call.status !== 'succeeded' &&
    (!!call.isPaused || givenUpCodes.includes(call.error?.code))
  );
}

export interface OwedCancel extends RemoteWork {
  run: Run;
}

export function owedCancels({ runs, format }: Conversation): OwedCancel[] {
  const owed: OwedCancel[] = [];
  for (const run of format < formatVersion ? [] : runs) {
    for (const work of run.remoteWork)
      if (work.cancelled !== work.version && isGivenUp(run, work)) owed.push({ ...work, run });
  }
  return owed;
}

/** What a run would have to cancel if it were stopped. */
export function liveRemoteWork(run: Run): RemoteWork[] {
  const isOpen = ({ id, question }: RemoteWork): boolean =>
    !!question || !isSettled(run.calls.get(id) as ToolCall);
  return run.remoteWork.filter((work) => isOpen(work) && !isGivenUp(run, work));
}
