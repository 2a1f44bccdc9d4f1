import type { Conversation, Run } from '../kernel/fold/conversation.js';
import { findRun, isWaitingForVisitor } from '../kernel/fold/queries.js';
import { liveRemoteWork, owedCancels } from '../kernel/fold/remote-work.js';
import { statusOf, titleOf } from '../kernel/view/view.js';
import type { SessionInfo } from './journal.js';

/** What is stored beside a session's records, so that a list need read none of them. */
export function infoOf(id: string, state: Conversation): SessionInfo {
  const { createdAt, updatedAt } = state;
  const activity = activityOf(state);
  const idle = !activity && !state.runs.some(hasUnknownOutcome);
  const support = supportOf(state);
  return { id, title: titleOf(state), createdAt, updatedAt, ...(activity && { activity }), idle, support };
}

/** It is made for every append, so it reads the fold's counts and no run but the last. */
function supportOf({ runs, ratings, reports }: Conversation): SessionInfo['support'] {
  const last = runs.at(-1);
  const rating = ratings.down ? 'down' : ratings.up ? 'up' : undefined;
  return {
    ...(last && { status: statusOf(last) }),
    ...(rating && { rating }),
    isReported: reports.length > 0,
  };
}

/** Each page that opens the session asks the tool's `reconcile` about such a call. */
const hasUnknownOutcome = ({ isImported, calls }: Run): boolean =>
  !isImported && calls.all().some(({ status }) => status === 'unknown');

function activityOf(state: Conversation): SessionInfo['activity'] {
  const { unfinished, latest = '' } = state;
  if (unfinished.some(isWaitingForVisitor)) return 'visitor';
  // A run that failed keeps its open work, for Retry.
  const remote = [...unfinished, findRun(state, latest) ?? []].flat().flatMap(liveRemoteWork);
  if (remote.some(({ question }) => question)) return 'approver';
  if (unfinished.length || remote.length) return 'working';
  return owedCancels(state).length ? 'cancelling' : undefined;
}
