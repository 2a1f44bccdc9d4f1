import type { Scheduler } from '../../kernel/call-kind.js';
import { type Moves, record } from '../../kernel/decide/moves.js';
import { isSettled, queueOf } from '../../kernel/decide/schedule.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { worstOutcome } from '../../kernel/fold/outcomes.js';
import { type AcceptedCall, type StepProgress, stepsOf } from './steps.js';

/**
 * Brings an unfinished format-1 plan to its end, a step at a time. The tool calls that it had made finish, under
 * their keys and approvals. Nothing else of it runs: the model reads the report and writes the rest as a script.
 */
export function* closingMoves(run: Run, call: AcceptedCall, scheduler: Scheduler): Moves {
  const steps = stepsOf(run, call);
  const step = steps.find(({ outcome }) => !outcome);
  // A step that the visitor removed took only its dependants with it.
  const isNeeded = ({ optional, error }: StepProgress): boolean =>
    !optional && error?.code !== notes.removed.code;
  const isCutOff = ({ error }: StepProgress): boolean => error?.code === notes.outdated.code;
  const failed = steps.filter((other) => isSettled(other) && other.status !== 'succeeded');
  if (!step) {
    const error = steps.some(isCutOff) ? notes.outdated : undefined;
    const status = error || failed.some(isNeeded) ? 'failed' : 'succeeded';
    return yield record({ type: 'call-closed', call: call.id, status, error });
  }

  const ended = { type: 'step-ended', call: call.id, step: step.id } as const;
  const open = step.calls.filter((made) => !isSettled(made));
  const task = open.find(({ kind }) => kind === 'task');
  const blocker = failed.find((other) => step.needs?.includes(other.id) || (step.writes && isNeeded(other)));
  if (task) yield record({ type: 'call-closed', call: task.id, status: 'skipped', error: notes.outdated });
  else if (!call.accepted.reached.includes(step.id) || (blocker && step.status === 'pending')) {
    const error = blocker && !isCutOff(blocker) ? notes.blocked(blocker.title) : notes.outdated;
    yield record({ ...ended, status: 'skipped', error });
  } else if (open.length) yield* scheduler.queueMoves(queueOf(step.calls.map(({ id }) => id)));
  else yield record({ ...ended, ...worstOutcome(step.calls) });
}
