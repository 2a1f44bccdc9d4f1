import type { Json } from '../../../base/json.js';
import { handleOf, isReadable, shortenResult } from '../../../features/long-context/read-more-tool.js';
import {
  type AcceptedCall,
  isAccepted,
  type StepProgress,
  stepResult,
  stepsOf,
} from '../../../features/plans/steps.js';
import { withoutBinary } from '../../../tools/binary-data.js';
import { isSettled } from '../../decide/schedule.js';
import type { Call } from '../../fold/call.js';
import type { Run } from '../../fold/conversation.js';
import { notes } from '../../fold/notes.js';
import { changesBy, isUnfinished, stepsOfWorkflow } from '../../fold/queries.js';
import { shorten } from './shorten.js';

/** The content of the tool message that answers a call: a bare result, or a status and its cause. */
export function reportCall(run: Run, call: Call, room: number): string {
  if (call.kind === 'sub-agent' && call.report)
    return JSON.stringify({ id: call.background, status: 'started in the background' });
  if (call.kind === 'control' && call.about) return reportBackground(run, call.about, room);
  if (isAccepted(call)) return JSON.stringify(reportPlan(run, call, room));
  const isPlain = call.status === 'succeeded' && !hasMoreToTell(run, call) && !adviceOn(call);
  return JSON.stringify(isPlain ? shortenResult(call, room) : outcomeOf(run, call, room));
}

export function reportBackground(run: Run, id: string, room: number): string {
  const call = run.calls.get(id);
  return JSON.stringify(
    call?.kind === 'sub-agent' ? { id: call.background, ...outcomeOf(run, call, room) } : null,
  );
}

function hasMoreToTell(run: Run, call: Call): boolean {
  return !!call.warning || writesBy(run, call).length > 0;
}

/** What a child run changed, or may have, is told from the record and not in its own words. */
function writesBy(run: Run, call: Call): Call[] {
  const children = [call, ...stepsOfWorkflow(run, call)].filter(({ id }) => run.threads.has(id));
  return children.flatMap((child) => changesBy(run, child));
}

/**
 * The model reads what the script returned, and not the data that it worked on. So that it can revise, it is
 * also told the arguments of the writes that were made, and of each call that did not simply succeed.
 */
function reportPlan(run: Run, plan: AcceptedCall, room: number): object {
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
      call.status === 'succeeded' ? hasMoreToTell(run, call) : isSettled(call) && !wasLeft(call),
    )
    // What may have happened comes first, where no shortening can take it off.
    .sort((a, b) => Number(b.status === 'unknown') - Number(a.status === 'unknown'))
    .map((call) => ({
      step: call.step,
      args: call.tool ? shorten(call.args, 400) : undefined,
      ...outcomeOf(run, { ...call, result: undefined }, room / 4),
    }));
  const line = plan.error?.fields?.line;
  // A format-1 plan returned nothing, so its steps' results have to serve.
  const results = plan.accepted.script
    ? undefined
    : steps.filter(({ status }) => status === 'succeeded').map((step) => [step.id, stepResult(step)]);
  return {
    status: isSettled(plan) ? plan.status : openStatus(run),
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

const wasLeft = ({ status, error }: Call): boolean =>
  status === 'skipped' && [notes.notRun.code, notes.outdated.code, 'blocked'].includes(error?.code ?? '');

/** Such as `s2 refundOrder: 11 succeeded, 1 failed, 3 skipped`. */
function describeStep(run: Run, step: StepProgress): string {
  const { id, tool, title, calls, error } = step;
  const statusOf = (work: Call | StepProgress): string => (isSettled(work) ? work.status : openStatus(run));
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

/** Open work is not going to run, unless its run has stepped aside for an outside approver. */
const openStatus = (run: Run): string =>
  isUnfinished(run) && run.status !== 'running' ? 'waiting for approval' : 'skipped';

/** The paths of the arguments that were given as null or as nothing, and that the tool did not get so. */
function blanksIn(asked: Json, args: Json | undefined, path = ''): string[] {
  if (asked === null || asked === '') return asked === args ? [] : [path.slice(1)];
  return Object.entries(typeof asked === 'object' ? asked : {}).flatMap(([key, item]) =>
    blanksIn(item, Object(args)[key], `${path}.${key}`),
  );
}

function adviceOn({ status, error, warning, writes, wire, asked, args }: Call): string | undefined {
  // The model may have meant to clear a field, and must not tell the user that it did.
  const blanks = status === 'succeeded' && writes && wire && !warning ? blanksIn(asked, args) : [];
  if (blanks.length)
    return `Run without ${blanks.slice(0, 10).join(', ')}, which cannot be empty. Nothing was cleared.`;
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
    error: error && withoutBinary(error.message),
    note: adviceOn(call) ?? (warning && withoutBinary(warning.message)),
    // A workflow that did not succeed may still have changed something.
    stepsDone:
      effects.length && (status !== 'succeeded' || warning) ? effects.map(({ title }) => title) : undefined,
    writes: writes.length ? writes : undefined,
  };
}
