import type { Json } from '../json.js';
import { isSettled } from '../plan/schedule.js';
import type { Call, Run, Step } from '../state/conversation.js';
import { callsOf, isUnfinished, stepResult, stepsOfWorkflow } from '../state/queries.js';
import { shortenResult } from './read-more.js';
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
  return JSON.stringify(isPlain ? shortenResult(call, room) : outcomeOf(run, call, room));
}

function reportStep(run: Run, step: Step, room: number): object {
  const calls = callsOf(run, step);
  const [first] = calls;
  const share = Math.max(400, room / calls.length);
  if (step.status === 'succeeded' && !calls.some(({ warning }) => warning)) {
    const fits = JSON.stringify(stepResult(run, step)).length <= room;
    const results = calls.map((call) => shortenResult(call, fits || !step.forEach ? room : share));
    return { status: step.status, result: step.forEach ? results : results[0] };
  }
  if (first && !step.forEach) return outcomeOf(run, first, room);
  // No item is dropped: the review has to know exactly which ones happened.
  const items = calls.map((call) => ({ args: shorten(call.args, share), ...outcomeOf(run, call, share) }));
  return {
    status: isSettled(step) ? step.status : openStatus(run),
    error: step.error?.message,
    items: first && items,
  };
}

/** Open work is not going to run, unless its run has stepped aside for an outside approver. */
const openStatus = (run: Run): string =>
  isUnfinished(run) && run.status !== 'running' ? 'waiting for approval' : 'skipped';

function outcomeOf(run: Run, call: Call, room: number): Record<string, Json | undefined> {
  const { status, result, error, warning } = call;
  const caution = 'It may or may not have happened. Do not assume either: check, or tell the user.';
  const effects = stepsOfWorkflow(run, call).filter((step) => step.writes && step.status === 'succeeded');
  return {
    status: isSettled(call) ? status : openStatus(run),
    result: result === undefined ? undefined : shortenResult(call, room),
    error: error?.message,
    note: status === 'unknown' ? caution : warning?.message,
    // A workflow that did not succeed may still have changed something.
    stepsDone: effects.length ? effects.map(({ title }) => title) : undefined,
  };
}
