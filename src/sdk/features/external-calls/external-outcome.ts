import type { CallOutcome } from '../../api/session-state.js';
import type { Fault } from '../../base/errors.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { isChange } from '../../kernel/fold/replaced-runs.js';

const maxTitles = 20;

/** What another agent's call of a workflow or a sub-agent changed, if it did not go on to succeed. */
export function partlyDone({ calls, externalCall }: Run): Fault | undefined {
  if (calls.get(externalCall?.id ?? '')?.status === 'succeeded') return undefined;
  const done = calls.all().filter((call) => isChange(call) && call.status === 'succeeded');
  const titles = [...new Set(done.map(({ title }) => title))].slice(0, maxTitles);
  return titles.length ? notes.partlyDone(titles) : undefined;
}

/** What the other agent is told of its call. `cause` is why its run is over, or is no longer followed. */
export function externalOutcome(run: Run | undefined, cause = notes.notRun): Omit<CallOutcome, 'runId'> {
  const call = run?.calls.get(run.externalCall?.id ?? '');
  const partly = run && partlyDone(run);
  if (call && isSettled(call)) {
    const { result, error, warning = partly } = call;
    // `skipped` would invite the caller to ask again.
    const status = partly && call.status === 'skipped' ? 'unknown' : (call.status as CallOutcome['status']);
    return { status, result, error, warning };
  }
  // A run that is cut off here may be carried on by another tab or the next page.
  const isOver = run?.status === 'stopped' && !call;
  return { status: isOver ? 'skipped' : 'unknown', error: cause, warning: partly };
}
