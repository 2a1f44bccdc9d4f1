import type { PlanState, StepState } from '../../api/session-state.js';
import type { Json } from '../../base/json.js';
import { LazyPart } from '../../base/lazy-part.js';
import type { CallKind, Viewer } from '../../kernel/call-kind.js';
import { giveUp } from '../../kernel/decide/limits.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { threadOf, withInnerCalls } from '../../kernel/fold/queries.js';
import { hasMoreToTell, reportOutcome, reportStatus } from '../../kernel/turn/prompt/reports.js';
import { shorten } from '../../kernel/turn/prompt/shorten.js';
import { ownCopy } from '../../kernel/view/own-copy.js';
import { runningTime, workStatus } from '../../kernel/view/view-work.js';
import { withoutBinary } from '../../tools/binary-data.js';
import { isAltered } from '../corrections/alterations.js';
import { handleOf, isReadable, shortenResult } from '../long-context/read-kind.js';
import { planEvents } from './apply-plan-event.js';
import { planMoves } from './plan-moves.js';
import { planTools } from './plan-prompts.js';
import { rowLists } from './row-lists.js';
import {
  type AcceptedCall,
  acceptedCalls,
  costsRound,
  isAccepted,
  isLoop,
  type PlanCall,
  type StepProgress,
  stepResult,
  stepsOf,
} from './steps.js';

export const planRunner = new LazyPart('plans', () => import('./run-plans.js'));

/** A script that a model wrote. Its calls are ordinary calls, and what it returns is this call's result. */
export const planKind: CallKind<PlanCall> = {
  builtIn: { tools: planTools, isOffered: ({ mayPlan }) => mayPlan, writes: true, exclusive: true },
  apply: planEvents,
  overLimit(run, call, limits) {
    const thread = threadOf(run, call);
    const isOver = thread.rounds >= limits.rounds && costsRound(run, call);
    return isOver ? giveUp(run, thread, 'rounds', limits) : undefined;
  },
  moves: planMoves,
  perform: planRunner,
  // A revision is shown inside the plan that it revises.
  part: (run, { id, accepted }, { viewCall }) =>
    accepted?.id === id ? { kind: 'plan', plan: viewPlan(run, id, viewCall) } : undefined,
  report: (run, call, room) => (isAccepted(call) ? reportPlan(run, call, room) : undefined),
};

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
    // A small model repeats whatever is called the result, whatever a note beside it says.
    [isAltered(run, plan) ? 'resultIfUserHadChangedNothing' : 'result']: results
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

type ViewCall = Viewer['viewCall'];

const views = new WeakMap<Run, Map<string, PlanState>>();

/** It is made once for each version of the run, though the state, the events and the cards all ask for it. */
export function viewPlan(run: Run, id: string, viewCall: ViewCall): PlanState {
  const known = views.get(run) ?? new Map<string, PlanState>();
  const view = known.get(id) ?? makeView(run, id, viewCall);
  views.set(run, known.set(id, view));
  return view;
}

/** A plan of many calls has a version for each, and few are ever drawn. So what grows with the calls is made on first reading. */
function makeView(run: Run, id: string, viewCall: ViewCall): PlanState {
  const owners = acceptedCalls(run).filter(({ accepted }) => accepted.id === id);
  let details: Pick<PlanState, 'steps' | 'scripts'> | undefined;
  const read = (): NonNullable<typeof details> => {
    details ??= {
      steps: owners.flatMap((owner, revision) =>
        stepsOf(run, owner).map((step) => viewStep(run, step, revision, viewCall)),
      ),
      scripts: owners.map((owner) => ({
        source: owner.accepted.script?.source,
        status: workStatus(run, owner, () => [
          owner,
          ...stepsOf(run, owner).flatMap((step) => openWork(run, step)),
        ]),
        get result() {
          return ownCopy(owner.result);
        },
        get tables() {
          return rowLists(ownCopy(owner.result));
        },
        error: ownCopy(owner.error),
        ...(isAltered(run, owner) && { altered: true }),
      })),
    };
    return details;
  };
  const counted = (): StepState[] =>
    read().steps.filter(({ abandoned, error }) => !abandoned && error?.code !== notes.notNeeded.code);
  return {
    id,
    goal: owners.at(-1)?.accepted.goal ?? '',
    get scripts() {
      return read().scripts;
    },
    get steps() {
      return read().steps;
    },
    get done() {
      return counted().filter(({ status }) => status === 'succeeded').length;
    },
    get total() {
      return counted().length;
    },
  };
}

/** A step's open calls, with all that is inside them. */
function openWork(run: Run, { calls }: StepProgress): Call[] {
  return calls.flatMap((call) =>
    isSettled(call) ? [] : call.kind === 'tool' ? call : withInnerCalls(run, call),
  );
}

function viewStep(run: Run, step: StepProgress, revision: number, viewCall: ViewCall): StepState {
  const { id, title, tool, instruction, args, line, error, abandoned, calls } = step;
  const cautions = new Set(step.cautions);
  for (const call of calls) for (const caution of call.cautions ?? []) cautions.add(caution);
  return {
    id,
    title,
    tool,
    instruction,
    args: ownCopy(args),
    line,
    error: ownCopy(error),
    revision,
    abandoned,
    forEach: isLoop(step),
    removable: !!step.removable,
    cautions: [...cautions],
    status: workStatus(run, step, () => openWork(run, step)),
    calls: calls.map((call) => viewCall(run, call)),
    get result() {
      return step.status === 'succeeded' ? stepResult(step, ownCopy) : undefined;
    },
    ...runningTime(calls, isSettled(step)),
  };
}
