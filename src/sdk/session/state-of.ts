import type { SessionState } from '../api/session-state.js';
import type { Fault } from '../base/errors.js';
import { type Conversation, emptyConversation } from '../kernel/fold/conversation.js';
import { findRun, isDrivenBy } from '../kernel/fold/queries.js';
import type { SessionRuntime } from '../kernel/loop/runtime.js';
import { pendingOf } from '../kernel/view/pending.js';
import { titleOf, viewRuns } from '../kernel/view/view.js';
import { currentRun } from './user-actions.js';

type View = Pick<SessionState, 'title' | 'runs' | 'currentRunId' | 'pending'>;

/** Each log's last view, with the state that it is of. */
const views = new WeakMap<object, [Conversation, View]>();

/** The public state: the journal's fold, the reply that is streaming, and any trouble with storage. */
export function stateOf({ log, live }: SessionRuntime, unsavedNotice: Fault | undefined): SessionState {
  const { state } = log;
  const [before = emptyConversation, known] = views.get(log) ?? [];
  const view = (state === before && known) || {
    title: titleOf(state),
    runs: viewRuns(state, before, known?.runs ?? []),
    currentRunId: currentRun(state)?.id,
    pending: pendingOf(state),
  };
  views.set(log, [state, view]);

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
