import type { Json } from '../json.js';
import { isSettled } from '../plan/schedule.js';
import type { Call, Run, Step } from '../state/conversation.js';
import { callsOf, isUnfinished, stepResult, stepsOfWorkflow } from '../state/queries.js';
import { callsInside } from '../state/sub-agents.js';
import { shortenResult } from './read-more.js';
import { shorten } from './shorten.js';

/** The content of the tool message that answers a call: a bare result, or a status and its cause. */
export function reportCall(run: Run, call: Call, room: number): string {
  if (call.report) return JSON.stringify({ id: call.background, status: 'started in the background' });
  if (call.about) return reportBackground(run, call.about, room);
  const steps = run.steps.filter((step) => step.call === call.id);
  const share = Math.min(room, (2 * room) / steps.length);
  if (steps.length) {
    const reports = steps.map((step) => ({ id: step.id, ...reportStep(run, step, share) }));
    return JSON.stringify({ status: call.status, steps: reports });
  }
  const isPlain = call.status === 'succeeded' && !hasMoreToTell(run, call);
  return JSON.stringify(isPlain ? shortenResult(call, room) : outcomeOf(run, call, room));
}

export function reportBackground(run: Run, id: string, room: number): string {
  const call = run.calls.get(id);
  return JSON.stringify(call ? { id: call.background, ...outcomeOf(run, call, room) } : null);
}

function hasMoreToTell(run: Run, call: Call): boolean {
  return !!call.warning || writesBy(run, call).length > 0;
}

/** What a sub-agent changed, or may have, is told from the record and not in its own words. */
function writesBy(run: Run, call: Call): Call[] {
  const subAgents = [call, ...stepsOfWorkflow(run, call)].filter(({ kind }) => kind === 'sub-agent');
  return subAgents
    .flatMap(({ id }) => callsInside(run, id))
    .filter(
      ({ kind, writes, status }) =>
        kind === 'tool' && writes && (status === 'succeeded' || status === 'unknown'),
    );
}

function reportStep(run: Run, step: Step, room: number): object {
  const calls = callsOf(run, step);
  const [first] = calls;
  const share = Math.max(400, room / calls.length);
  if (step.status === 'succeeded' && !calls.some((call) => hasMoreToTell(run, call))) {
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

function adviceOn({ status, error }: Call): string | undefined {
  if (status === 'unknown')
    return 'It may or may not have happened. Do not assume either: check, or tell the user.';
  return status === 'denied' && error?.code.startsWith('denied') ? 'Do not ask for it again.' : undefined;
}

function outcomeOf(run: Run, call: Call, room: number): Record<string, Json | undefined> {
  const { status, result, error, warning } = call;
  const effects = stepsOfWorkflow(run, call).filter((step) => step.writes && step.status === 'succeeded');
  const writes = writesBy(run, call).map(({ tool, args, status, warning, parent }, _, { length }) => ({
    tool,
    // A workflow step's arguments may be the workflow's whole state.
    ...(!parent && { args: shorten(args, Math.max(80, Math.min(400, room / length))) }),
    status: warning?.code === 'already_done' ? 'already done' : status,
  }));
  return {
    status: isSettled(call) ? status : openStatus(run),
    result: result === undefined ? undefined : shortenResult(call, room),
    error: error?.message,
    note: adviceOn(call) ?? warning?.message,
    // A workflow that did not succeed may still have changed something.
    stepsDone:
      effects.length && (status !== 'succeeded' || warning) ? effects.map(({ title }) => title) : undefined,
    writes: writes.length ? writes : undefined,
  };
}
