import { backoff, sleep, until } from '../../base/waiting.js';
import type { CallResult, Draft } from '../../format/events.js';
import { isSettled } from '../decide/schedule.js';
import type { ToolCall } from '../fold/call.js';
import type { Run } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { findCalls, findRun, isUnfinished } from '../fold/queries.js';
import { reconcile } from '../gate/reconcile.js';
import { type FollowUp, toolOf } from './follow-cancels.js';

/** Asks `reconcile` about each write that an ended run left unknown, so that its receipt can be settled. */
export function followUnknownOutcomes(context: FollowUp): void {
  const { log, signal } = context;
  const asked = new Set<string>();
  let known: Run[] = [];
  const review = (): void => {
    const changed = log.state.runs.filter((run, index) => run !== known[index]);
    known = log.state.runs;
    for (const run of changed) {
      if (run.isImported || isUnfinished(run)) continue;
      for (const call of run.calls.all()) {
        if (call.kind !== 'tool' || call.status !== 'unknown' || !call.attempt || asked.has(call.id))
          continue;
        asked.add(call.id);
        keepAsking(context, run.id, call);
      }
    }
  };
  signal.addEventListener('abort', log.changes.subscribe(review));
  review();
}

/** A request that Stop cut off may land a little later, so the question is put a few times. */
const timesAsked = 4;

async function keepAsking(context: FollowUp, run: string, call: ToolCall): Promise<void> {
  const { log, tools, settings, signal } = context;
  const isUnresolved = (): boolean => findRun(log.state, run)?.calls.get(call.id)?.status === 'unknown';
  // Once a later call has taken the write up, the gate does the asking.
  const isTakenUp = (): boolean =>
    findCalls(log.state.runs, (other) => other.key === call.key && other.attempt && !isSettled(other))
      .length > 0;
  await until(() => !!toolOf(tools, call), tools.changes.subscribe, { signal });
  const tool = toolOf(tools, call);
  for (let attempt = 0; tool?.definition.reconcile && attempt < timesAsked; attempt++) {
    await sleep(backoff(settings().recovery.backoffMs, attempt + 1), signal);
    if (signal.aborted || !isUnresolved() || isTakenUp()) return;
    const found = await reconcile(context, run, call, tool);
    const notDone: CallResult | false = found === 'not-done' &&
      call.unknownOutcome === 'over' && { status: 'skipped', error: notes.notDone };
    const outcome = typeof found === 'object' ? found : notDone;
    if (!outcome || signal.aborted) continue;
    const ended: Draft = { type: 'call-ended', run, call: call.id, attempt: call.attempt, ...outcome };
    await log.commit(() => (isUnresolved() && !isTakenUp() ? [ended] : [])).catch(() => {});
  }
}
