import type { Fault } from '../errors.js';
import type { SessionRuntime } from '../run/runtime.js';
import type { Conversation } from '../state/conversation.js';
import { pendingOf } from '../state/pending.js';
import { findRun, isDrivenBy } from '../state/queries.js';
import type { SessionState } from '../state/session-state.js';
import { titleOf, viewRuns } from '../state/view.js';

import { currentRun } from './intents.js';

const views = new WeakMap<Conversation, Pick<SessionState, 'title' | 'runs' | 'currentRunId' | 'pending'>>();

/** The public state: the journal's fold, the reply that is streaming, and any trouble with storage. */
export function stateOf({ log, live }: SessionRuntime, unsavedNotice: Fault | undefined): SessionState {
  const { state } = log;
  const view = views.get(state) ?? {
    title: titleOf(state),
    runs: viewRuns(state),
    currentRunId: currentRun(state)?.id,
    pending: pendingOf(state),
  };
  views.set(state, view);

  const run = live.current && findRun(state, live.current.runId);
  const isAsking = run && isDrivenBy(run, run.driver) && run.threads.get(run.id)?.asking !== undefined;
  if (!isAsking) live.current = undefined;

  const damage = {
    code: 'damaged_record',
    message: `${state.damagedRecords} saved record(s) could not be read.`,
  };
  const notice = log.deleted
    ? sessionDeleted
    : (log.fault ?? unsavedNotice ?? (state.damagedRecords ? damage : undefined));
  return { id: log.id, ...view, ...(live.current && { streaming: live.current }), ...(notice && { notice }) };
}

export const sessionDeleted: Fault = { code: 'session_deleted', message: 'This conversation was deleted.' };
