import type { Json } from '../json.js';
import { isSettled } from '../plan/schedule.js';
import type { Call, Run, Step } from '../state/conversation.js';
import { callsOf, stepResult } from '../state/queries.js';
import { shorten } from './shorten.js';

/** The content of the tool message that answers a call: a bare result, or a status and its cause. */
export function reportCall(run: Run, call: Call, room: number): string {
  const steps = run.steps.filter((step) => step.call === call.id);
  const share = Math.min(room, (2 * room) / steps.length);
  if (steps.length) {
    const reports = steps.map((step) => ({ id: step.id, ...reportStep(run, step, share) }));
    return JSON.stringify({ status: call.status, steps: reports });
  }
  const isPlain = call.status === 'succeeded' && !call.warning;
  return JSON.stringify(isPlain ? shorten(call.result ?? null, room) : outcomeOf(call, room));
}

function reportStep(run: Run, step: Step, room: number): object {
  const calls = callsOf(run, step);
  const [first] = calls;
  if (step.status === 'succeeded' && !calls.some(({ warning }) => warning)) {
    return { status: step.status, result: shorten(stepResult(run, step), room) };
  }
  if (first && !step.forEach) return outcomeOf(first, room);
  const items = calls.map((call) => ({ args: call.args, ...outcomeOf(call, room) }));
  // No item is dropped: the review has to know exactly which ones happened.
  const shortened = items.map((item) =>
    shorten(JSON.parse(JSON.stringify(item)), Math.max(400, room / items.length)),
  );
  return { ...outcomeOf(step, room), items: first && shortened };
}

function outcomeOf(
  work: Pick<Call, 'status' | 'result' | 'error' | 'warning'>,
  room: number,
): Record<string, Json | undefined> {
  const { status, result, error, warning } = work;
  const caution = 'It may or may not have happened. Do not assume either: check, or tell the user.';
  return {
    status: isSettled(work) ? status : 'skipped',
    result: result === undefined ? undefined : shorten(result, room),
    error: error?.message,
    note: status === 'unknown' ? caution : warning?.message,
  };
}
