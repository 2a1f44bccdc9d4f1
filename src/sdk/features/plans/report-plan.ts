import type { Json } from '../../base/json.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { hasMoreToTell, reportOutcome, reportStatus } from '../../kernel/turn/prompt/reports.js';
import { shorten } from '../../kernel/turn/prompt/shorten.js';
import { withoutBinary } from '../../tools/binary-data.js';
import { handleOf, isReadable, shortenResult } from '../long-context/read-more-tool.js';
import { type AcceptedCall, type StepProgress, stepResult, stepsOf } from './steps.js';

/**
 * The model reads what the script returned, and not the data that it worked on. So that it can revise, it is
 * also told the arguments of the writes that were made, and of each call that did not simply succeed.
 */
export function reportPlan(run: Run, plan: AcceptedCall, room: number): object {
  const steps = stepsOf(run, plan);
  const calls = steps.flatMap((step) => step.calls);
  const writes: Record<string, Json[]> = Object.create(null);
  for (const { tool, args, writes: isWrite, status } of calls) {
    if (!tool || !isWrite || status !== 'succeeded') continue;
    writes[tool] ??= [];
    writes[tool].push(args);
  }
  const notable = calls
    .filter((call) =>
      call.status === 'succeeded' ? hasMoreToTell(run, call) : isSettled(call) && !wasNeverStarted(call),
    )
    // What may have happened comes first, where no shortening can take it off.
    .sort((a, b) => Number(b.status === 'unknown') - Number(a.status === 'unknown'))
    .map((call) => ({
      step: call.step,
      args: call.tool ? shorten(call.args, 400) : undefined,
      ...reportOutcome(run, { ...call, result: undefined }, room / 4),
    }));
  const line = plan.error?.fields?.line;
  // A format-1 plan returned nothing, so its steps' results have to serve.
  const results = plan.accepted.script
    ? undefined
    : steps.filter(({ status }) => status === 'succeeded').map((step) => [step.id, stepResult(step)]);
  return {
    status: reportStatus(run, plan),
    result: results
      ? shorten(Object.fromEntries(results), room)
      : plan.result === undefined
        ? undefined
        : shortenResult(plan, room),
    error: plan.error && withoutBinary(`${line ? `Line ${line}: ` : ''}${plan.error.message}`),
    steps: steps.map((step) => describeStep(run, step)),
    writes: Object.keys(writes).length
      ? shorten(writes, plan.status === 'succeeded' ? Math.min(600, room) : room)
      : undefined,
    calls: notable.length ? shorten(JSON.parse(JSON.stringify(notable)), room / 2) : undefined,
    handle: isReadable(plan) ? handleOf(plan) : undefined,
  };
}

const wasNeverStarted = ({ status, error }: Call): boolean =>
  status === 'skipped' && [notes.notRun.code, notes.outdated.code, 'blocked'].includes(error?.code ?? '');

/** Such as `s2 refundOrder: 11 succeeded, 1 failed, 3 skipped`. */
function describeStep(run: Run, step: StepProgress): string {
  const { id, tool, title, calls, error } = step;
  const statusOf = (work: Call | StepProgress): string => reportStatus(run, work);
  const counts = new Map<string, number>();
  for (const call of calls) counts.set(statusOf(call), (counts.get(statusOf(call)) ?? 0) + 1);
  const [only] = calls;
  let outcome = [...counts].map(([status, count]) => `${count} ${status}`).join(', ');
  if (!only)
    outcome =
      error?.code === notes.notNeeded.code
        ? 'not needed'
        : `${statusOf(step)}${step.outcome && error ? ` (${error.message})` : ''}`;
  else if (calls.length === 1 && !only.writes && isReadable(only)) {
    const size = Array.isArray(only.result) ? `${only.result.length} items, ` : '';
    outcome = `${statusOf(only)} (${size}handle ${handleOf(only)})`;
  }
  return `${id} ${tool ?? JSON.stringify(title)}: ${outcome}`;
}
